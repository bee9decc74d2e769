"""One figure's export: its menu, and the dialog that asks how, with a preview."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QMenu, QWidget

from mentalbm.errors import InputError

from ..figures.spec import Figure
from ..style.theme import THEMES
from ..widgets import dialogs
from ..widgets.controls import (
    Button,
    Choice,
    check_box,
    label,
    menu_item,
    named,
    show_number,
    spin_box,
)
from ..widgets.layouts import across, down
from ..workspace.state import State
from .formats import LARGEST, SMALLEST, Sheet, image, save_figure

FORMAT_TITLES = {
    "png": "PNG picture",
    "svg": "SVG drawing",
    "pdf": "PDF drawing",
    "csv": "CSV of the plotted numbers",
}
_SIZES = {
    (1920, 1080): "Wide slide",
    (1600, 1200): "4:3 slide",
    (1200, 1200): "Square",
    (1920, 720): "Strip",
    (3840, 2160): "Wide slide, 4K",
}
_GROUNDS = {"light": "White", "dark": "Dark", "projector": "White, heavy lines"}
_PREVIEW = (560, 360)


def copy_figure(figure: Figure, sheet: Sheet, state: State) -> None:
    QGuiApplication.clipboard().setImage(image(figure, sheet))
    state.tell("Copied. Paste it into your slides.")


class ExportDialog(QDialog):
    def __init__(self, figure: Figure, ending: str, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._figure, self._state = figure, state
        self.format = Choice("Format", self._update, FORMAT_TITLES)
        self.format.display(ending)
        self.sizes = Choice("Size", self._choose_size, _SIZES)
        self.wide = spin_box("Width in pixels", SMALLEST, LARGEST, self._update)
        self.high = spin_box("Height in pixels", SMALLEST, LARGEST, self._update)
        self.ground = Choice("Background", self._update, _GROUNDS)
        self.caption = check_box("Caption with settings and seeds", self._update)
        self.caption.setChecked(True)
        self.preview = named(label(), "Preview")
        self.preview.setFixedSize(*_PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.problem = label(role="error", wrap=True)
        self.save_button = Button("Save…", self._save, "primary")
        self.save_button.setDefault(True)

        form = QFormLayout()
        form.addRow("Format", self.format)
        form.addRow("Size", self.sizes)
        form.addRow("Pixels", across(self.wide, label("×"), self.high, None))
        form.addRow("Background", self.ground)
        form.addRow(self.caption)
        buttons = across(
            Button("Copy", self._copy), None, Button("Cancel", self.reject), self.save_button
        )
        self.setLayout(
            across(self.preview, down(form, self.problem, None, buttons), margin=14, gap=14)
        )
        self._choose_size(next(iter(_SIZES)))
        self.save_button.setFocus()

    @property
    def sheet(self) -> Sheet:
        theme = THEMES[self.ground.value]
        return Sheet(self.wide.value(), self.high.value(), theme, self.caption.isChecked())

    def _choose_size(self, size: tuple[int, int]) -> None:
        show_number(self.wide, size[0])
        show_number(self.high, size[1])
        self._update()

    def _update(self, *_: object) -> None:
        sheet = self.sheet
        self.sizes.display((sheet.width, sheet.height))
        for each in (self.sizes, self.wide, self.high, self.ground, self.caption):
            each.setEnabled(self.format.value != "csv")
        # Every size of one shape has the same layout, so a small picture shows it truly.
        ratio = self.devicePixelRatio()
        shrink = max(
            1100 * ratio / max(sheet.width, sheet.height), SMALLEST / min(sheet.width, sheet.height)
        )
        width, height = (
            min(max(round(side * shrink), SMALLEST), LARGEST)
            for side in (sheet.width, sheet.height)
        )
        picture = QPixmap.fromImage(
            image(self._figure, Sheet(width, height, sheet.theme, sheet.caption))
        )
        picture = picture.scaled(
            self.preview.size() * ratio,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)

    def _copy(self) -> None:
        copy_figure(self._figure, self.sheet, self._state)
        self.accept()

    def _save(self) -> None:
        ending = self.format.value
        if path := dialogs.ask_where_to_save(
            self, f"{self._figure.name}.{ending}", FORMAT_TITLES[ending]
        ):
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        """After a failure the dialog stays, so that another place can be chosen."""
        try:
            save_figure(self._figure, path, self.sheet)
        except InputError as error:
            self.problem.setText(f"{error} Choose another place.")
            return
        self._state.tell(f"Saved {path}")
        self.accept()


def open_export(figure: Figure, parent: QWidget, state: State, ending: str = "png") -> None:
    ExportDialog(figure, ending, parent.window(), state).open()


def fill_export_menu(menu: QMenu, figure: Figure, parent: QWidget, state: State) -> None:
    menu_item(menu, "Copy as a picture", lambda: copy_figure(figure, Sheet(), state))
    menu.addSeparator()
    for ending, title in FORMAT_TITLES.items():
        menu_item(menu, f"Save {title}…", partial(open_export, figure, parent, state, ending))
