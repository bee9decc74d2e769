"""Undo and Redo. A step holds only the pieces of the work that its action changed.

So undoing a change of settings keeps a study that was run since.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QTimer

from mentalbm.analysis.history import History
from mentalbm.analysis.study import Study
from mentalbm.errors import InputError
from mentalbm.model.settings import Settings

from .state import Part, State
from .worker import Worker

MOST_STEPS = 100
MOST_WITH_NETWORKS = 10  # of those steps; a trained network with its checkpoints takes megabytes

# The work, piece by piece, by kind and name: ("studies", "Study 1"), or ("settings", "").
Pieces = dict[tuple[str, str], Any]


@dataclass(frozen=True)
class _Step:
    action: str
    code: str  # the one on show at the time
    before: Pieces  # None for a piece that the action made
    removed: set[tuple[str, str]]

    @property
    def holds_networks(self) -> bool:
        return any(
            isinstance(piece, Study) or (isinstance(piece, History) and piece.network.epoch > 0)
            for piece in self.before.values()
        )


def _same(a: object, b: object) -> bool:
    if isinstance(a, History) and isinstance(b, History) and not a.network.epoch + b.network.epoch:
        return a.network.seed == b.network.seed  # an untrained network follows the settings
    return a is b or (isinstance(a, Mapping | Settings | int) and a == b)


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list):
        for each in data.values() if isinstance(data, Mapping) else data:
            yield from _texts(each)


def _lost(before: Pieces, after: Pieces) -> Pieces:
    lost = {k: before.get(k) for k in before | after if not _same(before.get(k), after.get(k))}
    # Moving on in a lesson loses nothing, and going back would cost the answers written since.
    notebook = ("lesson", "")
    if notebook in lost and set(_texts(before[notebook])) <= set(_texts(after[notebook])):
        del lost[notebook]
    return lost


class Undo(Part):
    def __init__(
        self,
        state: State,
        worker: Worker,
        gather: Callable[[], Pieces],
        put_back: Callable[[Pieces, set[str]], None],
    ) -> None:
        """`put_back` gets all the pieces, and the kinds among which something has changed."""
        super().__init__(state)
        self._gather, self._put_back = gather, put_back
        self._done: deque[_Step] = deque(maxlen=MOST_STEPS)
        self._undone: deque[_Step] = deque()
        self._begun: tuple[str, str, Pieces] | None = None
        self._replaying = False
        state.discarding.connect(self._begin)
        worker.delivering.connect(self._finish)  # what a job brings is not the action's doing

    @property
    def can_undo(self) -> str:
        """The name of the action that would be undone, if any."""
        self._finish()
        return self._done[-1].action if self._done else ""

    @property
    def can_redo(self) -> str:
        self._finish()
        return self._undone[-1].action if self._undone else ""

    def undo(self) -> None:
        if not self.can_undo:
            raise InputError("There is nothing to undo.")
        self._undone.append(self._revert(self._done.pop()))

    def redo(self) -> None:
        if not self.can_redo:
            raise InputError("There is nothing to redo.")
        self._done.append(self._revert(self._undone.pop()))

    def forget(self) -> None:
        self._begun = None
        self._done.clear()
        self._undone.clear()
        self.changed.emit()

    def _begin(self, action: str) -> None:
        if self._begun is None and not self._replaying:
            self._begun = (action, self._state.code, self._gather())
            QTimer.singleShot(0, self._state, self._finish)

    def _finish(self) -> None:
        if self._begun:
            (action, code, before), self._begun = self._begun, None
            after = self._gather()
            if lost := _lost(before, after):
                self._done.append(_Step(action, code, lost, before.keys() - after.keys()))
                while sum(step.holds_networks for step in self._done) > MOST_WITH_NETWORKS:
                    self._done.popleft()
                self._undone.clear()
                self.changed.emit()

    def _revert(self, step: _Step) -> _Step:
        """Returns the step that leads back again."""
        now, code = self._gather(), self._state.code
        wanted = dict(now)
        for (kind, name), piece in step.before.items():
            if (kind, name) in step.removed and kind in ("studies", "tables"):
                while (kind, name) in wanted:  # a later one has taken its name
                    name += "′"
            wanted[kind, name] = piece
        kinds = {kind for kind, _ in step.before}
        if kinds & {"histories", "seed", "codes"}:  # show what comes back
            wanted["code", ""] = step.code
        self._replaying = True
        try:
            self._put_back({key: each for key, each in wanted.items() if each is not None}, kinds)
        finally:
            self._replaying = False
        self.changed.emit()
        self._state.edited.emit()
        after = self._gather()
        back = {k: now.get(k) for k in now | after if not _same(now.get(k), after.get(k))}
        back = {key: piece for key, piece in back.items() if key[0] in kinds}
        return _Step(step.action, code, back, now.keys() - after.keys())
