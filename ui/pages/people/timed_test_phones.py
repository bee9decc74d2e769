"""The timed test for a whole class: save it as a web page, and show its address as a QR code."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mentalbm.web_page.address import qr_png

from ...style.appearance import Appearance
from ...widgets import dialogs
from ...widgets.controls import Button, TextField, label, named
from ...widgets.layouts import hbox, scrolling, vbox
from ...widgets.messages import Banner
from ...workspace import Workspace

_TYPABLE = 90  # characters; nobody would copy a longer address from the screen


class QrCode(QWidget):
    """As large as fits. Black on white in every theme, since some cameras read nothing else."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        named(self, "QR code of the test's address")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._appearance = appearance
        self.address = ""
        self._squares = QImage()

    def display(self, address: str) -> None:
        if address != self.address:
            self.address = address
            self._squares = QImage.fromData(qr_png(address)) if address else QImage()
            self.setAccessibleDescription(address)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        side, count = min(self.width(), self.height()) - 1, self._squares.width()
        if 0 < count <= side:
            side -= side % count  # so that all squares are equally large
        area = QRect((self.width() - side) // 2, (self.height() - side) // 2, side, side)
        with QPainter(self) as painter:
            if self.address:
                painter.drawImage(area, self._squares)
                return
            painter.setPen(QColor(self._appearance.theme["border"]))
            painter.drawRect(area)
            painter.setPen(QColor(self._appearance.theme["muted"]))
            centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(area, centred, "The QR code will show here.")


class PhonesView(QWidget):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self._state, self._appearance = workspace.state, appearance
        self._test = workspace.people.test
        self.page_button = Button("Save the web page…", self._save_page, "primary", "export")
        self.address = TextField(
            "Address of the page", 10, "It is not checked: the app stays offline."
        )
        self.address.setPlaceholderText("https://…")
        self.address.setAcceptDrops(False)
        self.address.textEdited.connect(self._test.set_address)
        self.trouble = Banner()
        self.qr_button = Button("Save the QR code…", self._save_qr, tip="As a PNG, for a slide")
        self.qr = QrCode(appearance)
        self.spelt = label(role="heading", wrap=True)  # for laptops, which scan nothing
        self.spelt.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.spelt.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        steps = vbox(
            label("1. Put the page on a web site.", "strong", wrap=True),
            self.page_button,
            label("2. Give its address.", "strong", wrap=True),
            self.address,
            self.qr_button,
            self.trouble,
            label("3. Collect the results.", "strong", wrap=True),
            label(
                "Students paste their result codes into any form or chat. "
                "Import the form's export, or paste the chat.",
                "muted",
                wrap=True,
            ),
            None,
            margin=4,
            gap=10,
        )
        self._steps = scrolling(steps, "Steps")
        self.setLayout(hbox(self._steps, (vbox((self.qr, 1), self.spelt, gap=2), 1), gap=12))

    def _save_page(self) -> None:
        if path := dialogs.ask_where_to_save(self, "test.html", "Web page"):
            self._state.attempt(self._test.save_page, path)

    def _save_qr(self) -> None:
        if path := dialogs.ask_where_to_save(self, "qr-code.png", "PNG"):
            self._state.attempt(self._test.save_qr, path)

    def refresh(self) -> None:
        address, objection = self._test.checked_address()
        self._steps.setFixedWidth(self._appearance.theme.px(17))
        self.address.display(self._test.address)
        self.qr.display(address)
        self.spelt.setText(address.removeprefix("https://"))
        self.spelt.setVisible(0 < len(address) <= _TYPABLE)
        self.qr_button.setEnabled(bool(address))
        self.trouble.say(objection, "warning")
