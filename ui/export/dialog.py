"""The dialog that asks how to export one figure, with a preview."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from mentalbm.charts import Figure, alone, panels_of
from mentalbm.errors import InputError

from ..figures.repeat import file_name
from ..style.theme import THEMES
from ..widgets import dialogs
from ..widgets.controls import Button, Choice, NumberBox, Tabs, TextField, check_box, label
from ..widgets.layouts import hbox, holding, scrolling, vbox
from ..workspace.state import State
from .choices import READY, SavedChoices
from .formats import (
    LARGEST,
    SMALLEST,
    TEXT_SIZES,
    ExportOptions,
    image,
    label_points,
    save_figure,
    usual_title,
)
from .preview import ExportPreview
from .ranges import main_axis, with_range

FORMAT_TITLES = {
    "png": "PNG picture",
    "svg": "SVG drawing",
    "pdf": "PDF drawing",
    "csv": "CSV of the numbers",
    "xlsx": "Excel sheet of the numbers",
}
_GROUNDS = {"light": "White", "dark": "Dark", "projector": "White, heavy lines"}
_SIDES = {"x": "Across", "y": "Up"}
_WHOLE = -1  # in place of a panel's index
_LEAST_POINTS = 5.5


def copy_figure(figure: Figure, options: ExportOptions, state: State) -> None:
    QGuiApplication.clipboard().setImage(image(figure, options))
    state.tell("Copied. Paste it into your slides.")


def _print_advice(figure: Figure, options: ExportOptions) -> str:
    if not options.dpi or (points := label_points(figure, options)) >= _LEAST_POINTS:
        return ""
    return (
        f"Its labels will print at {points:.1f} pt. For larger ones, choose one panel, or Handout."
    )


class ExportDialog(QDialog):
    def __init__(self, figure: Figure, ending: str, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._whole, self._state, self._choices = figure, state, SavedChoices(parent)
        self.format = Choice("Format", self._update, FORMAT_TITLES)
        usual = str(self._choices.read("format").get("ending"))
        self.format.display(ending or (usual if usual in FORMAT_TITLES else "png"))
        panels = {i: p.title or f"Panel {i + 1}" for i, p in enumerate(panels_of(figure.content))}
        self.panel = Choice("Panel", self._choose_panel, {_WHOLE: "All panels", **panels})
        self.panel.fit_characters(10)
        self._make_controls()
        self.preview = ExportPreview()
        self.problem = label(role="error", wrap=True)
        for box in (self.wide, self.high, self.text):
            box.refused.connect(self.problem.setText)
        self.advice = label(wrap=True)
        self.save_button = Button("Save…", self._save, "primary")
        self.save_button.setDefault(True)
        self._copy_button = Button("Copy", self._copy)

        self._rows = self._form()
        self._looks = holding(self._rows)
        side = scrolling(vbox(self._looks, None), "Choices")
        what = hbox(self.format, (self.panel, 1))
        buttons = hbox(
            (self.problem, 1), self._copy_button, Button("Cancel", self.reject), self.save_button
        )
        middle = hbox((vbox(what, (self.preview, 1), self.advice), 1), side, gap=14)
        self.setLayout(vbox((middle, 1), buttons, margin=14))
        side.setMinimumWidth(self._looks.sizeHint().width() + 24)  # now that it has its style
        self.panel.setVisible(len(panels) > 1)
        self.resize(parent.size() * 0.86)
        self._show_options(self._choices.options)
        self._choose_panel()
        self.save_button.setFocus()

    def _make_controls(self) -> None:
        update = self._update
        self.ready = Tabs(self, {name: name for name in READY}, self._choose_ready, role="")
        self.title = TextField("Title", 28, "Leave it empty for no title")
        self.wide = NumberBox("Width in pixels", SMALLEST, LARGEST, update)
        self.high = NumberBox("Height in pixels", SMALLEST, LARGEST, update)
        self.text = NumberBox("Text size", *TEXT_SIZES, update, "Crowded panels keep smaller text")
        self.text.setSuffix("%")
        self.text.setSingleStep(10)
        self.ends = {
            side: (TextField(f"{name}, from", 5), TextField(f"{name}, to", 5))
            for side, name in _SIDES.items()
        }
        self._fields = [self.title, *self.ends["x"], *self.ends["y"]]
        for field in self._fields:
            field.textEdited.connect(update)
        for field in self._fields[1:]:
            field.setPlaceholderText("auto")
        self.ground = Choice("Background", update, _GROUNDS)
        self.grey = check_box("Greyscale", update)
        self.transparent = check_box("Transparent", update)
        self.caption = check_box("Caption with the settings", update)

    def _form(self) -> QFormLayout:
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(hbox(*self.ready.buttons()))
        form.addRow("Title", self.title)
        form.addRow("Text size", hbox(self.text, None))
        form.addRow("Pixels", hbox(self.wide, label("×"), self.high, None))
        self._axis_rows: dict[str, int] = {}
        for side, (low, high) in self.ends.items():
            self._axis_rows[side] = form.rowCount()
            form.addRow(f"{side} axis", hbox(low, label("to"), high, None))
        form.addRow("Background", self.ground)
        form.addRow(hbox(self.grey, self.transparent, None))
        form.addRow(self.caption)
        return form

    @property
    def options(self) -> ExportOptions:
        return ExportOptions(
            round(self.wide.value()),
            round(self.high.value()),
            THEMES[self.ground.value],
            self.caption.isChecked(),
            round(self.text.value()),
            self.grey.isChecked(),
            self.transparent.isChecked(),
            self._dpi,
            self.title.text().strip(),
        )

    @property
    def figure(self) -> Figure:
        """With the chosen panel and ranges, or a refusal of a range."""
        figure = self._part
        for side, (low, high) in self.ends.items():
            figure = with_range(figure, side, low.text(), high.text())
        return figure

    def _show_options(self, options: ExportOptions) -> None:
        self._dpi = options.dpi
        self.wide.display(options.width)
        self.high.display(options.height)
        self.text.display(options.text)
        self.ground.display(options.theme.name)
        self.grey.display(options.grey)
        self.transparent.display(options.transparent)
        self.caption.display(options.caption)

    def _choose_ready(self, name: str) -> None:
        self._show_options(READY[name])
        self._update()

    def _choose_panel(self, index: int = _WHOLE) -> None:
        self._part = part = self._whole if index == _WHOLE else alone(self._whole, index)
        # With the caption, so that a title typed for one run never heads another.
        self._key = f"{part.name} {usual_title(part)} {part.caption}"
        texts = self._choices.texts(self._key) or [usual_title(part)]
        for field, text in zip(self._fields, texts + [""] * len(self._fields), strict=False):
            field.setText(text)
        self.title.setCursorPosition(0)
        for side, row in self._axis_rows.items():
            self._rows.setRowVisible(row, main_axis(part, side) is not None)
        self._update()

    def _update(self, *_: object) -> None:
        options, picture = self.options, self.format.value not in ("csv", "xlsx")
        plain = replace(options, title=None)
        self.ready.display(next((name for name, ready in READY.items() if ready == plain), None))
        self._looks.setEnabled(picture)
        self._copy_button.setEnabled(picture)
        try:
            self.preview.display(self.figure, options)
            self.problem.setText("")
            self.advice.setText(_print_advice(self.figure, options) if picture else "")
        except InputError as error:
            self.problem.setText(str(error))

    def _copy(self) -> None:
        self._update()
        if not self.problem.text():
            copy_figure(self.figure, self.options, self._state)
            self.accept()

    def _save(self) -> None:
        self._update()
        ending = self.format.value
        name, kind = f"{file_name(self._part.name)}.{ending}", FORMAT_TITLES[ending]
        others = [f".{other}" for other in FORMAT_TITLES]
        if not self.problem.text() and (
            path := dialogs.ask_where_to_save(self, name, kind, others)
        ):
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
        self._choices.keep_options(self.options)
        self._choices.keep_texts(self._key, [field.text() for field in self._fields])
        self._choices.write("format", {"ending": self.format.value})
        super().accept()


def open_export(figure: Figure, parent: QWidget, state: State, ending: str = "") -> None:
    """With no ending, in the format that was last used."""
    ExportDialog(figure, ending, parent.window(), state).open()
