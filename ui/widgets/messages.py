"""A page's headline, a strip that says something, and a card that stands in for figures."""

from collections.abc import Callable

from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from ..style.stylesheet import set_role
from .controls import Button, label
from .layouts import hbox, vbox


class Headline(QWidget):
    """The finding in large type, and a line under it. Both shrink where they would be long."""

    # In times the usual text. A finding of several lines never has the first.
    _SIZES = (("question", 1.95), ("finding", 1.6))

    def __init__(self, steady: bool = False) -> None:
        """A steady one takes the same room whatever it says, so the figures stay in place."""
        super().__init__()
        self._steady = steady
        if steady:
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.finding, self.lead = label(wrap=True), label(wrap=True)
        self.setLayout(vbox(self.finding, self.lead, margin=(4, 4, 0, 2), gap=4))

    def say(self, finding: str, lead: str) -> None:
        self.finding.setText(finding)
        self.lead.setText(lead)
        self.lead.setVisible(bool(lead))
        self._fit()

    def _fit(self) -> None:
        width, advance = self.width() - 8, self.fontMetrics().horizontalAdvance
        lines = self.finding.text().split("\n")
        bold = self.font()
        bold.setBold(True)
        longest = 1.03 * max(map(QFontMetrics(bold).horizontalAdvance, lines))  # sizes are rounded
        roles = (role for role, size in self._SIZES[len(lines) > 1 :] if size * longest < width)
        crowded = self._steady and advance(self.lead.text()) >= width  # by a lead of two lines
        set_role(self.finding, role := "heading" if crowded else next(roles, "heading"))
        large = role != "heading" and 1.15 * advance(self.lead.text()) < width
        set_role(self.lead, "lead" if large else "muted")
        if self._steady:  # a large finding and one line, or a small one and two
            self.setFixedHeight(round(3.4 * self.fontMetrics().lineSpacing()) + 10)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()


class Banner(QFrame):
    """Its kind is "info", "warning" or "problem". It hides while it has nothing to say."""

    def __init__(self, closable: bool = False) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self.button = Button("Act")
        close = Button("Dismiss", self.hide, "quiet", "close", icon_only=True)
        self.setLayout(hbox((self.message, 1), self.button, close, margin=(10, 4, 4, 4)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        close.setVisible(closable)
        self.hide()

    def say(
        self,
        text: str,
        kind: str = "info",
        action: str = "",
        command: Callable[[], object] | None = None,
    ) -> None:
        self.button.command = command
        self.message.setText(text)
        self.button.present(action or "Act")
        self.button.setVisible(command is not None)
        set_role(self, kind)
        self.setVisible(bool(text))


class Placeholder(QFrame):
    def __init__(self, action: str, command: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.heading = label(role="heading", wrap=True, centred=True)
        self.message = label(role="muted", wrap=True, centred=True)
        self.button = Button(action, command, "primary", "play")
        buttons = hbox(None, self.button, None)
        self.setLayout(vbox(None, self.heading, self.message, buttons, None, margin=24, gap=14))

    def say(self, heading: str, message: str) -> None:
        self.heading.setText(heading)
        self.message.setText(message)
