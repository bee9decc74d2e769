"""The Settle page: ask a problem and watch the answer form, alone or in a race."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from mentalbm.model.task import RESULT

from ...commands import attempt
from ...figures.course import switched
from ...figures.diagram import handles
from ...figures.settled import TRIALS, SettledProblem
from ...style.stylesheet import set_role
from ...widgets.controls import Button, Choice, Tabs, TextField, label
from ...widgets.layouts import flowing, together, vbox
from ...widgets.messages import Banner
from ...workspace import Workspace
from ...workspace.settling import SMALL, Scene
from ..base import Page, neighbour
from ..rewind import Rewind
from .damage_bar import DamageBar
from .player import Player
from .unit_bar import UnitBar
from .views import SettleViews

_TABS = {
    "network": "Network",
    "hidden": "Hidden units",
    "why": "Why slower?",
    "trials": f"Ask {TRIALS} times",
}
_QUESTION = "How does it know?"
_LARGE_HEADING = 72  # ems of width, from which the finding fits beside the tabs in large type


class SettlePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._settling = settling = workspace.settling
        self.follow(settling.changed, workspace.ready.changed)
        self._turn = 0  # of the question that was last played
        self._handle: int | None = None  # the slot of the number that the keys move, once used
        self._moved_in_turn = 0  # the last turn that a drag or a key began
        self.finding, self.tabs = label(), Tabs(_TABS, settling.show_view)
        self.problem = self._field("Problem", settling.ask)
        self.rival = self._field("Rival problem", settling.race)
        self.race = Choice("Rival", settling.race, tip="Another problem, or another code")
        self._against = together(label("against"), self.race, self.rival)
        self._examples = label("or 15 − 7, or 7 + 8 = 16", "muted")
        self.rewind = Rewind(workspace.training)
        tip = "Silence units, or cut, shrink or disturb links, in a copy of the network (D)"
        self.damage_button = Button("Damage", self._toggle_damage, tip=tip)
        self.damage_button.setCheckable(True)
        self.banner = Banner()
        self.damage_bar, self.unit_bar = DamageBar(settling), UnitBar(settling)
        self.views, self.player = SettleViews(self, self._pick), Player(self.appearance)
        clock = self.player.clock
        clock.moved.connect(lambda: self.views.draw(clock.position))
        self._tab_row = together(*self.tabs.buttons())
        heading = flowing(self.finding, None, self._tab_row)
        heading.setContentsMargins(4, 4, 0, 0)
        asking = (self.code_choice(), self.problem, self._examples, self._against)
        controls = flowing(*asking, None, self.rewind, self.damage_button)
        above = (heading, controls, self.banner, self.damage_bar)
        self.setLayout(vbox(*above, (self.views, 1), self.unit_bar, self.player))

        self.key("7+8 Enter", "Ask a problem (or 15-7, 3+?=8, or 7+8=16 for true or false)")
        self.key("Space", "Play or pause", self.player.toggle)
        self.key_pair("← →", "Half a step back or on", self.player.step)
        self.key_pair("Home End", "To the start or end", lambda by: clock.stop_at(by * clock.end))
        self.key_pair("↓ ↑", "Make a number smaller or larger", self._move_handle)
        self.key("N", "Choose the next number, or the proposed answer", self._choose_handle)
        self.key("I", "Inside: the hidden units, and back", partial(self._toggle, "hidden"))
        self.key("W", "Why is one problem slower, and back", partial(self._toggle, "why"))
        self.key("A", f"With noise on, ask {TRIALS} times", partial(self._toggle, "trials"))
        self.key("U", "Look at a unit, or stop", self.unit_bar.toggle)
        self.key_pair(", .", "The unit before or after", self.unit_bar.step)
        self.key("D", "Show or hide the controls for damage", self._toggle_damage)
        self.key("X", "Silence the hidden unit being looked at", self.unit_bar.toggle_silence)
        self.key("H", "Heal", settling.heal)

    def first_control(self) -> QWidget:
        return self.player.play_button

    def typed(self, text: str) -> bool:
        if text.isdigit():
            self.problem.setFocus()
            self.problem.setText(text)
            self.problem.setModified(True)
        return text.isdigit()

    def _field(self, name: str, ask: Callable[[str], None]) -> TextField:
        tip = "Type a problem such as 7 + 8, 15 - 7, 3 + ? = 8 or 7 + 8 = 16, and press Enter"
        field = TextField(name, 9, tip, "problem")

        def enter() -> None:
            if attempt(ask, field.text()):
                field.setModified(False)
                self.first_control().setFocus()
            else:
                field.selectAll()

        field.returnPressed.connect(enter)
        return field

    def _pick(self, pick: Any) -> None:
        match pick:
            case ("number", slot, number):
                self._handle = None
                self._move(slot, number)
            case int():
                self._settling.ask_fact(pick)
            case ("hidden", _) if self._settling.question.damaging:
                self._settling.toggle_silence(pick)
            case _:
                self._settling.select(pick)

    def _move(self, slot: int, wanted: int) -> None:
        """As far as the table goes."""
        moves = self._settling.moves(slot)
        nearest = min(moves, key=lambda number: abs(number - wanted), default=None)
        if nearest is not None and moves[nearest] != self._settling.question.problem:
            self._settling.ask(moves[nearest])
            self._moved_in_turn = self._settling.question.turn

    def _handle_and_others(self) -> tuple[int, dict[int, int]]:
        numbers = handles(self._settling.asked)
        return self._handle if self._handle in numbers else min(numbers), numbers

    def _choose_handle(self) -> None:
        slot, numbers = self._handle_and_others()
        self._handle = neighbour(sorted(numbers), slot, 1)
        self.redraw_soon()

    def _move_handle(self, by: int) -> None:
        """To the next number that it can take. A first proposal starts from the right answer."""
        slot, numbers = self._handle_and_others()
        self._handle, now, asked = slot, numbers[slot], self._settling.asked
        onward = [number for number in self._settling.moves(slot) if (number - now) * by > 0]
        right_answer = asked.intact.task.facts[asked.fact, RESULT]
        if onward:
            self._move(slot, onward[::by][0] if now else right_answer)

    def _toggle_damage(self) -> None:
        self._settling.change(damaging=not self._settling.question.damaging)
        self.catch_up()
        if self._settling.question.damaging:
            next(iter(self.damage_bar.sliders.values())).setFocus()

    def _toggle(self, view: str) -> None:
        self._settling.show_view("network" if self._settling.question.view == view else view)

    def refresh(self) -> None:
        workspace, settling, scene = self.workspace, self._settling, self._settling.scene
        self._refresh_controls()
        if settling.question.visitor:
            text = f"This is a visiting network: {settling.question.visitor_name}."
            self.banner.say(text, "info", "Back to the live network", lambda: settling.visit(None))
        elif settling.waiting:
            self.banner.say("")
        else:
            self.warn_if_outdated(self.banner, workspace.training.finish_at_once)
        # Until there is a network to ask, the last picture stays under a veil that says why.
        why = workspace.ready.status or "Make your prediction, then try it."
        self.views.veil(settling.waiting, "" if workspace.training.running else why)
        set_role(self.finding, "finding" if self.ems >= _LARGE_HEADING else "heading")
        tells = not (self.narrow or settling.waiting or workspace.notebook.predicting)
        self.finding.setText(self._finding(scene.settled[0]) if scene and tells else _QUESTION)
        if scene:
            self._show(scene)

    def _finding(self, asked: SettledProblem) -> str:
        """It must fit beside the tabs, or they would push the diagram from under a drag."""
        units = switched(asked.front, f"{asked.open_name} unit")
        room = self.width() - self._tab_row.sizeHint().width() - self.appearance.theme.px(2)
        texts = f"{asked.problem_name} switches {units}", units.capitalize()
        width = self.finding.fontMetrics().horizontalAdvance
        return next((text for text in texts if width(text) < room), _QUESTION)

    def _show(self, scene: Scene) -> None:
        self.views.display(scene, self._handle)
        self.player.load(scene.settled)
        # While it is still learning, each new network would start the animation again.
        if scene.question.turn != self._turn and not self.workspace.training.running:
            self._turn = scene.question.turn
            self.player.play_from_start(hurried=self._turn <= self._moved_in_turn)
        self.views.draw(self.player.clock.position)

    def _refresh_controls(self) -> None:
        settling, question = self._settling, self._settling.question
        task, rival = settling.intact.task, question.rival
        self.tabs.display(question.view)
        self.tabs.offer(settling.views)
        self.problem.display(task.describe(question.problem))
        codes = {} if question.visitor else self.state.codes
        others = [(name, code.title) for name, code in codes.items() if name != self.state.code]
        self.race.offer(dict([(SMALL, "a problem"), *others]))
        self.race.display(rival if isinstance(rival, str) else SMALL)
        self.rival.setVisible(isinstance(rival, tuple))
        self.rival.display(task.describe(rival) if isinstance(rival, tuple) else "")
        self._against.setVisible(bool(rival))
        can_try = task.sign == "+" and settling.intact.can_judge
        self._examples.setVisible(can_try and not (rival or self.narrow))
        has_room = not self.narrow or self.workspace.training.rewound_to is not None
        self.rewind.setVisible(has_room and not (question.visitor or rival))
        self.damage_button.setVisible(bool(settling.units) and (question.damaging or not rival))
        self.damage_button.setChecked(question.damaging)
        for part in (self.rewind, self.damage_bar, self.unit_bar):
            part.refresh()


PAGE = SettlePage
