"""Asks for an animation's size and pace."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from ..widgets.controls import Button, Choice, label
from ..widgets.layouts import hbox, vbox
from .animation import SIZES, Animation, GifSize
from .choices import SavedChoices
from .preview import ExportPreview

_PACES = {"Slow": 2.0, "Usual": 1.0, "Fast": 0.5}  # times as long


class AnimationDialog(QDialog):
    def __init__(
        self, animation: Animation, window: QWidget, save: Callable[[Animation, GifSize], bool]
    ) -> None:
        """`save` says whether it went ahead."""
        super().__init__(window)
        self.setWindowTitle("Animated GIF")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._animation, self._save, self._choices = animation, save, SavedChoices(window)
        self.sizes = Choice("Size", self._update, {name: s.title for name, s in SIZES.items()})
        self.pace = Choice("Pace", self._update, _PACES.keys())
        kept = {key: str(value) for key, value in self._choices.read("film").items()}
        self.sizes.display(kept["size"] if kept.get("size") in SIZES else "usual")
        self.pace.display(kept["pace"] if kept.get("pace") in _PACES else "Usual")
        self._length, preview = label(role="muted"), ExportPreview()
        preview.display(animation.pictures[-1](), SIZES["usual"].options)
        save_button = Button("Save…", self._go, "primary")
        save_button.setDefault(True)
        choices = hbox(label("Size"), self.sizes, label("Pace"), self.pace, self._length, None)
        buttons = hbox(None, Button("Cancel", self.reject), save_button)
        self.setLayout(vbox((preview, 1), choices, buttons, margin=14))
        self.resize(720, 500)
        self._update()
        save_button.setFocus()

    @property
    def _paced(self) -> Animation:
        milliseconds = round(self._animation.milliseconds * _PACES[self.pace.value])
        return replace(self._animation, milliseconds=milliseconds)

    def _update(self, *_: object) -> None:
        self._length.setText(f"{sum(self._paced.durations) / 1000:.0f} seconds")

    def _go(self) -> None:
        if self._save(self._paced, SIZES[self.sizes.value]):
            self._choices.write("film", {"size": self.sizes.value, "pace": self.pace.value})
            self.accept()
