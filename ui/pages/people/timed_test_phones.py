"""The timed test for a whole class: save it as a web page, and show its address as a QR code."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mentalbm.errors import InputError
from mentalbm.files import write_atomically
from mentalbm.web_page.address import qr_png, web_address
from mentalbm.web_page.build import web_page

from ...widgets.controls import Button, TextField, label, named
from ...widgets.layouts import hbox, scrolling, vbox
from ...widgets.messages import Banner
from ..base import Page
from .saving import save_as

_TYPABLE = 90  # characters; nobody would copy a longer address from the screen
_SAVED_SQUARE = 24  # pixels for each square of a saved QR code
_COLLECT = (
    "Students paste their result codes into any form or chat. "
    "Import the form's export, or paste the chat."
)


class QrCode(QWidget):
    """As large as fits. Black on white in every theme, since some cameras read nothing else."""

    address = ""

    def display(self, address: str) -> None:
        if address != self.address:
            self._squares = QImage.fromData(qr_png(address)) if address else QImage()
            self.address = address
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.address:
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, "The QR code goes here."
                )
                return
            squares, side = self._squares, min(self.width(), self.height())
            side = side - side % squares.width() or side  # so that all squares are equally large
            area = QRect((self.width() - side) // 2, (self.height() - side) // 2, side, side)
            painter.drawImage(area, squares)


class PhonesView(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._state = page.state
        self.address = TextField("Address of the page", 10, "Not checked: the app stays offline.")
        self.address.setPlaceholderText("https://…")
        self.address.setAcceptDrops(False)
        self.address.textEdited.connect(lambda text: page.state.put(test_address=text))
        save_page = partial(save_as, page, "test.html", "Web page", self._write_page)
        save_qr = partial(save_as, page, "qr-code.png", "PNG", self._write_qr)
        self.qr_button = Button("Save the QR code…", save_qr, tip="As a PNG, for a slide")
        self.trouble, self.qr = Banner(), named(QrCode(), "QR code of the test's address")
        self.spelt = label(role="heading", wrap=True, centred=True)  # laptops scan nothing
        self.spelt.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        steps = (
            label("1. Put the page on a web site.", "strong", wrap=True),
            Button("Save the web page…", save_page, "primary", "export"),
            label("2. Give its address.", "strong", wrap=True),
            self.address,
            self.qr_button,
            self.trouble,
            label("3. Collect the results.", "strong", wrap=True),
            label(_COLLECT, "muted", wrap=True),
        )
        self._steps = scrolling(vbox(*steps, None, margin=4, gap=10), "Steps")
        self.setLayout(hbox(self._steps, (vbox((self.qr, 1), self.spelt, gap=2), 1), gap=12))

    def _write_page(self, path: Path) -> None:
        write_atomically(path, web_page(self._state.work.test_form).encode())

    def _write_qr(self, path: Path) -> None:
        write_atomically(path, qr_png(web_address(self._state.work.test_address), _SAVED_SQUARE))

    def refresh(self) -> None:
        typed = self._state.work.test_address
        try:
            address, objection = web_address(typed) if typed.strip() else "", ""
        except InputError as error:
            address, objection = "", str(error)
        self._steps.setFixedWidth(self._state.appearance.theme.px(17))
        self.address.display(typed)
        self.qr.display(address)
        self.spelt.setText(address.removeprefix("https://"))
        self.spelt.setVisible(0 < len(address) <= _TYPABLE)
        self.qr_button.setEnabled(bool(address))
        self.trouble.say(objection, "warning")
