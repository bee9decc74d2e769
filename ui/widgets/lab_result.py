"""An experiment's result: the computed sentence, and tabs for its figures, table and method."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QScrollArea, QStackedWidget, QWidget

from ..drawing.ink import text_width
from ..figures.lab import result_figures
from ..figures.spec import Figure, Table
from ..look import Look
from ..stylesheet import set_role
from ..workspace import Workspace
from ..workspace.lab import VIEWS
from .controls import Button, Tabs, frame, label
from .figure_view import FigureView
from .layouts import down, flowing, scrolling

_WIDTH_STEP = 4  # ems; the figures are not made anew for every pixel of a resize
_SENTENCE_SHARE = 0.27  # of the height, at most; beyond that it scrolls


def _readable(layout: QLayout, name: str) -> QScrollArea:
    """It scrolls, and by the keyboard too."""
    area = scrolling(layout, name)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return area


class ResultView(QWidget):
    def __init__(
        self, workspace: Workspace, look: Look, chart: FigureView, table: FigureView
    ) -> None:
        super().__init__()
        self._lab, self._look = workspace.lab, look
        self.chart, self.table = chart, table
        self._figures: list[Figure] = []
        self._made_from: object = None
        self.sentence = label(wrap=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._answer = _readable(down(self.sentence), "The answer")
        self.tabs = Tabs(self, {view: view.capitalize() for view in VIEWS}, self._lab.show)
        self.method = label(wrap=True)
        self._method_card = frame("card")
        self._method_card.setLayout(down(_readable(down(self.method, None), "Method"), margin=12))
        self._table_area = _readable(down(table), "The table")
        self._table_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        table.canvas.viewport().installEventFilter(self)
        self._views = QStackedWidget()
        for view in (chart, self._table_area, self._method_card):
            self._views.addWidget(view)
        tabs = flowing(*self.tabs.buttons(), gap=2)
        self.setLayout(down(self._answer, tabs, (self._views, 1), gap=4))
        look.changed.connect(self.refresh)

    def views(self) -> list[str]:
        """Those that this result has."""
        return [*VIEWS[: len(self._figures) - 1], *VIEWS[-2:]]

    @property
    def view(self) -> str:
        return self._lab.view if self._lab.view in self.views() else VIEWS[0]

    def refresh(self) -> None:
        lab = self._lab
        if (result := lab.results.get(lab.selected)) is None:
            return
        outdated = lab.outdated()
        width = self.width() / self._look.theme.em // _WIDTH_STEP * _WIDTH_STEP
        if (result, width, outdated) != self._made_from:
            self._made_from = (result, width, outdated)
            self._figures = result_figures(result, width, outdated)
        *charts, table = self._figures
        self.sentence.setText("Outdated result: " * outdated + result.findings.sentence)
        set_role(self.sentence, "muted" if outdated else "")
        self._fit_sentence()
        notes = (lab.experiment.method, *result.findings.notes, f"This run: {result.caption}.")
        self.method.setText("\n\n".join(notes))
        for index, button in enumerate(self.tabs.buttons()[:2]):
            button.setVisible(index < len(charts))
            if isinstance(button, Button) and index < len(charts):
                button.present(charts[index].title)
        self.tabs.display(self.view)
        if self.view == "method":
            self._views.setCurrentWidget(self._method_card)
        elif self.view == "table":
            self._show(self.table, table)
            self._fit_table(table)
            self._views.setCurrentWidget(self._table_area)
        else:
            self._show(self.chart, charts[VIEWS.index(self.view)])
            self._views.setCurrentWidget(self.chart)

    def _show(self, view: FigureView, figure: Figure) -> None:
        if view.figure is not figure:
            view.display(figure)

    def _fit_sentence(self) -> None:
        self.sentence.ensurePolished()
        needed = self.sentence.heightForWidth(self.width()) + 2
        self._answer.setFixedHeight(min(needed, round(self.height() * _SENTENCE_SHARE)))

    def _fit_table(self, figure: Figure) -> None:
        """A table that would have to shrink until it could not be read scrolls instead."""
        if not isinstance(table := figure.content, Table):
            return
        theme = self._look.theme
        width = sum(
            max(text_width(theme, cell, 0.85, index == 0) for index, cell in enumerate(cells))
            + theme.em
            for cells in zip(*table.rows, strict=True)
        )
        # In less room it puts intervals on a second line.
        stacked = width / 0.85 > self.width() - theme.px(1)
        rows = len(table.rows) * (2.3 if stacked else 1.3)
        self.table.setMinimumSize(round(0.72 * width), theme.px(rows + (7 if figure.credit else 4)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A figure swallows the wheel, but the table has to scroll."""
        if event.type() == QEvent.Type.Wheel:
            return QCoreApplication.sendEvent(self._table_area.viewport(), event)
        return False
