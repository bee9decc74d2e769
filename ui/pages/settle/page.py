"""The Settle page: ask a problem and watch the answer form, alone or in a race."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from mentalbm.model.protocol import Inspectable, Unit

from ...figures.course import course_figure
from ...figures.diagram import architecture_figure, diagram_figure
from ...figures.hidden import has_hidden_units, hidden_figure
from ...figures.naming import code_title, code_word
from ...figures.recall import answers_figure, times_figure
from ...figures.settled import SettledProblem, labels
from ...figures.trials import trials_figure
from ...figures.unit import unit_figure
from ...figures.why import race_figure, why_figure
from ...style.stylesheet import set_role
from ...widgets.controls import Button, Choice, Tabs, TextField, label
from ...widgets.layouts import flowing, hbox, holding, together, vbox
from ...widgets.messages import Banner
from ...workspace import Workspace
from ...workspace.settling import TRIALS
from ..base import Page
from ..rewind import Rewind
from .damage_bar import DamageBar
from .player import Player
from .unit_bar import UnitBar

_TABS = {
    "network": "Network",
    "hidden": "Hidden units",
    "why": "Why slower?",
    "trials": f"Ask {TRIALS} times",
}
_A_PROBLEM = ""  # as a rival; no code has this name
_ROOM_FOR_TWO_ROWS = 45  # ems of height


def _marks(shown: list[SettledProblem]) -> list[tuple[int, str]]:
    """Frames of the timeline. Like the table of times, their words count whole steps."""
    marks = []
    for settled, name in zip(shown, labels(shown), strict=True):
        t = settled.trajectory
        if t.steps is None or t.readable_at is None:
            marks.append((settled.last_frame, "never settled"))
        elif len(shown) > 1:
            marks.append((settled.last_frame, f"{name}: {t.steps} steps"))
        else:
            marks.append((settled.last_frame, f"settled: {t.steps} steps"))
            marks.append((t.readable_at * t.frames_per_step, f"readable: {t.readable_at}"))
    return marks


class SettlePage(Page):
    key_help = (
        ("7+8 Enter", "Ask a problem (or 15-7, 3+?=8, or 7+8=16 for true or false)"),
        ("Space", "Play or pause"),
        ("← →", "Half a step back or on"),
        ("Home End", "To the start or the end"),
        ("↑ ↓", "Make a number larger or smaller"),
        ("N", "Choose the next number, or the proposed answer"),
        ("I", "Inside: what the hidden units have learnt, and back"),
        ("W or R", "Race two problems to see why one is slower, and back"),
        ("A", f"With noise on, ask {TRIALS} times"),
        ("U", "Look at a unit, or stop"),
        (", .", "The unit before or after"),
        ("D", "Show or hide the controls for damage"),
        ("X", "Silence the hidden unit being looked at"),
        ("H", "Heal"),
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        appearance = self.appearance
        self.follow(workspace.settling.changed, workspace.ready.changed, self.state.lesson_changed)
        settling = workspace.settling
        self._settled: list[SettledProblem] = []
        self._plays, self._frame = 0, -1
        # An answer mostly comes within a few frames, and a veil for so short a time would flicker.
        self._patience = QTimer(self, singleShot=True, interval=200)
        self._patience.timeout.connect(partial(self._veil, True))
        tip = "Type a problem such as 7 + 8, 15 - 7, 3 + ? = 8 or 7 + 8 = 16, and press Enter"
        self.problem = TextField("Problem", 9, tip, "problem")
        self.rival = TextField("Rival problem", 9, tip, "problem")
        self.problem.returnPressed.connect(partial(self._enter, self.problem, settling.ask))
        self.rival.returnPressed.connect(partial(self._enter, self.rival, settling.race))
        self.race = Choice("Rival", self._choose_rival, tip="Another problem, or another code")
        self.tabs = Tabs(self, _TABS, partial(self.state.attempt, settling.show_view))
        self.rewind = Rewind(workspace)
        tip = "Silence units, or cut, shrink or disturb links, in a copy of the network (D)"
        self.damage_button = Button("Damage", self._toggle_damage, tip=tip)
        self.damage_button.setCheckable(True)
        self.damage_bar = DamageBar(workspace)
        self.banner = Banner()
        self.player = Player(appearance)
        self.player.moved.connect(self._draw)

        self.diagram = self.view("The network settling. Drag a number, or use ↑ and ↓", self._pick)
        self.diagram.other_exports = {
            "The labelled network, for a slide…": lambda: architecture_figure(settling.intact)
        }
        self.table = self.view("The whole table", self._pick)
        self.plot = self.view("The course of settling")
        self.unit_bar = UnitBar(workspace)
        for view in (self.diagram, self.table, self.plot):
            view.details_toggled.connect(self._arrange)
        self._small_cards = vbox((self.plot, 6), (self.table, 7), gap=12)
        self._beside = holding(self._small_cards)
        self._stage = hbox(self.diagram, self._beside, gap=12)
        self._question = label("How does it know?", "question")
        self._examples = label("or 15 − 7, or 7 + 8 = 16", "muted")
        self._against = together(label("against"), self.race, self.rival)
        heading = flowing(self._question, None, together(*self.tabs.buttons()))
        heading.setContentsMargins(4, 4, 0, 0)
        asking = flowing(
            self.code_choice(),
            self.problem,
            self._examples,
            self._against,
            None,
            self.rewind,
            self.damage_button,
        )
        appearance.changed.connect(self._arrange)
        above = (heading, asking, self.banner, self.damage_bar)
        self.setLayout(vbox(*above, (self._stage, 1), self.unit_bar, self.player, gap=8))

        self.keys = {
            Qt.Key.Key_Space: self.player.toggle,
            Qt.Key.Key_Left: lambda: self.player.step(-1),
            Qt.Key.Key_Right: lambda: self.player.step(1),
            Qt.Key.Key_Home: lambda: self.player.seek(0),
            Qt.Key.Key_End: lambda: self.player.seek(self.player.last_frame),
            Qt.Key.Key_Up: lambda: settling.move_handle(1),
            Qt.Key.Key_Down: lambda: settling.move_handle(-1),
            Qt.Key.Key_N: settling.choose_handle,
            Qt.Key.Key_I: partial(self._toggle, "hidden"),
            Qt.Key.Key_W: partial(self._toggle, "why"),
            Qt.Key.Key_R: partial(self._toggle, "why"),
            Qt.Key.Key_A: partial(self._toggle, "trials"),
            Qt.Key.Key_U: lambda: (
                settling.select(None) if settling.selected else settling.step_selection(0)
            ),
            Qt.Key.Key_Comma: lambda: settling.step_selection(-1),
            Qt.Key.Key_Period: lambda: settling.step_selection(1),
            Qt.Key.Key_D: self._toggle_damage,
            Qt.Key.Key_X: self.unit_bar.toggle_silence,
            Qt.Key.Key_H: settling.heal,
        }
        workspace.ready.catch_up()

    def first_control(self) -> QWidget:
        return self.player.play_button

    def _pick(self, pick: Any) -> None:
        settling = self.workspace.settling
        match pick:
            case ("number", slot, number):
                settling.handle = None
                settling.drag(slot, number)
            case int():
                settling.ask_fact(pick)
            case _:
                settling.touch(pick)

    def typed(self, text: str) -> bool:
        if text.isdigit():
            self.problem.setFocus()
            self.problem.setText(text)
            self.problem.setModified(True)
        return text.isdigit()

    def _enter(self, field: TextField, ask: Callable[[str], None]) -> None:
        if self.state.attempt(ask, field.text()):
            field.setModified(False)
            self.first_control().setFocus()
        else:
            field.selectAll()

    def _toggle_damage(self) -> None:
        settling = self.workspace.settling
        if settling.can_damage:
            settling.show_damage(not settling.damaging)
            self.catch_up()
            if settling.damaging:
                next(iter(self.damage_bar.sliders.values())).setFocus()

    def _toggle(self, view: str) -> None:
        settling = self.workspace.settling
        self.state.attempt(settling.show_view, "network" if settling.view == view else view)

    def _choose_rival(self, choice: str) -> None:
        if choice == _A_PROBLEM:
            self.workspace.settling.race()
        else:
            self.state.attempt(self.workspace.settling.race, choice)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def refresh(self) -> None:
        settling = self.workspace.settling
        self._refresh_controls()
        if settling.external_network:
            text = f"This is a visiting network: {settling.external_name}."
            self.banner.say(text, "info", "Back to the live network", lambda: settling.visit(None))
        elif self.workspace.ready.busy:
            self.banner.say("")
        else:
            self.warn_if_outdated(self.banner, self.workspace.training.finish_at_once)
        # Until there is a network to ask, the last picture stays under a veil that says why.
        if settling.settled is not self._settled and not settling.untrained:
            self._settled = settled = settling.settled or self._settled
            self.player.load(max((one.last_frame for one in settled), default=0), _marks(settled))
        if why := self._awaited():
            self._veil(True, why)
        elif not (settling.busy or self.workspace.training.measuring):
            self._veil(False)
        elif not (self._patience.isActive() or self.workspace.training.running):
            self._patience.start()
        self._arrange()
        self.unit_bar.refresh()
        self._frame = -1
        if settling.plays != self._plays:
            self._plays = settling.plays
            self.player.play_from_start(settling.follows_hand)
        self._draw()

    def _awaited(self) -> str:
        """What the page is waiting for, if that is a trained network."""
        workspace, settling = self.workspace, self.workspace.settling
        ready, code = workspace.ready, settling.untrained
        if not (code or (ready.busy and not settling.external_network)):
            return ""
        if ready.failure or not (ready.busy or workspace.training.running):
            return ready.failure or "Make your prediction, then try it."
        name = f"A new {code_word(self.state.codes[code or self.state.code])} network"
        if (history := ready.so_far) and history.tutoring:
            right = history.recall.correct
            return f"{name} is being tutored: {right.sum()} of {len(right)} right…"
        return f"{name} is reading the table…"

    def _veil(self, busy: bool, why: str = "") -> None:
        self._patience.stop()
        self.diagram.set_busy(busy, why)
        self.table.set_busy(busy)
        self.plot.set_busy(busy)

    def _view(self) -> str:
        """Of what has been settled, which may be a moment behind what has been asked."""
        settling = self.workspace.settling
        if len(self._settled) > 1:
            return "why"
        if settling.view == "trials":
            return "trials"
        if settling.view == "hidden" and all(map(has_hidden_units, self._settled)):
            return "hidden"
        if self._selected():
            return "unit"
        return "damage" if settling.damaging and settling.can_damage else "network"

    def _selected(self) -> Unit | None:
        settling = self.workspace.settling
        if len(self._settled) != 1 or (first := self._settled[0]).model:
            return None
        its_own = first.network.links()[0].shape == settling.intact.links()[0].shape
        return settling.selected if its_own and isinstance(first.network, Inspectable) else None

    def _arrange(self) -> None:
        view, settling = self._view(), self.workspace.settling
        # The sliders for damage take the room of the plot, and open Details that of a neighbour.
        has_plot = view not in ("why", "damage", "hidden")
        self.plot.setVisible(has_plot)
        self.diagram.setHidden(view in ("network", "unit") and self.plot.details_open)
        self.plot.shows_caveat = self.diagram.isHidden()
        # For the back row, or where large text would have to shrink, the plot replaces the table.
        low = self.height() < self.appearance.theme.px(_ROOM_FOR_TWO_ROWS)
        crowded = view == "trials" or (view == "unit" and self.narrow)
        no_table = has_plot and (self.appearance.projector or low or crowded)
        # The table of times would answer the lesson's question before the student has.
        telling = has_plot and self.workspace.notebook.predicting and not settling.damaging
        opened = self.diagram.details_open if view == "why" else self.diagram.isHidden()
        self.table.setHidden(no_table or telling or opened)
        self._beside.setHidden(self.table.isHidden() and not has_plot)

        ways = (QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom)
        upright = self.narrow and self.width() < 1.2 * self.height()
        self._stage.setDirection(ways[upright])
        self._small_cards.setDirection(ways[not upright])
        self._stage.setStretch(0, 10)
        shares = {"hidden": 9, "damage": 9 if upright else 7, "network": 8 if upright else 6}
        self._stage.setStretch(1, 6 if self.table.isHidden() else shares.get(view, 6))
        set_role(self._question, "heading" if self.narrow or low else "question")

    def _refresh_controls(self) -> None:
        settling = self.workspace.settling
        task, rival = settling.network.task, settling.rival
        self.tabs.display(settling.view)
        _, hidden, _, trials = self.tabs.buttons()
        hidden.setVisible(settling.has_hidden_units)
        trials.setVisible(settling.is_noisy)
        self.problem.display(task.describe(settling.problem))
        codes = {} if settling.external_network else self.state.codes
        others = {name: code_title(code) for name, code in codes.items() if name != self.state.code}
        self.race.offer({_A_PROBLEM: "a problem", **others})
        self.race.display(rival if isinstance(rival, str) else _A_PROBLEM)
        self.rival.setVisible(isinstance(rival, tuple))
        if isinstance(rival, tuple):
            self.rival.display(task.describe(rival))
        self._against.setVisible(bool(rival))
        can_try = task.sign == "+" and settling.intact.can_judge
        self._examples.setVisible(can_try and not (rival or self.narrow))
        has_room = not self.narrow or self.workspace.training.rewound_to is not None
        self.rewind.setVisible(settling.external_network is None and not rival and has_room)
        self.rewind.refresh()
        self.damage_button.setVisible(settling.can_damage and (settling.damaging or not rival))
        self.damage_button.setChecked(settling.damaging)
        self.damage_bar.refresh()

    def _draw(self) -> None:
        settling, shown, position = self.workspace.settling, self._settled, self.player.position
        if not shown:
            for card in (self.diagram, self.table, self.plot):
                card.display(None)
            return
        first, view, unit = shown[0], self._view(), self._selected()
        if view != "why":
            self.diagram.display(diagram_figure(first, position, unit, settling.handle))
        if math.floor(position) == self._frame:  # all the rest moves only with each frame
            return
        fresh, self._frame = self._frame < 0, math.floor(position)
        if view == "why":
            self.diagram.display(why_figure(shown, self._frame))
            self.table.display(race_figure(shown, position))
        elif fresh and view == "hidden":
            self.table.display(hidden_figure(first, unit))
        elif fresh:  # the table stands still during the animation
            by_answer = first.damage or (settling.damaging and settling.can_damage)
            self.table.display(answers_figure(first) if by_answer else times_figure(first))
        if view == "trials" and fresh:
            trials = None if settling.busy else settling.trials
            self.plot.display(trials and trials_figure(first, *trials))
        elif view == "network":
            self.plot.display(course_figure(first, position, settling.before))
        elif unit and view == "unit":
            self.plot.display(unit_figure(first, unit, position))


PAGE = SettlePage
