"""A PDF handout: the student's answers, the figures, the verdicts, the settings and the credits."""

import json
from datetime import date
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF
from PySide6.QtGui import QColor, QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextLayout

from mentalbm.analysis.verdicts import CAVEATS
from mentalbm.files import write_atomically
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.settings import show

from ..figures.spec import Figure
from ..style.theme import LIGHT
from ..workspace import Workspace
from .collection import Collection
from .formats import SOFTWARE, Sheet, paint

_FIGURE = Sheet(1120, 630)  # at this resolution it is as wide as the text, with no scaling
_DPI = 160
_MARGINS_MM = QMarginsF(16, 14, 16, 14)
_BODY = 21  # pixels: about 9.5 points
_PAPER = (
    "The model follows Stoianov, Zorzi, Becker and Umiltà (2002), Associative Arithmetic with "
    "Boltzmann Machines: The Role of Number Representations. The learning rule, recall by settling "
    "and the three claims are the paper's. The codes' formulas and all settings are MentalBM's."
)


class _Pages:
    """Writes down the page, and turns it when it is full. All text is plain text."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter, self._y = writer, painter, 0.0

    def need(self, height: float) -> None:
        if self._y + height > self._writer.height():
            self._writer.newPage()
            self._y = 0

    def text(self, text: str, size: float = 1, bold: bool = False, role: str = "text") -> None:
        font = QFont()
        font.setPixelSize(round(size * _BODY))
        font.setBold(bold)
        for paragraph in text.splitlines():
            layout = QTextLayout(paragraph, font, self._writer)
            layout.beginLayout()
            while (line := layout.createLine()).isValid():
                line.setLineWidth(_FIGURE.width)
            layout.endLayout()
            for line in map(layout.lineAt, range(layout.lineCount())):
                self.need(line.height())
                self._painter.setPen(QColor(LIGHT[role]))
                line.draw(self._painter, QPointF(0, self._y))
                self._y += 1.1 * line.height()
        self._y += 0.4 * _BODY

    def heading(self, text: str, room: float = 5 * _BODY) -> None:
        self._y += _BODY
        self.need(room + 3 * _BODY)
        self.text(text, 1.35, bold=True, role="accent")

    def figure(self, figure: Figure) -> None:
        self.need(_FIGURE.height + 4 * _BODY)
        self._painter.save()
        self._painter.translate(0, self._y)
        paint(self._painter, figure, _FIGURE)
        self._painter.restore()
        self._y += _FIGURE.height
        self.text(figure.description, 0.85, role="muted")
        self._y += _BODY


def _write_answers(pages: _Pages, workspace: Workspace) -> None:
    for bookmark in workspace.notebook.begun:
        pages.heading(f"Lesson: {bookmark.lesson.title}")
        for place, step in enumerate(bookmark.lesson.steps):
            if step.question:
                answer = bookmark.answers.get(place, "").strip()
                pages.need(5 * _BODY)
                pages.text(f"{place + 1}. {step.question}", bold=True)
                pages.text(answer or "(no answer)", role="text" if answer else "muted")


def _write_verdicts(pages: _Pages, collection: Collection) -> None:
    if comparison := collection.comparison:
        plan = comparison.study.plan
        pages.heading(f"The paper's claims ({plan.describe()})")
        for verdict in comparison.verdicts:
            pages.text(f"{verdict.claim}: {verdict.result}.", bold=True)
            pages.text(verdict.reason)
        pages.text(CAVEATS.get(plan.settings.preset, ""), role="muted")


def save_handout(collection: Collection, path: Path, workspace: Workspace) -> Steps[None]:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(_DPI)
    writer.setPageSize(QPageSize.PageSizeId.A4)
    writer.setPageMargins(_MARGINS_MM, QPageLayout.Unit.Millimeter)
    writer.setTitle("MentalBM handout")
    settings = workspace.state.settings.record()
    writer.setCreator(json.dumps({"software": SOFTWARE, **settings}))
    with QPainter(writer) as painter:
        pages = _Pages(writer, painter)
        pages.text("How might the brain do arithmetic?", 2, bold=True)
        pages.text(
            " · ".join(filter(None, [workspace.notebook.student, str(date.today()), SOFTWARE]))
        )
        _write_answers(pages, workspace)
        _write_verdicts(pages, collection)
        pages.heading("Figures", _FIGURE.height + 4 * _BODY)
        for number, figure in enumerate(collection.figures):
            pages.figure(figure)
            yield Progress(number / len(collection.figures))
        pages.heading("Settings")
        pages.text(", ".join(f"{name}={show(value)}" for name, value in settings.items()))
        pages.text("A figure's own caption says where its settings differ.", role="muted")
        pages.heading("Credits")
        credits = (text for each in collection.figures for text in (each.caveat, each.credit))
        for credit in dict.fromkeys(filter(None, [_PAPER, *credits])):
            pages.text(credit)
    write_atomically(path, bytes(buffer.data().data()))
    workspace.state.tell(f"Saved {path}")
