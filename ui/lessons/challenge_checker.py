"""Judges the live network against the challenge on show, whenever it has finished or changed."""

from mentalbm.lessons.goals import Try, judge

from ..workspace import Workspace
from ..workspace.computation import Computation


class ChallengeChecker:
    def __init__(self, workspace: Workspace) -> None:
        self._app = workspace
        self._challenge: object = None  # the one on show
        self._passed_over: object = None
        self._judging: Computation[Try] = Computation(workspace.worker)
        self._judging.arrived.connect(self._record)
        workspace.state.lesson_changed.connect(self.follow_lesson)
        workspace.state.opening.connect(self._start_over)
        self.follow_lesson()

    def follow_lesson(self) -> None:
        """A try at a challenge must not cost a code that was drawn for another task."""
        now = self._app.notebook.current
        challenge = (now.lesson.source, now.place) if now and now.step.goal else None
        if challenge != self._challenge:
            self._challenge = challenge
            self.pass_over()  # as when a file opens on it
            self._app.codes.protect(f"Challenge {challenge[1] + 1}" if challenge else "")

    def pass_over(self) -> None:
        """The present set-up is no try, and must not replace the last one."""
        self._judging.clear()
        self._passed_over = self._set_up()

    def try_now(self) -> None:
        if self._app.codes.editing:
            self._app.codes.ready()  # or another code would be judged in its place
        self._judging.clear()
        self._passed_over = None
        self._app.training.finish_at_once()

    def look(self) -> None:
        app, training = self._app, self._app.training
        now, painted = app.notebook.current, app.codes.editing
        if now is None or not now.step.goal or self._set_up() == self._passed_over:
            return
        self._passed_over = None
        unready = training.running or training.measuring or training.outdated()
        standing_in = painted and painted.name != app.state.code
        if training.history.finished and not (unready or standing_in):
            network, lesion = training.history.network, app.settling.live_lesion
            self._judging.derive(judge, now.step.goal, network, lesion)

    def _start_over(self) -> None:
        self._challenge = None
        self._judging.clear()
        self._app.codes.protect("")

    def _set_up(self) -> object:
        state = self._app.state
        return state.settings, state.seed, state.codes[state.code], self._app.settling.live_lesion

    def _record(self, attempt: Try) -> None:
        if now := self._app.notebook.current:
            now.record(now.place, attempt)
            self._app.state.notebook_changed.emit()
            self._app.state.edited.emit()
