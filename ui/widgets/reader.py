"""Shows Markdown as text and nothing more: no HTML, no images, no links followed."""

import re

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QResizeEvent, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from .controls import Button, named
from .layouts import hbox, vbox

_MARKDOWN = QTextDocument.MarkdownFeature(
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub.value
    | QTextDocument.MarkdownFeature.MarkdownNoHTML.value
)
_SUM = re.compile(r"(?<=\d) ([+×=]) (?=\d)")  # kept on one line


def _prepared(markdown: str) -> str:
    # Qt would fetch an image from any path, even a network share, so none may look like one.
    return _SUM.sub("\u00a0\\1\u00a0", markdown).replace("![", "!\u2060[")


class Reader(QTextBrowser):
    def __init__(self, name: str, snug: bool = False) -> None:
        """A snug reader is never taller than its text."""
        super().__init__()
        named(self, name)
        self._markdown = ""
        self.setOpenLinks(False)
        self.setTabChangesFocus(True)
        self._snug = snug
        self.document().setDocumentMargin(1)

    def _fit(self) -> None:
        if self._snug:
            self.setMaximumHeight(round(self.document().size().height()) + 6)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # Later, since a layout that is under way would miss the new height.
        QTimer.singleShot(0, self, self._fit)

    def read(self, markdown: str) -> None:
        if markdown != self._markdown:
            self._markdown = markdown
            self._typeset()

    def _typeset(self) -> None:
        document, em = self.document(), self.fontInfo().pixelSize()
        document.setMarkdown(_prepared(self._markdown), _MARKDOWN)
        block = document.begin()
        while block.isValid():
            cursor, shape = QTextCursor(block), block.blockFormat()
            if cursor.currentTable() is None:
                shape.setTopMargin(em * (1.1 if shape.headingLevel() and block.position() else 0))
                shape.setBottomMargin(em * (0.3 if block.textList() else 0.6))
                cursor.setBlockFormat(shape)
            block = block.next()
        document.setIndentWidth(1.4 * em)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                spacing = frame.format()
                spacing.setCellPadding(0.3 * em)
                spacing.setBottomMargin(0.6 * em)
                frame.setFormat(spacing)
        self.moveCursor(QTextCursor.MoveOperation.Start)  # or it would scroll to the end
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._typeset()


def show_text(window: QWidget, text: QWidget) -> None:
    """In a dialog that has the text's name for its title."""
    dialog, em = QDialog(window), window.fontInfo().pixelSize()
    dialog.setWindowTitle(text.accessibleName())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(vbox(text, hbox(None, Button("Close", dialog.accept, "primary")), margin=14))
    dialog.resize(min(54 * em, window.width() - 40), window.height() - 60)
    dialog.open()
