"""The dialog that asks how to export one figure."""

from dataclasses import asdict, replace
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from mentalbm.charts import Figure, alone, panels_of
from mentalbm.errors import InputError

from ..figures.repeat import file_name
from ..widgets import dialogs
from ..widgets.controls import Button, CheckBox, Choice, NumberBox, Tabs, TextField, label
from ..widgets.layouts import hbox
from ..workspace.state import State
from .choices import READY, keep, last_options, recall
from .formats import SIDES, TEXT_SIZES, ExportOptions, image, label_points, save_figure, usual_title
from .preview import PreviewDialog
from .ranges import main_axis, with_range

FORMAT_TITLES = {
    "png": "PNG picture",
    "svg": "SVG drawing",
    "pdf": "PDF drawing",
    "csv": "CSV of the numbers",
    "xlsx": "Excel sheet of the numbers",
}
_GROUNDS = {"light": "White", "dark": "Dark", "projector": "White, heavy lines"}
_WHOLE = -1  # in place of a panel's index
_LEAST_POINTS = 5.5
_MOST_FIGURES = 30  # whose titles and ranges are kept


def copy_figure(figure: Figure, options: ExportOptions, state: State) -> None:
    QGuiApplication.clipboard().setImage(image(figure, options))
    state.tell("Copied. Paste it into your slides.")


class ExportDialog(PreviewDialog):
    def __init__(self, figure: Figure, parent: QWidget, state: State, ending: str = "") -> None:
        """With no ending, in the format that was last used."""
        super().__init__("Export figure", parent.window())
        self._whole, self._state, update, form = figure, state, self._update, self.form
        self.format = Choice("Format", update, FORMAT_TITLES)
        usual = str(recall(parent, "format").get("ending"))
        self.format.display(ending or (usual if usual in FORMAT_TITLES else "png"))
        panels = {i: p.title or f"Panel {i + 1}" for i, p in enumerate(panels_of(figure.content))}
        self.panel = Choice("Panel", self._choose_panel, {_WHOLE: "All panels", **panels})
        self.panel.fit_characters(10)
        self.ready = Tabs({options: name for name, options in READY.items()}, self._show, "")
        self.title = TextField("Title", 28, "Leave it empty for no title")
        self.ends = {
            side: [TextField(f"{side} {end}", 5) for end in ("from", "to")] for side in "xy"
        }
        self._fields = [self.title, *self.ends["x"], *self.ends["y"]]
        for field in self._fields:
            field.textEdited.connect(update)
            field.setPlaceholderText("no title" if field is self.title else "auto")
        self._numbers = numbers = {
            "width": NumberBox("Width in pixels", *SIDES, update),
            "height": NumberBox("Height in pixels", *SIDES, update),
            "text": NumberBox("Text size", *TEXT_SIZES, update, "Crowded panels keep smaller text"),
        }
        for box in numbers.values():
            box.setSingleStep(10)
            box.refused.connect(self.problem.setText)
        self.ground = Choice("Background", update, _GROUNDS)
        self.switches = {
            "grey": CheckBox("Greyscale", update),
            "transparent": CheckBox("Transparent", update),
            "caption": CheckBox("Caption with the settings", update),
        }
        self._copy_button = Button("Copy", self._copy)

        form.addRow("Format", self.format)
        form.addRow("Panel", self.panel)
        form.setRowVisible(self.panel, len(panels) > 1)
        form.addRow(hbox(*self.ready.buttons()))
        form.addRow("Title", self.title)
        form.addRow("Text size", hbox(numbers["text"], label("%"), None))
        form.addRow("Pixels", hbox(numbers["width"], label("×"), numbers["height"], None))
        self._ranges = {side: hbox(a, label("to"), b, None) for side, (a, b) in self.ends.items()}
        for side, fields in self._ranges.items():
            form.addRow(f"{side} axis", fields)
        form.addRow("Background", self.ground)
        for switch in self.switches.values():
            form.addRow(switch)
        self.buttons.insertWidget(1, self._copy_button)
        self._part = figure
        self._show(last_options(parent))
        self._choose_panel(_WHOLE)

    @property
    def options(self) -> ExportOptions:
        numbers = {name: round(box.value()) for name, box in self._numbers.items()}
        switches = {name: box.isChecked() for name, box in self.switches.items()}
        chosen: dict[str, Any] = numbers | switches
        title = self.title.text().strip()
        return ExportOptions(**chosen, theme=self.ground.value, dpi=self._dpi, title=title)

    @property
    def figure(self) -> Figure:
        """With the chosen panel and ranges, or a refusal of a range."""
        figure = self._part
        for side, (low, high) in self.ends.items():
            figure = with_range(figure, side, low.text(), high.text())
        return figure

    def _show(self, options: ExportOptions) -> None:
        self._dpi = options.dpi
        self.ground.display(options.theme)
        for controls in (self._numbers, self.switches):
            for name, control in controls.items():
                control.display(getattr(options, name))
        self._update()

    def _choose_panel(self, index: int) -> None:
        self._part = part = self._whole if index == _WHOLE else alone(self._whole, index)
        # With the caption, so that a title typed for one run never heads another.
        self._key = f"{part.name} {usual_title(part)} {part.caption}"
        kept = recall(self._window, "figures").get(self._key)
        texts = kept if isinstance(kept, list) else [usual_title(part)]
        for field, text in zip(self._fields, chain(texts, repeat("")), strict=False):
            field.setText(str(text))
        self.title.setCursorPosition(0)
        self._update()

    def _update(self, *_: object) -> None:
        options, picture = self.options, self.format.value not in ("csv", "xlsx")
        self.ready.display(replace(options, title=None))
        self._copy_button.setEnabled(picture)
        for row in range(2, self.form.rowCount()):  # all but the format and the panel
            self.form.setRowVisible(row, picture)
        for side, fields in self._ranges.items():
            self.form.setRowVisible(fields, picture and main_axis(self._part, side) is not None)
        try:
            figure = self.figure
        except InputError as error:
            self.problem.setText(str(error))
            return
        self.preview.display(figure, options)
        self.problem.clear()
        self.advice.clear()
        if picture and options.dpi and (points := label_points(figure, options)) < _LEAST_POINTS:
            remedy = "For larger ones, choose one panel, or Handout."
            self.advice.setText(f"Its labels will print at {points:.1f} pt. {remedy}")

    def _copy(self) -> None:
        self._update()
        if not self.problem.text():
            copy_figure(self.figure, self.options, self._state)
            self.accept()

    def save(self) -> None:
        self._update()
        if self.problem.text():
            return
        name = f"{file_name(self._part.name)}.{self.format.value}"
        others = [f".{ending}" for ending in FORMAT_TITLES]
        if path := dialogs.ask_where_to_save(self, name, self.format.currentText(), others):
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        """After a failure the dialog stays, so that another place can be chosen."""
        try:
            save_figure(self.figure, path, self.options)
        except InputError as error:
            self.problem.setText(f"{error} Choose another place.")
            return
        self._state.tell(f"Saved {path}")
        self.accept()

    def accept(self) -> None:
        """A title and ranges are kept for this figure alone."""
        typed = list(recall(self._window, "figures").items())[1 - _MOST_FIGURES :]
        typed.append((self._key, [field.text() for field in self._fields]))
        keep(self._window, "figures", dict(typed))
        keep(self._window, "sheet", asdict(replace(self.options, title=None)))
        keep(self._window, "format", {"ending": self.format.value})
        super().accept()


def open_export(figure: Figure, parent: QWidget, state: State, ending: str = "") -> None:
    ExportDialog(figure, parent, state, ending).open()
