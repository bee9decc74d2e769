"""Asks for the name on the handout, and for the figures that go into it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from mentalbm.charts import Figure
from mentalbm.lessons.notebook import MAX_NAME

from ..widgets import dialogs
from ..widgets.controls import TextField, named
from ..workspace import Workspace
from .handout import FIGURE, save_handout
from .preview import PreviewDialog
from .progress_dialog import run_with_progress

_TICKED = Qt.CheckState.Checked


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


class HandoutDialog(PreviewDialog):
    def __init__(self, figures: list[Figure], window: QWidget, workspace: Workspace) -> None:
        super().__init__("Handout", window)
        self._figures, self._workspace = figures, workspace
        self.student = TextField("Name on the handout", 36)
        self.student.setMaxLength(MAX_NAME)
        self.student.setText(workspace.notebook.student)
        self.list = named(QListWidget(), "Figures for the handout")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        picked = _picked(figures, workspace.notebook.picked)
        for figure in figures:
            item = QListWidgetItem(_listed(figure, figures), self.list)
            item.setCheckState(_TICKED if figure in picked else Qt.CheckState.Unchecked)
        self.list.currentRowChanged.connect(lambda row: self.preview.display(figures[row], FIGURE))
        self.list.itemChanged.connect(self.list.setCurrentItem)
        self.list.setCurrentRow(len(figures) - 1)
        self.form.addRow("Name", self.student)
        self.form.addRow(self.list)
        self.advice.setText("It holds your answers, sketches and wins. Tick the figures to add.")
        self.save_button.present("Save as PDF…")

    def save(self) -> None:
        workspace, notebook, items = self._workspace, self._workspace.notebook, self.list.item
        picked = [f for row, f in enumerate(self._figures) if items(row).checkState() == _TICKED]
        notebook.sign(self.student.text())
        notebook.picked = list(map(_key, picked))
        workspace.state.notebook_changed.emit()
        workspace.state.edited.emit()
        if path := dialogs.ask_where_to_save(self, "handout.pdf", "PDF"):
            self.accept()
            steps = save_handout(workspace.compare.predictions.figures() + picked, path, workspace)
            run_with_progress("Making the handout…", steps, self._window, workspace.state)
