"""The Settle page: ask a problem and watch the answer form, alone or in a race."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES
from mentalbm.model.task import FIRST, RESULT, SECOND

from ...figures.course import course_figure
from ...figures.diagram import diagram_figure
from ...figures.naming import code_title
from ...figures.race import race_figure, race_result
from ...figures.recall import answers_figure, times_figure
from ...figures.settled import SettledProblem
from ...figures.unit import unit_figure
from ...style.appearance import Appearance
from ...style.stylesheet import set_role
from ...widgets.controls import Button, Choice, Field, label
from ...widgets.focus import keeping_focus
from ...widgets.layouts import across, down, flowing, holding, together
from ...widgets.messages import Banner, Placeholder
from ...workspace import Workspace
from ...workspace.settling import SPEEDS
from ..base import Page
from ..rewind import Rewind
from .damage_bar import DamageBar
from .player import Player
from .unit_bar import UnitBar

_SLOTS = {RESULT: "the result", FIRST: "first operand", SECOND: "second operand"}
_NO_RACE, _PROBLEM = "", "problem"


def _marks(settled: list[SettledProblem]) -> list[tuple[int, str]]:
    marks = []
    for each in settled:
        trajectory = each.trajectory
        if trajectory.steps is None or trajectory.readable_at is None:
            marks.append((each.last_frame, "never settled"))
            continue
        marks.append((each.last_frame, f"settled: {trajectory.steps}"))
        if len(settled) == 1:
            marks.append(
                (
                    trajectory.readable_at * trajectory.frames_per_step,
                    f"readable: {trajectory.readable_at}",
                )
            )
    return marks


class SettlePage(Page):
    topics = ("settling", "lesson")
    key_help = (
        ("7+8 Enter", "Ask a problem (or 3+?=8)"),
        ("Space", "Play or pause"),
        ("← →", "Half a step back or on"),
        ("Home End", "To the start or the end"),
        ("↑ ↓", "A larger or smaller first operand"),
        ("R", "Start or end a race"),
        ("U", "Look at a unit, or stop"),
        (", .", "The unit before or after"),
        ("D", "Show or hide the controls for damage"),
        ("X", "Silence the hidden unit being looked at"),
        ("H", "Heal"),
    )

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        settling = workspace.settling
        self._settled: list[SettledProblem] = []
        self._plays, self._frame = 0, -1
        tip = "Type a problem such as 7 + 8, or 3 + ? = 8, and press Enter"
        self.problem = Field("Problem", 9, tip, "problem")
        self.rival = Field("Rival problem", 9, tip, "problem")
        self.problem.returnPressed.connect(partial(self._enter, self.problem))
        self.rival.returnPressed.connect(partial(self._enter, self.rival))
        self.slot = Choice(
            "Number to find", settling.open_slot, _SLOTS, "The field that is left free"
        )
        self.race = Choice(
            "Race", self._choose_race, tip="Run two problems, or two codes, side by side"
        )
        self.rewind = Rewind(workspace)
        tip = "Silence units, or cut, shrink or disturb links, in a copy of the network (D)"
        self.damage_button = Button("Damage", self._toggle_damage, tip=tip)
        self.damage_button.setCheckable(True)
        self.damage_bar = DamageBar(workspace)
        self.banner, self.mistake = Banner(), Banner()
        self.player = Player(appearance)
        self.player.moved.connect(self._draw)
        self.speed = Choice("Playing speed", settling.set_speed, SPEEDS)
        self.explanation = label(role="small", wrap=True)
        self.placeholder = Placeholder("Train it now", settling.train_untrained)

        self.diagram = self.view("The network settling", settling.touch)
        self.side = self.view("Every fact's time", settling.ask_fact)
        self.below = self.view("The course of settling")
        self.unit_bar = UnitBar(workspace)
        self._upper = across((self.diagram, 9), (self.side, 4))
        stage = down((self._upper, 3), self.unit_bar, (self.below, 2), gap=6)
        controls = down(across((self.player, 1), self.speed), self.explanation, gap=0)
        self.states = QStackedWidget()
        self.states.addWidget(self.placeholder)
        self.states.addWidget(holding(down((stage, 1), controls, gap=6)))
        find = together(label("Find"), self.slot)
        asking = flowing(self.problem, find, self.race, self.rival, self.damage_button, self.rewind)
        self.setLayout(
            down(asking, self.mistake, self.banner, self.damage_bar, (self.states, 1), gap=6)
        )

        self.keys = {
            Qt.Key.Key_Space: self.player.toggle,
            Qt.Key.Key_Left: lambda: self.player.step(-1),
            Qt.Key.Key_Right: lambda: self.player.step(1),
            Qt.Key.Key_Home: lambda: self.player.seek(0),
            Qt.Key.Key_End: lambda: self.player.seek(self.player.last_frame),
            Qt.Key.Key_Up: lambda: settling.ask_neighbour(1, 0),
            Qt.Key.Key_Down: lambda: settling.ask_neighbour(-1, 0),
            Qt.Key.Key_R: lambda: self._choose_race(_NO_RACE if settling.rival else _PROBLEM),
            Qt.Key.Key_U: lambda: (
                settling.select(None) if settling.selected else settling.step_selection(0)
            ),
            Qt.Key.Key_Comma: lambda: settling.step_selection(-1),
            Qt.Key.Key_Period: lambda: settling.step_selection(1),
            Qt.Key.Key_D: self._toggle_damage,
            Qt.Key.Key_X: self.unit_bar.toggle_silence,
            Qt.Key.Key_H: settling.heal,
        }

    def first_control(self) -> QWidget:
        untrained = self.workspace.settling.untrained
        return self.placeholder.button if untrained else self.player.play_button

    def typed(self, text: str) -> bool:
        if text.isdigit():
            self.problem.setFocus()
            self.problem.setText(text)
            self.problem.setModified(True)
        return text.isdigit()

    def _enter(self, field: Field) -> None:
        settling = self.workspace.settling
        try:
            problem = settling.network.task.parse(field.text())
        except InputError as error:
            self.mistake.say(str(error), "problem")
            field.selectAll()
            return
        field.setModified(False)
        (settling.ask if field is self.problem else settling.race)(problem)
        self.first_control().setFocus()

    def _toggle_damage(self) -> None:
        settling = self.workspace.settling
        if settling.can_damage:
            settling.show_damage(not settling.damaging)
            self.catch_up()
            if settling.damaging:
                next(iter(self.damage_bar.sliders.values())).setFocus()

    def _choose_race(self, choice: str) -> None:
        if choice == _PROBLEM:
            self.workspace.settling.race()
        else:
            self.state.attempt(self.workspace.settling.race, choice or None)

    def refresh(self) -> None:
        with keeping_focus(self, self.first_control):
            self._refresh()

    def _refresh(self) -> None:
        settling = self.workspace.settling
        self._refresh_controls()
        if settling.guest:
            text = f"This is a visiting network: {settling.guest_name}."
            self.banner.say(text, "info", "Back to the live network", lambda: settling.visit(None))
        else:
            self.warn_if_outdated(self.banner, settling.train_untrained)
        if code := settling.untrained:
            self._offer_training(code)
            return
        self.states.setCurrentIndex(1)
        if settling.settled is not self._settled:
            self._settled = settled = settling.settled
            self.player.load(max((each.last_frame for each in settled), default=0), _marks(settled))
        racing = len(self._settled) > 1
        # The sliders for damage take the room of the plots, unless a unit is being looked at.
        damaging = settling.damaging and settling.can_damage
        self.below.setVisible(not racing and bool(settling.selected or not damaging))
        self._upper.setStretch(1, 5 if racing else 6 if self.below.isHidden() or self.narrow else 4)
        # The table of times would answer the lesson's question before the student has.
        self.side.setVisible(racing or damaging or not self.workspace.notebook.predicting)
        set_role(self.explanation, "heading" if racing else "small")
        self.unit_bar.refresh()
        self._frame = -1
        if settling.plays != self._plays:
            self._plays = settling.plays
            self.player.play_from_start()
        self._draw()

    def _refresh_controls(self) -> None:
        settling = self.workspace.settling
        task, rival = settling.network.task, settling.rival
        self.mistake.say("")
        self.problem.display(task.describe(settling.problem))
        self.slot.display(settling.problem.index(None))
        others = [] if settling.guest else [code for code in CODES if code != self.state.code]
        races = {code: f"Race {code_title(code).lower()}" for code in others}
        self.race.offer({_NO_RACE: "No race", _PROBLEM: "Race a problem", **races})
        self.race.display(_PROBLEM if isinstance(rival, tuple) else rival or _NO_RACE)
        self.rival.setVisible(isinstance(rival, tuple))
        if isinstance(rival, tuple):
            self.rival.display(task.describe(rival))
        self.rewind.setVisible(settling.guest is None and not rival)
        self.rewind.refresh()
        self.damage_button.setVisible(settling.can_damage)
        self.damage_button.setChecked(settling.damaging)
        self.damage_bar.refresh()
        self.speed.display(settling.speed)
        self.player.frames_a_second = settling.speed

    def _offer_training(self, code: str) -> None:
        busy, name = self.workspace.training.running, code_title(code).lower()
        self.placeholder.say(
            f"Training the {name} network…" if busy else f"The {name} network is not trained yet",
            "It has to learn the table under the present settings before it can be asked. "
            "That takes a second or two here, or you can watch it on the Train page.",
        )
        self.states.setCurrentIndex(0)
        self._settled = []

    def _draw(self) -> None:
        settled, position = self._settled, self.player.position
        if not settled:
            for view in (self.diagram, self.side, self.below):
                view.display(None)
            return
        settling = self.workspace.settling
        first, selected = settled[0], settling.selected
        if first.model or first.network.links()[0].shape != settling.intact.links()[0].shape:
            selected = None  # its answer is still on the way
        self.diagram.display(diagram_figure(settled, position, selected))
        if math.floor(position) == self._frame:
            return
        fresh, self._frame = self._frame < 0, math.floor(position)
        if len(settled) > 1:
            self.side.display(race_figure(settled, position))
            self.player.timeline.marks = [m for m in _marks(settled) if m[0] <= position]
            finished = position >= self.player.last_frame
            self.explanation.setText(race_result(settled) if finished else "They are off…")
            return
        if fresh:
            by_answer = first.damage or (settling.damaging and settling.can_damage)
            self.side.display(answers_figure(first) if by_answer else times_figure(first))
            self.explanation.setText(first.network.traits.stopping_explanation)
        if not selected:
            self.below.display(course_figure(first, position))
        elif fresh:
            self.below.display(unit_figure(first, selected))


PAGE = SettlePage
