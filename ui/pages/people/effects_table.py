"""The numbers under a figure of the People page, as labels that a screen reader can read."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from mentalbm.human.roster import MOST_GROUPS

from ...widgets.controls import label, named

_ROWS, _COLUMNS = 5, 1 + MOST_GROUPS


class EffectsTable(QFrame):
    def __init__(self) -> None:
        super().__init__()
        named(self, "The effects in numbers", role="card")
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(8, 5, 4, 5)
        grid.setHorizontalSpacing(8)
        grid.setVerticalSpacing(1)
        self._cells: dict[tuple[int, int], QLabel] = {}
        for row in range(_ROWS):
            for column in range(_COLUMNS):
                role = "muted" if column == 0 else "strong" if row == 0 else ""
                self._cells[row, column] = label(role=role, wrap=True)
                grid.addWidget(self._cells[row, column], row, column)
        self.hide()

    def display(self, rows: Sequence[Sequence[str]]) -> None:
        texts = {(i, j): text for i, row in enumerate(rows) for j, text in enumerate(row)}
        for place, cell in self._cells.items():
            cell.setText(texts.get(place, ""))
            cell.setVisible(place in texts)
        # Room in proportion to the text, so that in a narrow window all columns fit alike.
        width = self.fontMetrics().horizontalAdvance
        for column in range(_COLUMNS):
            widths = [width(text) for (_, j), text in texts.items() if j == column]
            self._grid.setColumnStretch(column, max(widths, default=width("X" * 20) * (column < 3)))
        self.setVisible(bool(rows))
