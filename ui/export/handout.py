"""A PDF handout: the student's name, predictions, answers and wins, and the figures picked."""

import html
import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument, QTransform

from mentalbm.charts import Figure
from mentalbm.files import write_atomically
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.lessons.notebook import Bookmark

from ..style.theme import LIGHT
from ..workspace import Workspace
from .formats import SOFTWARE, ExportOptions, open_buffer, paint

FIGURE = ExportOptions(1120, 630)  # at this resolution it is as wide as the text, with no scaling
_DPI, _GAP = 160, 21
_PAPER = (
    "The model follows Stoianov, Zorzi, Becker and Umiltà (2002), Associative Arithmetic with "
    "Boltzmann Machines: The Role of Number Representations. The learning rule, recall by settling "
    "and the three claims are the paper's. The codes' formulas, the tutor and all settings are "
    "MentalBM's."
)
_STYLE = f"""
    p {{ font-size: 21px; color: {LIGHT["text"]}; white-space: pre-wrap; margin: 0 0 9px 0 }}
    .name {{ font-size: 36px; font-weight: bold }}
    .lesson {{ font-size: 28px; font-weight: bold; color: {LIGHT["accent"]}; margin-top: 20px }}
    .question {{ font-weight: bold }}
    .aside {{ font-size: 17px; color: {LIGHT["muted"]} }}
"""


def _lesson(bookmark: Bookmark) -> Iterator[tuple[str, str]]:
    yield "lesson", bookmark.lesson.title
    for place, step in enumerate(bookmark.lesson.steps):
        if step.question:
            kind = "Answer" if step.on_try is None else "Not locked before the run"
            kind = "Prediction, locked before the run" if place in bookmark.locked else kind
            answer = bookmark.answers.get(place, "").strip()
            yield "question", f"{place + 1}. {step.question}"
            yield ("answer", f"{kind}: {answer}") if answer else ("aside", "(no answer)")
        if standing := bookmark.standing(place):
            yield "question", f"Challenge: {step.title}"
            yield "answer", standing


def paragraphs(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """Each one's style and plain text."""
    yield "name", workspace.notebook.student or "(no name)"
    yield "aside", f"{date.today()} · {SOFTWARE}. {_PAPER}"
    for bookmark in workspace.notebook.begun:
        if bookmark.has_work:
            yield from _lesson(bookmark)


def save_handout(figures: list[Figure], path: Path, workspace: Workspace) -> Steps[None]:
    buffer = open_buffer()
    writer = QPdfWriter(buffer)
    writer.setResolution(_DPI)
    writer.setPageSize(QPageSize.PageSizeId.A4)
    writer.setPageMargins(QMarginsF(16, 14, 16, 14), QPageLayout.Unit.Millimeter)
    writer.setTitle("MentalBM handout")
    writer.setCreator(json.dumps({"software": SOFTWARE, **workspace.state.settings.record()}))
    page = QRectF(0, 0, FIGURE.width, writer.height())
    text = QTextDocument(defaultStyleSheet=_STYLE, documentMargin=0, pageSize=page.size())
    marked = (
        f'<p class="{style}">{html.escape(words)}</p>' for style, words in paragraphs(workspace)
    )
    text.setHtml("".join(marked))
    with QPainter(writer) as painter:
        for number in range(text.pageCount()):
            if number:
                writer.newPage()
                page.translate(0, page.height())
                painter.translate(0, -page.height())
            text.drawContents(painter, page)
        y = text.documentLayout().blockBoundingRect(text.lastBlock()).bottom() - page.top()
        for number, figure in enumerate(figures):
            if y + FIGURE.height > page.height():
                writer.newPage()
                y = 0
            painter.setTransform(QTransform.fromTranslate(0, y))
            paint(painter, figure, FIGURE)
            y += FIGURE.height + _GAP
            yield Progress(number / len(figures))
    write_atomically(path, bytes(buffer.data().data()))
    workspace.state.tell(f"Saved {path}")
