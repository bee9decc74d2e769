"""Asks for the name on the handout, and for the figures that go into it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from mentalbm.charts import Figure
from mentalbm.lessons.notebook import MAX_NAME

from ..widgets import dialogs
from ..widgets.controls import Button, Field, label, named
from ..widgets.layouts import hbox, vbox
from ..workspace import Workspace
from .formats import Sheet, image
from .handout import save_handout
from .progress_dialog import ProgressDialog

_PREVIEW = Sheet(480, 270)


def _key(figure: Figure) -> str:
    return f"{figure.name}: {figure.title}"  # figures of one kind share a name


def _listed(figure: Figure, figures: list[Figure]) -> str:
    """Two views of one thing can share a title; the end of the name tells them apart."""
    shared = sum(each.title == figure.title for each in figures) > 1
    return figure.title + f" ({figure.name.rpartition('-')[2]})" * shared


def write_handout(figures: list[Figure], path: Path, window: QWidget, workspace: Workspace) -> None:
    """With the sketched predictions, and those of the figures that the student has picked."""
    picked = [figure for figure in figures if _key(figure) in workspace.notebook.picked]
    steps = save_handout(workspace.studies.predictions.figures() + picked, path, workspace)
    ProgressDialog("Making the handout…", steps, window, workspace.state)


class HandoutDialog(QDialog):
    def __init__(self, figures: list[Figure], window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Handout")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._figures, self._window, self._workspace = figures, window, workspace
        self.student = Field("Name on the handout", 24)
        self.student.setMaxLength(MAX_NAME)
        self.student.setText(workspace.notebook.student)
        self.list = named(QListWidget(), "Figures for the handout")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for figure in figures:
            item = QListWidgetItem(_listed(figure, figures), self.list)
            picked = _key(figure) in workspace.notebook.picked
            item.setCheckState(Qt.CheckState.Checked if picked else Qt.CheckState.Unchecked)
        self._preview = label()
        self._preview.setFixedSize(_PREVIEW.width, _PREVIEW.height)
        self.list.currentRowChanged.connect(self._show_figure)
        self.list.itemChanged.connect(self.list.setCurrentItem)
        self.list.setCurrentRow(len(figures) - 1)
        save = Button("Save as PDF…", lambda: workspace.state.attempt(self._save), "primary")
        save.setDefault(True)
        self.setLayout(
            vbox(
                hbox(label("Name"), (self.student, 1)),
                label("It holds your answers, sketches and wins. Tick the figures to add."),
                hbox((self.list, 1), self._preview),
                hbox(None, Button("Cancel", self.reject), save),
                margin=14,
            )
        )
        self.resize(860, 440)
        self.open()

    def _show_figure(self, row: int) -> None:
        if row >= 0:
            ratio = self.devicePixelRatio()
            sheet = Sheet(round(_PREVIEW.width * ratio), round(_PREVIEW.height * ratio))
            picture = QPixmap.fromImage(image(self._figures[row], sheet))
            picture.setDevicePixelRatio(ratio)
            self._preview.setPixmap(picture)

    def _save(self) -> None:
        notebook = self._workspace.notebook
        notebook.sign(self.student.text())
        notebook.picked = [
            _key(figure)
            for row, figure in enumerate(self._figures)
            if self.list.item(row).checkState() == Qt.CheckState.Checked
        ]
        self._workspace.state.notebook_changed.emit()
        self._workspace.state.edited.emit()
        if path := dialogs.ask_where_to_save(self, "handout.pdf", "PDF"):
            self.accept()
            write_handout(self._figures, path, self._window, self._workspace)
