"""Undo and Redo. A step holds only the entries of the work that its action changed.

So undoing a change of settings keeps a study that was run since.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Protocol, cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from mentalbm.errors import InputError

from .work import OpenWork

MOST_STEPS = 100
MOST_WITH_NETWORKS = 10  # of those steps; a trained network with its checkpoints takes megabytes

# New values by field of OpenWork. For a mapping, only the entries to change; None removes one.
Changes = dict[str, Any]


class Holder(Protocol):
    work: OpenWork

    def adopt(self, work: OpenWork) -> None: ...


def _way_back(before: OpenWork, after: OpenWork) -> Changes:
    changes: Changes = {}
    for name, old in vars(before).items():
        new = getattr(after, name)
        if old != new and isinstance(old, Mapping):
            changes[name] = {k: old.get(k) for k in {*old, *new} if old.get(k) != new.get(k)}
        elif old != new:
            changes[name] = old
    if "seed" in changes and before.code == after.code:  # what grows from a seed goes with it
        changes.setdefault("histories", {})[before.code] = before.histories.get(before.code)
    if changes.keys() & {"histories", "drawn"}:  # show what comes back
        changes["code"] = before.code
    return changes


def _applied(work: OpenWork, changes: Changes) -> OpenWork:
    values = dict(changes)
    for name, entries in changes.items():
        if isinstance(entries, Mapping):
            merged = {**getattr(work, name), **entries}
            values[name] = {key: entry for key, entry in merged.items() if entry is not None}
    # A sketch whose result has been seen stays as it was locked.
    locked = {title: sketch for title, sketch in work.predictions.items() if sketch.locked}
    values["predictions"] = {**values.get("predictions", work.predictions), **locked}
    return replace(work, **values)


class _Step(QUndoCommand):
    """Holds the changes that lead to the other side of its action."""

    def __init__(self, action: str, holder: Holder) -> None:
        super().__init__(action)
        self._holder = holder
        self.changes: Changes = {}

    @property
    def holds_networks(self) -> bool:
        return any(any(self.changes.get(name, {}).values()) for name in ("histories", "studies"))

    def undo(self) -> None:
        if self.changes:  # there are none yet when the stack first calls `redo`
            before = self._holder.work
            self._holder.adopt(_applied(before, self.changes))
            fields = {*self.changes, "histories", "seed", "code"}  # not what a lesson did meanwhile
            back = _way_back(before, self._holder.work)
            self.changes = {name: old for name, old in back.items() if name in fields}

    def redo(self) -> None:
        self.undo()


class Undo(QObject):
    changed = Signal()

    def __init__(self, holder: Holder, parent: QObject) -> None:
        super().__init__(parent)
        self._holder = holder
        self._stack = QUndoStack(self, undoLimit=MOST_STEPS)
        self._actions: list[str] | None = None  # those of the step that is being taken
        self._dragging = False
        self._of_this_drag: _Step | None = None

    @property
    def can_undo(self) -> str:
        """The name of the action that would be undone, if any."""
        return self._stack.undoText()

    @property
    def can_redo(self) -> str:
        return self._stack.redoText()

    def undo(self) -> None:
        if not self.can_undo:
            raise InputError("There is nothing to undo.")
        with self._one_step():  # what follows from it, such as a lesson going on, is no new step
            self._stack.undo()
        self.changed.emit()

    def redo(self) -> None:
        if not self.can_redo:
            raise InputError("There is nothing to redo.")
        with self._one_step():
            self._stack.redo()
        self.changed.emit()

    def set_dragging(self, dragging: bool) -> None:
        """All the steps of one drag are undone together."""
        self._dragging, self._of_this_drag = dragging, None

    def forget(self) -> None:
        self._of_this_drag = None
        self._stack.clear()
        self.changed.emit()

    @contextmanager
    def step(self, action: str = "", sparing: Collection[str] = ()) -> Iterator[None]:
        """All that changes in the block is undone together, but for the fields to spare.

        It is called after the first named action in it. With none, there is nothing to undo.
        """
        if self._actions is not None:
            self._actions.append(action)
            yield
            return
        before, actions = self._holder.work, [action]
        try:
            with self._one_step(actions):
                yield
        finally:
            changes = _way_back(before, self._holder.work)
            changes = {name: old for name, old in changes.items() if name not in sparing}
            if changes and any(actions):
                self._push(next(filter(None, actions)), changes)

    @contextmanager
    def _one_step(self, actions: list[str] | None = None) -> Iterator[None]:
        self._actions = actions or []
        try:
            yield
        finally:
            self._actions = None

    def _push(self, action: str, changes: Changes) -> None:
        if (step := self._of_this_drag) and self.can_undo == action and not self.can_redo:
            step.changes = changes | step.changes
            return
        step = _Step(action, self._holder)
        self._of_this_drag = step if self._dragging else None
        self._stack.push(step)
        step.changes, heavy = changes, 0
        for index in reversed(range(self._stack.count())):
            step = cast(_Step, self._stack.command(index))
            heavy += step.holds_networks
            if heavy > MOST_WITH_NETWORKS:  # the stack cannot drop a step, so it is emptied
                step.setText("")
                step.changes = {}
        self.changed.emit()
