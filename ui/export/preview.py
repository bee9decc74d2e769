"""What the dialogs of exports share: a preview, a form beside it, and the buttons."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from mentalbm.charts import Figure

from ..widgets.controls import Button, label, named
from ..widgets.layouts import hbox, scrolling, vbox
from .formats import ExportOptions, paint

_SQUARE = 16  # of the chequered ground that shows through a transparent picture


class ExportPreview(QWidget):
    """An export as it will look, drawn to fit whatever room there is."""

    def display(self, figure: Figure, options: ExportOptions) -> None:
        self._figure, self._options = figure, options
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        options, area, place = self._options, self._options.area.toRect(), QRect()
        place.setSize(area.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.setViewport(place)
            painter.setWindow(area)
            painter.setClipRect(area)
            squares = [QColor(options.inks[role]) for role in ("surface", "grid")]
            for x in range(0, area.width(), _SQUARE):
                for y in range(0, area.height(), _SQUARE):
                    painter.fillRect(x, y, _SQUARE, _SQUARE, squares[(x + y) // _SQUARE % 2])
            paint(painter, self._figure, options)


class PreviewDialog(QDialog):
    """A subclass fills the form, shows a figure in the preview, and says how to save."""

    def __init__(self, title: str, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self.form = window, QFormLayout()
        self.preview, self.advice = named(ExportPreview(), "Preview"), label(wrap=True)
        self.problem = label(role="error", wrap=True)
        self.save_button = Button("Save…", self.save, "primary")
        self.buttons = hbox((self.problem, 1), Button("Cancel", self.reject), self.save_button)
        self._choices = scrolling(self.form, "Choices")
        middle = hbox((vbox((self.preview, 1), self.advice), 1), self._choices)
        self.setLayout(vbox((middle, 1), self.buttons, margin=14))

    def open(self) -> None:
        self.ensurePolished()  # the form's width depends on its style
        self._choices.setMinimumWidth(self.form.sizeHint().width() + 24)
        self.resize(self._window.size() * 0.86)
        self.save_button.setDefault(True)
        self.save_button.setFocus()
        super().open()

    def save(self) -> None:
        raise NotImplementedError
