"""What every page has in common: it observes the workspace, and redraws only while it shows."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Protocol, TypeVar

from PySide6.QtCore import Qt, QTimer, SignalInstance
from PySide6.QtGui import QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mentalbm.charts import Figure

from ..widgets.controls import Choice
from ..widgets.messages import Banner
from ..workspace import Workspace
from .enlarged import Enlarged
from .figure_view import FigureView

_NARROW = 54  # ems
_ARROWS = {"←": "Left", "→": "Right", "↑": "Up", "↓": "Down"}
T = TypeVar("T")


class Control(Protocol):
    def display(self, value: Any, /) -> None: ...


C = TypeVar("C", bound=Control)
V = TypeVar("V", bound=FigureView)


def neighbour(choices: Iterable[T], present: T, by: int) -> T:
    """The choice so many places after the present one, going round at the ends."""
    listed = list(choices)
    return listed[(listed.index(present) + by) % len(listed)]


def _key(name: str) -> Qt.Key:
    return Qt.Key(QKeySequence(_ARROWS.get(name, name))[0].key())  # type: ignore[index]


class Page(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        appearance = workspace.appearance
        self.workspace, self.state, self.appearance = workspace, workspace.state, appearance
        self.keys: dict[Qt.Key, Callable[[], object]] = {}  # those that no control has taken
        self.key_help: list[tuple[str, str]] = []  # keys and what they do
        self._views: list[FigureView] = []
        self._bound: list[tuple[Control, Callable[[], object]]] = []
        self.enlarged = Enlarged(self, self.state)
        self.narrow = False  # as beside a side panel on a small screen
        self._stale = True
        # Many changes in one turn of the event loop make one redraw.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.catch_up)
        self.follow(appearance.changed, self.state.lesson_changed, self.state.choices_changed)

    def key(self, name: str, meaning: str, command: Callable[[], object] | None = None) -> None:
        """Without a command it is only listed among the keys, since some control takes it."""
        self.key_help.append((name, meaning))
        if command:
            self.keys[_key(name)] = command

    def key_pair(self, names: str, meaning: str, step: Callable[[int], object]) -> None:
        """Such as "← →". The first key steps by -1, and the second by 1."""
        self.key(names, meaning)
        for name, by in zip(names.split(), (-1, 1), strict=True):
            self.keys[_key(name)] = partial(step, by)

    @property
    def ems(self) -> float:
        """Its width, in the size of the text."""
        return self.width() / self.appearance.theme.em

    def follow(self, *signals: SignalInstance) -> None:
        """Redraw after each of these."""
        for signal in signals:
            signal.connect(self.redraw_soon)

    def bind(self, control: C, value: Callable[[], object]) -> C:
        """The control shows this value after every redraw. Its own command changes the value."""
        self._bound.append((control, value))
        return control

    def refresh(self) -> None:
        """Make every widget show the workspace as it is now."""

    def first_control(self) -> QWidget:
        """Where the keyboard starts."""
        return self

    def typed(self, text: str) -> bool:
        """Take a character that no control wanted, or return False."""
        return False

    def view(self, name: str, on_pick: Callable[[Any], object] | None = None) -> FigureView:
        return self.add_view(FigureView(name, self.state, on_pick))

    def add_view(self, view: V) -> V:
        view.zoomed.connect(lambda index: self.enlarged.open_panel(view, index))
        self._views.append(view)
        return view

    def code_choice(self) -> Choice:
        """For a page that shows the network of one code."""
        choice = Choice("Code", self.state.choose_code, tip="How the network holds a number (C)")
        choice.fit_characters(9)  # a drawn code's long name must not push the rest away
        choice.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

        def offer_codes() -> str:
            choice.offer({name: code.title for name, code in self.state.codes.items()})
            return self.state.code

        return self.bind(choice, offer_codes)

    def shown_views(self) -> list[FigureView]:
        return [view for view in self._views if view.isVisibleTo(self) and view.figure]

    def figures(self) -> list[Figure]:
        views = [self.enlarged] if self.enlarged.source else self.shown_views()
        return [view.figure for view in views if view.figure]

    def enlarge(self) -> None:
        self.enlarged.toggle(self.shown_views())

    def enlarge_next(self) -> None:
        self.enlarged.step(self.shown_views())

    def warn_if_outdated(self, banner: Banner, retrain: Callable[[], object]) -> None:
        training = self.workspace.training
        if training.outdated():
            text = f"Outdated: {training.why_outdated()}."
            banner.say(text, "warning", "Retrain", retrain)
        else:
            banner.say("")

    def catch_up(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            self.refresh()
            for control, value in self._bound:
                control.display(value())

    def redraw_soon(self) -> None:
        self._stale = True
        if self.isVisible():
            self._soon.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.narrow = self.ems < _NARROW
        self.redraw_soon()

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()
