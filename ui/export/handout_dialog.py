"""Asks for the name on the handout, and for the figures that go into it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from mentalbm.charts import Figure
from mentalbm.lessons.notebook import MAX_NAME

from ..widgets import dialogs
from ..widgets.controls import Button, TextField, label, named
from ..widgets.layouts import hbox, vbox
from ..workspace import Workspace
from .formats import ExportOptions
from .handout import save_handout
from .preview import ExportPreview
from .progress_dialog import run_with_progress


def _key(figure: Figure) -> str:
    return f"{figure.name}: {figure.title}"  # figures of one kind share a name


def _listed(figure: Figure, figures: list[Figure]) -> str:
    """Two views of one thing can share a title; the end of the name tells them apart."""
    shared = sum(other.title == figure.title for other in figures) > 1
    return f"{figure.title} ({figure.name.rpartition('-')[2]})" if shared else figure.title


def _picked(figures: list[Figure], keys: Sequence[str]) -> list[Figure]:
    """A title changes with its finding, so it counts only among figures of one name."""
    names, picked_names = [figure.name for figure in figures], {key.split(": ")[0] for key in keys}
    return [
        figure
        for figure in figures
        if _key(figure) in keys or (figure.name in picked_names and names.count(figure.name) == 1)
    ]


def write_handout(figures: list[Figure], path: Path, window: QWidget, workspace: Workspace) -> None:
    """With the sketched predictions, and those of the figures that the student has picked."""
    picked = _picked(figures, workspace.notebook.picked)
    steps = save_handout(workspace.compare.predictions.figures() + picked, path, workspace)
    run_with_progress("Making the handout…", steps, window, workspace.state)


class HandoutDialog(QDialog):
    def __init__(self, figures: list[Figure], window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Handout")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._figures, self._window, self._workspace = figures, window, workspace
        self.student = TextField("Name on the handout", 24)
        self.student.setMaxLength(MAX_NAME)
        self.student.setText(workspace.notebook.student)
        self.list = named(QListWidget(), "Figures for the handout")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        picked = _picked(figures, workspace.notebook.picked)
        for figure in figures:
            item = QListWidgetItem(_listed(figure, figures), self.list)
            item.setCheckState(
                Qt.CheckState.Checked if figure in picked else Qt.CheckState.Unchecked
            )
        preview = ExportPreview()
        self.list.currentRowChanged.connect(
            lambda row: preview.display(figures[row], ExportOptions())
        )
        self.list.itemChanged.connect(self.list.setCurrentItem)
        self.list.setCurrentRow(len(figures) - 1)
        save = Button("Save as PDF…", lambda: workspace.state.attempt(self._save), "primary")
        save.setDefault(True)
        self.setLayout(
            vbox(
                hbox(label("Name"), (self.student, 1)),
                label("It holds your answers, sketches and wins. Tick the figures to add."),
                hbox((self.list, 2), (preview, 3)),
                hbox(None, Button("Cancel", self.reject), save),
                margin=14,
            )
        )
        self.resize(860, 440)
        self.open()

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
