"""How Train and Settle place their three figures."""

from PySide6.QtWidgets import QBoxLayout, QWidget

from ..widgets.layouts import hbox, holding, vbox


class Stage(QWidget):
    """The network over its plot, and the table at their side."""

    def __init__(self, network: QWidget, plot: QWidget, table: QWidget) -> None:
        super().__init__()
        self._table = table
        self._lower = hbox((plot, 1))
        self._lower_row = holding(self._lower)
        self._main = vbox((network, 8), (self._lower_row, 7))
        self._whole = hbox((self._main, 2), (table, 1))
        self.setLayout(self._whole)

    def arrange(self, narrow: bool, one_row: bool = False) -> None:
        """Call it once figures are shown or hidden. On a narrow page the table goes below too."""
        place = self._lower if narrow and not one_row else self._whole
        if place.indexOf(self._table) < 0:
            hidden = self._table.isHidden()  # moving it would hide it for a moment
            place.addWidget(self._table, 1)
            self._table.setHidden(hidden)
        self._lower_row.setHidden(self._lower.isEmpty())
        ways = QBoxLayout.Direction
        self._main.setDirection(ways.LeftToRight if one_row else ways.TopToBottom)
        self._main.setStretch(1, 5 if one_row else 7)
