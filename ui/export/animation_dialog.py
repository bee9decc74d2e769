"""Asks for an animation's size and pace, and saves it."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from mentalbm.files import check_writable

from ..widgets import dialogs
from ..widgets.controls import Choice
from ..workspace import Workspace
from .animation import SIZES, Animation, save_animation
from .choices import keep, recall
from .preview import PreviewDialog
from .progress_dialog import run_with_progress

_PACES = {"Slow": 2.0, "Usual": 1.0, "Fast": 0.5}  # times as long


class AnimationDialog(PreviewDialog):
    def __init__(
        self, name: str, animation: Animation, window: QWidget, workspace: Workspace
    ) -> None:
        super().__init__("Animated GIF", window)
        self._name, self._animation, self._workspace = name, animation, workspace
        self.sizes = Choice("Size", self._update, {key: s.title for key, s in SIZES.items()})
        self.pace = Choice("Pace", self._update, _PACES.keys())
        size, pace = (str(recall(window, "film").get(key)) for key in ("size", "pace"))
        self.sizes.display(size if size in SIZES else "usual")
        self.pace.display(pace if pace in _PACES else "Usual")
        self.form.addRow("Size", self.sizes)
        self.form.addRow("Pace", self.pace)
        self.preview.display(animation.pictures[-1](), SIZES["usual"].options)
        self._update()

    def _update(self, *_: object) -> None:
        milliseconds = round(self._animation.milliseconds * _PACES[self.pace.value])
        self._paced = replace(self._animation, milliseconds=milliseconds)
        self.advice.setText(f"It lasts {sum(self._paced.durations) / 1000:.0f} seconds.")

    def save(self) -> None:
        if path := dialogs.ask_where_to_save(self, f"{self._name}.gif", "Animated GIF"):
            check_writable(path)
            keep(self._window, "film", {"size": self.sizes.value, "pace": self.pace.value})
            self.accept()
            steps = save_animation(self._paced, path, self._workspace, SIZES[self.sizes.value])
            run_with_progress("Making the animation…", steps, self._window, self._workspace.state)
