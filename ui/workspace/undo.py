"""Undo and Redo. A step holds only the entries of the work that its action changed.

So undoing a change of settings keeps a study that was run since.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from mentalbm.errors import InputError

from .work import OpenWork

MOST_STEPS = 100
MOST_WITH_NETWORKS = 10  # of those steps; a trained network with its checkpoints takes megabytes

# New values by field of OpenWork. For a mapping, only the entries to change; None removes one.
Changes = dict[str, Any]


class _Step(NamedTuple):
    action: str
    changes: Changes  # which lead to the other side of the action

    @property
    def holds_networks(self) -> bool:
        return any(any(self.changes.get(name, {}).values()) for name in ("histories", "studies"))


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


class Undo:
    """Two lists, since Qt's undo stack cannot drop its oldest steps to save memory."""

    def __init__(self, work: Callable[[], OpenWork], adopt: Callable[[OpenWork], None]) -> None:
        self._work, self._adopt = work, adopt
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._actions: list[str] = []  # those of the step that is being taken, if one is
        self._dragging = self._drag_has_a_step = False

    @property
    def can_undo(self) -> str:
        """The name of the action that would be undone, if any."""
        return self._done[-1].action if self._done else ""

    @property
    def can_redo(self) -> str:
        return self._undone[-1].action if self._undone else ""

    def undo(self) -> str:
        """Returns the name of the action."""
        return self._move(self._done, self._undone, "undo")

    def redo(self) -> str:
        return self._move(self._undone, self._done, "redo")

    def set_dragging(self, dragging: bool) -> None:
        """All the steps of one drag are undone together."""
        self._dragging, self._drag_has_a_step = dragging, False

    def forget(self) -> None:
        self._done, self._undone = [], []

    @contextmanager
    def step(self, action: str = "", sparing: Collection[str] = ()) -> Iterator[None]:
        """All that changes in the block is undone together, but for the fields to spare.

        It is called after the first named action in it. With none, there is nothing to undo.
        """
        before, outermost = self._work(), not self._actions
        self._actions.append(action)
        try:
            yield
        finally:
            if outermost:
                action, self._actions = next(filter(None, self._actions), ""), []
                back = _way_back(before, self._work())
                self._push(action, {name: old for name, old in back.items() if name not in sparing})

    def _push(self, action: str, changes: Changes) -> None:
        if not (action and changes):
            return
        if self._drag_has_a_step and self.can_undo == action:
            changes |= self._done.pop().changes
        self._done = [*self._done, _Step(action, changes)][-MOST_STEPS:]
        self._undone, self._drag_has_a_step = [], self._dragging
        while sum(step.holds_networks for step in self._done) > MOST_WITH_NETWORKS:
            del self._done[0]

    def _move(self, source: list[_Step], target: list[_Step], verb: str) -> str:
        if not source:
            raise InputError(f"There is nothing to {verb}.")
        (action, changes), before = source.pop(), self._work()
        with self.step(sparing=vars(before)):  # what follows from it is no new step
            self._adopt(_applied(before, changes))
        fields = {*changes, "histories", "seed", "code"}  # not what a lesson did meanwhile
        back = _way_back(before, self._work())
        target.append(_Step(action, {name: old for name, old in back.items() if name in fields}))
        return action
