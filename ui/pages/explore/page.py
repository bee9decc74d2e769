"""The Explore page: the puzzle, a code, two problems racing, and the curve beside people's."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mentalbm.charts import Figure
from mentalbm.model.drawn import likely_handicap
from mentalbm.model.operations import OPERATIONS

from ...figures.explore import curve_figure, story
from ...figures.numbers import LARGEST_NUMBER, cards_figure, code_figure
from ...style.stylesheet import set_role
from ...widgets.controls import Button, label
from ...widgets.layouts import hbox, holding, vbox
from ...widgets.messages import Headline
from ...workspace import Workspace
from ...workspace.exploring import LARGE, SMALL
from ..base import Page
from .break_card import BreakCard
from .code_card import CodeCard
from .race import RaceCard

_THREE_ABREAST = 47  # ems of width, under which the middle card goes below the other two
_ONE_LINE = 72  # ems of width, from which the story fits on one line
_LARGEST_SMALL_SUM = 10


class ExplorePage(Page):
    key_help = (
        ("Space", "Race the two problems"),
        ("↑ ↓", "Choose one of their four numbers"),
        ("← →", "Change that number"),
        (", .", "Slide toward a place, or toward an amount"),
        ("B", "Try to break it, and back"),
        ("D", "Details: the other codes, and back"),
        ("E", "To the grid, and back"),
        ("Space, Shift+arrows", "In the grid: paint"),
        ("0, 1, 2…9", "In the grid: off, on, or so many tenths"),
        ("+ −", "In the grid: add or remove a unit"),
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        appearance = self.appearance
        state, self._exploring = workspace.state, workspace.exploring
        self.follow(self._exploring.changed, state.number_changed, state.lesson_changed)
        self.follow(appearance.changed, workspace.compare.predictions.changed)
        self.headline, self.story = Headline(), label(wrap=True)
        self.story.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.code = CodeCard(workspace, appearance)
        self.race = self.add_view(RaceCard(workspace, appearance))
        self.breaking = BreakCard(workspace)
        self.curve = self.view("The network's curve and people's", self._run_problem)
        self.curve.shows_caveat = False
        self._curve_of: object = None
        self.curve.hovered.connect(self._run_problem)
        self.cards = self.view("The codes", workspace.codes.choose)
        self.patterns = self.view("Patterns and similarity", state.show_number)
        self.caveat = label(role="small", wrap=True)
        self.break_button = Button("Try to break it", lambda: self._toggle("break"), "link")
        self.details_button = Button("Details", lambda: self._toggle("details"), "link")
        self._middle = holding(vbox(self.race, self.breaking, self.cards))
        right = holding(vbox(self.curve, self.patterns))
        for part in (self.code, self._middle, right):  # their shares decide, and not their words
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._row = hbox((self.code, 32), (self._middle, 38), (right, 32), gap=14)
        self._cards, self._abreast = vbox((self._row, 17), gap=14), True
        footer = hbox((self.caveat, 1), self.break_button, self.details_button)
        self.story.setContentsMargins(4, 0, 0, 0)
        heading = vbox(self.headline, self.story, gap=2)
        self.setLayout(vbox(heading, (self._cards, 1), footer, gap=10))
        self.keys = {
            Qt.Key.Key_Space: self.race.race,
            Qt.Key.Key_Up: lambda: self.race.choose_handle(-1),
            Qt.Key.Key_Down: lambda: self.race.choose_handle(1),
            Qt.Key.Key_Left: lambda: self._sideways(-1),
            Qt.Key.Key_Right: lambda: self._sideways(1),
            Qt.Key.Key_Comma: lambda: self._slide(-1),
            Qt.Key.Key_Period: lambda: self._slide(1),
            Qt.Key.Key_B: lambda: self._toggle("break"),
            Qt.Key.Key_D: lambda: self._toggle("details"),
            Qt.Key.Key_E: self._toggle_grid,
        }
        workspace.ready.catch_up()

    def first_control(self) -> QWidget:
        return self

    def figures(self) -> list[Figure]:
        """The curve is the main one."""
        return super().figures()[::-1]

    def _toggle(self, view: str) -> None:
        self._exploring.show_view("race" if self._exploring.view == view else view)

    def _toggle_grid(self) -> None:
        (self if self.code.grid.hasFocus() else self.code.grid).setFocus()

    def _slide(self, by: int) -> None:
        self.code.slider.setValue(self.code.slider.value() + by)

    def _sideways(self, by: int) -> None:
        if self._exploring.view == "details":
            self.state.show_number(min(max(self.state.number + by, 1), LARGEST_NUMBER))
        else:
            self.race.move_handle(by)

    def _run_problem(self, operands: tuple[int, int] | None) -> None:
        """A small problem takes the place of the small one, so that the contrast stays."""
        if operands:
            self._exploring.pose(int(sum(operands) > _LARGEST_SMALL_SUM), operands)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.redraw_soon()

    def refresh(self) -> None:
        exploring, answers, view = self._exploring, self._exploring.answers, self._exploring.view
        self._fit()
        shown = {"race": self.race, "break": self.breaking, "details": self.cards}
        for name, card in shown.items():
            card.setVisible(name == view)
        self.curve.setVisible(view != "details")
        self.patterns.setVisible(view == "details")
        self.break_button.present("Back to the race" if view == "break" else "Try to break it")
        self.details_button.present("Close details" if view == "details" else "Details")

        operation = OPERATIONS[self.state.settings.operation]
        slower, quicker = operation.written(*LARGE), operation.written(*SMALL)
        self.headline.say(f"People take longer on {slower} than on {quicker}. Why?", "")
        waiting, hidden = exploring.waiting, self.workspace.hides_the_curve
        self.story.setText(self._story())
        failed = (
            answers and not (waiting or hidden or answers.slows_down) and answers.history.finished
        )
        self.code.handicap = likely_handicap(self.workspace.codes.shown) if failed else ""
        self.code.refresh()
        if view == "break":
            self.breaking.refresh()
        for figure in (self.race, self.curve):
            figure.set_busy(waiting and answers is not None)
        self.race.follow(answers, held=self.workspace.predicting)
        self._refresh_figures(hidden)
        if answers and not waiting:
            exploring.train_ahead()

    def _fit(self) -> None:
        ems = self.width() / self.appearance.theme.em
        roomy, view = ems >= _THREE_ABREAST, self._exploring.view
        # Only the race can lie under the other cards. Else, with room for two, one gives way.
        paints = view == "details" and bool(self.workspace.codes.shown.matrix)
        self.code.setVisible(roomy or view == "race" or paints)
        self._middle.setVisible(roomy or not paints)
        if (abreast := roomy or view != "race") != self._abreast:
            self._abreast = abreast
            (self._cards if abreast else self._row).removeWidget(self._middle)
            (self._row if abreast else self._cards).insertWidget(
                1, self._middle, 38 if abreast else 10
            )
        set_role(self.story, "lead" if ems >= 1.1 * _THREE_ABREAST else "muted")
        # As many lines whatever it says, so that the cards stay where they are.
        lines = 1 if ems >= _ONE_LINE else 2
        self.story.setFixedHeight(lines * self.story.fontMetrics().lineSpacing() + 4)

    def _story(self) -> str:
        workspace, answers = self.workspace, self._exploring.answers
        if workspace.ready.failure:
            return workspace.ready.failure
        if workspace.codes.shown.name != self.state.code:
            return "No network can learn this code yet."
        if self._exploring.waiting or not answers:
            return f"A new network is reading the {self.state.settings.operation} table…"
        if workspace.predicting:
            return "Make your prediction, then try it."
        breaking = self._exploring.view == "break" and not answers.history.tutoring
        return "How much does it take to lose the effect?" if breaking else story(answers)

    def _refresh_figures(self, hidden: bool) -> None:
        answers, codes, number = self._exploring.answers, self.workspace.codes, self.state.number
        if (answers, hidden) != self._curve_of:
            self._curve_of = answers, hidden
            self.curve.display(curve_figure(answers, hidden) if answers else None)
        curve = self.curve.figure
        self.caveat.setText(curve.caveat if curve and not hidden else "")  # it names the result
        if self._exploring.view == "details":
            self.cards.display(cards_figure(number, codes.shown, codes.own))
            self.patterns.display(code_figure(codes.shown, number))
            self.caveat.setText(curve.description if curve else "")


PAGE = ExplorePage
