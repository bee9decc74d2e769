"""Judges the live network against the challenge on show, whenever it has finished or changed."""

from functools import partial

from mentalbm.lessons.goals import Try, judge
from mentalbm.lessons.notebook import Bookmark
from mentalbm.model.damage import Lesion

from ..workspace import Workspace


class ChallengeChecker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._judged: object = None
        self._passed_over: object = None

    def begin(self) -> None:
        """A challenge has been set up. That is no try, and must not replace the last one."""
        self._workspace.worker.cancel(self)
        self._judged, self._passed_over = None, self._set_up()

    def try_now(self) -> None:
        if self._workspace.codes.editing:
            self._workspace.codes.ready()  # or another code would be judged in its place
        self._judged = self._passed_over = None
        self._workspace.training.finish_at_once()

    def look(self) -> None:
        workspace = self._workspace
        now, training = workspace.notebook.current, workspace.training
        if now is None or not now.step.goal or self._set_up() == self._passed_over:
            return
        self._passed_over = None
        unready = training.running or training.measuring or training.outdated()
        painted = workspace.codes.editing
        standing_in = painted and painted.name != workspace.state.code
        if unready or standing_in or not training.history.finished:
            return
        entrant = training.history.network, self._lesion()
        if entrant != self._judged:
            self._judged = entrant
            record = partial(self._record, now, now.place)
            workspace.worker.compute(self, partial(judge, now.step.goal, *entrant), record)

    def _lesion(self) -> Lesion:
        return self._workspace.settling.live_lesion

    def _set_up(self) -> object:
        state = self._workspace.state
        return state.settings, state.seed, state.codes[state.code], self._lesion()

    def _record(self, bookmark: Bookmark, place: int, attempt: Try) -> None:
        bookmark.record(place, attempt)
        self._workspace.state.notebook_changed.emit()
        self._workspace.state.edited.emit()
