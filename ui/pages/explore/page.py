"""The Explore page: the puzzle, a code, two problems racing, and the curve beside people's."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from mentalbm.charts import Figure
from mentalbm.model.drawn import likely_handicap
from mentalbm.model.operations import OPERATIONS

from ...figures.explore import curve_figure, story
from ...figures.numbers import LARGEST_NUMBER, cards_figure, code_figure
from ...widgets.controls import Button, label
from ...widgets.layouts import hbox, holding, vbox
from ...widgets.messages import Headline
from ...workspace import Workspace
from ...workspace.exploring import LARGE, SMALL
from ..base import Page
from .break_card import BreakCard
from .code_card import CodeCard
from .race import RaceCard

_THREE_ABREAST, _LEAST_FOR_CODE = 47, 13  # ems of width
_LARGEST_SMALL_SUM = 10


class ExplorePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        state, self._exploring = workspace.state, workspace.exploring
        self.follow(self._exploring.changed, workspace.compare.predictions.changed)
        self.headline, self.caveat = Headline(steady=True), label(role="small", wrap=True)
        self.code, self.breaking = CodeCard(workspace), BreakCard(workspace)
        self.race = self.add_view(RaceCard(workspace))
        self.curve = self.view("The network's curve and people's", self._run_problem)
        self.curve.shows_caveat = False
        self.curve.hovered.connect(self._run_problem)
        self.cards = self.view("The codes", workspace.codes.choose)
        self.patterns = self.view("Patterns and similarity", state.show_number)
        self.break_button = Button("Try to break it", partial(self._toggle, "break"), "link")
        self.details_button = Button("Details", partial(self._toggle, "details"), "link")
        self._middle = holding(vbox(self.race, self.breaking, self.cards))
        right = holding(vbox(self.curve, self.patterns))
        for part in (self.code, self._middle, right):  # their shares decide, and not their words
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._row = hbox((self.code, 32), (right, 32), gap=14)
        self._column = vbox((self._row, 17), (self._middle, 10), gap=14)
        footer = hbox((self.caveat, 1), self.break_button, self.details_button)
        self.setLayout(vbox(self.headline, (self._column, 1), footer, gap=10))

        self.key("Space", "Race the two problems", self.race.race)
        self.key_pair("↑ ↓", "Choose one of their four numbers", self.race.choose_handle)
        self.key_pair("← →", "Change that number", self._sideways)
        self.key_pair(", .", "Slide toward a place, or toward an amount", self._slide)
        self.key("B", "Try to break it, and back", self.break_button.click)
        self.key("D", "Details: the other codes, and back", self.details_button.click)
        self.key("E", "To the grid, and back", self._toggle_grid)
        self.key("Space, Shift+arrows", "In the grid: paint")
        self.key("0, 1, 2…9", "In the grid: off, on, or so many tenths")
        self.key("+ −", "In the grid: add or remove a unit")
        workspace.ready.catch_up()  # the window opens here, with no change of page to start it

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

    def refresh(self) -> None:
        answers, view, codes = self._exploring.answers, self._exploring.view, self.workspace.codes
        waiting, hidden = self._exploring.waiting, self.workspace.hides_the_curve
        self._arrange(view)
        written = OPERATIONS[self.state.settings.operation].written
        puzzle = f"People take longer on {written(*LARGE)} than on {written(*SMALL)}. Why?"
        self.headline.say(puzzle, self._story())
        failed = answers and answers.history.finished and not answers.slows_down
        tells = failed and not (waiting or hidden)
        self.code.handicap = likely_handicap(codes.shown) if tells else ""
        for card in (self.race, self.curve):
            card.set_busy(waiting and answers is not None)
        for part in (self.code, self.breaking, self.race):
            part.refresh()
        if (curve := curve_figure(answers, hidden) if answers else None) is not self.curve.figure:
            self.curve.display(curve)
        self.caveat.setText(curve.caveat if curve and not hidden else "")  # it names the result
        if view == "details":
            self.cards.display(cards_figure(self.state.number, codes.shown, codes.own))
            self.patterns.display(code_figure(codes.shown, self.state.number))
            self.caveat.setText(curve.description if curve else "")

    def _arrange(self, view: str) -> None:
        self.race.setVisible(view == "race")
        self.breaking.setVisible(view == "break")
        self.cards.setVisible(view == "details")
        self.patterns.setVisible(view == "details")
        self.curve.setVisible(view != "details")
        self.break_button.present("Back to the race" if view == "break" else "Try to break it")
        self.details_button.present("Close details" if view == "details" else "Details")
        # With room for only two cards, the race lies under them. In other views, one gives way.
        roomy = self.ems >= _THREE_ABREAST
        paints = view == "details" and bool(self.workspace.codes.shown.matrix)
        self.code.setVisible(roomy or view == "race" or paints)
        self._middle.setVisible(roomy or not paints)
        layout, share = (self._row, 38) if roomy or view != "race" else (self._column, 10)
        self._row.setStretch(0, 32 if layout is self._row else 22)  # so the curves stand abreast
        self.code.setMinimumWidth(self.appearance.theme.px(_LEAST_FOR_CODE))
        if layout.indexOf(self._middle) < 0:
            layout.insertWidget(1, self._middle, share)

    def _story(self) -> str:
        workspace, answers = self.workspace, self._exploring.answers
        if workspace.codes.shown.name != self.state.code:
            return "No network can learn this code yet."
        if self._exploring.waiting or not answers:
            return workspace.ready.status or "Asking the network…"
        if workspace.predicting:
            return "Make your prediction, then try it."
        breaking = self._exploring.view == "break" and not answers.history.tutoring
        return "How much does it take to lose the effect?" if breaking else story(answers)


PAGE = ExplorePage
