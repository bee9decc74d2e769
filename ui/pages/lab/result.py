"""An experiment's result: the computed sentence, and tabs for its figures, table and method."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QScrollArea, QStackedWidget, QWidget

from mentalbm.charts import Figure, Group, Panel, Plot, Table

from ...drawing.painter import text_width, wrap
from ...figures.lab import result_figures
from ...figures.lab_words import plain_plan, plain_text
from ...figures.scorecard import Scorecard
from ...style.appearance import Appearance
from ...style.stylesheet import set_role
from ...style.theme import Theme
from ...widgets.controls import Button, Tabs, frame, label
from ...widgets.layouts import flowing, scrolling, vbox
from ...workspace import Workspace
from ...workspace.lab import VIEWS
from ..figure_view import FigureView

_WIDTH_STEP = 4  # ems; the figures are not made anew for every pixel of a resize
_CARD_ROOM = (620, 350)
_SENTENCE_SHARE = 0.27  # of the height, at most; beyond that it scrolls


def _readable(layout: QLayout, name: str) -> QScrollArea:
    """It scrolls, and by the keyboard too."""
    area = scrolling(layout, name)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return area


def _chart_height(part: Panel | Group) -> float:
    """The least in ems at which every row of bars or dots keeps its name."""
    if isinstance(part, Group):
        heights = [_chart_height(each) for each in part.parts]
        return sum(heights) if part.direction == "column" else max(heights)
    rows = len(part.y.names) if isinstance(part, Plot) else 0
    return max(5.5 + 0.95 * rows, 10)


def _table_room(table: Table, theme: Theme, available: int) -> tuple[int, float]:
    """The least width in pixels, and the least height in ems."""

    def width_of(lines: Callable[[str], list[str]]) -> float:
        return sum(
            theme.em
            + max(
                text_width(theme, line, 1, row == 0)
                for row, cell in enumerate(cells)
                for line in lines(str(cell))
            )
            for cells in zip(*table.rows, strict=True)
        )

    width = width_of(lambda cell: [cell])
    least = min(0.66 * width, 0.72 * width_of(lambda cell: cell.split(" [")))
    # In too little room a table puts its intervals on a second line, and then shrinks its text.
    stacked = width > available - 2 * theme.em
    note = 1.05 * len(wrap(theme, table.note, available - 3 * theme.em, 0.8))
    return round(least), 2 + note + len(table.rows) * (2.2 if stacked else 1.3)


class ResultView(QWidget):
    def __init__(
        self, workspace: Workspace, appearance: Appearance, chart: FigureView, table: FigureView
    ) -> None:
        super().__init__()
        self._lab, self._appearance = workspace.lab, appearance
        self.chart, self.table = chart, table
        self._figures: list[Figure] = []
        self._made_from: object = None
        self.sentence = label(wrap=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._answer = _readable(vbox(self.sentence), "The answer")
        self.tabs = Tabs(self, {view: view.capitalize() for view in VIEWS}, self._lab.show)
        self.method = label(wrap=True)
        self._method_card = frame("card")
        self._method_card.setLayout(vbox(_readable(vbox(self.method, None), "Method"), margin=12))
        self._areas = {
            view: _readable(vbox(view), view.accessibleName()) for view in (chart, table)
        }
        self._views = QStackedWidget()
        self._views.addWidget(self._method_card)
        for view, area in self._areas.items():
            area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
            view.canvas.viewport().installEventFilter(self)
            self._views.addWidget(area)
        tabs = flowing(*self.tabs.buttons(), gap=2)
        self.setLayout(vbox(self._answer, tabs, (self._views, 1), gap=4))
        appearance.changed.connect(self.refresh)

    def views(self) -> list[str]:
        """Those that this result has."""
        return [*VIEWS[: len(self._figures) - 1], *VIEWS[-2:]]

    @property
    def view(self) -> str:
        return self._lab.view if self._lab.view in self.views() else VIEWS[0]

    def next_sign(self) -> None:
        lab = self._lab
        if (result := lab.results.get(lab.selected)) and result.findings.marks:
            lab.show_sign((lab.sign + (self.view == VIEWS[1])) % len(result.findings.marks))

    def refresh(self) -> None:
        lab = self._lab
        if (result := lab.results.get(lab.selected)) is None:
            return
        outdated = lab.outdated()
        width = self.width() / self._appearance.theme.em // _WIDTH_STEP * _WIDTH_STEP
        if (result, width, outdated, lab.sign) != self._made_from:
            self._made_from = (result, width, outdated, lab.sign)
            self._figures = result_figures(result, width, outdated, lab.sign)
        *charts, table = self._figures
        self.sentence.setText("Outdated result: " * outdated + plain_text(result.findings.sentence))
        set_role(self.sentence, "muted" if outdated else "")
        self._fit_sentence()
        notes = plain_text("\n\n".join((lab.experiment.method, *result.findings.notes)))
        plan = plain_plan(result.experiment, result.setup)
        self.method.setText(f"{notes}\n\nThis run: {plan}.")
        for view in (self.chart, self.table):
            view.set_busy(lab.selected in lab.queue)
        for index, button in enumerate(self.tabs.buttons()[:2]):
            button.setVisible(index < len(charts))
            if isinstance(button, Button) and index < len(charts):
                button.present(charts[index].title)
        self.tabs.display(self.view)
        if self.view == "method":
            self._views.setCurrentWidget(self._method_card)
        elif self.view == "table":
            self._show(self.table, table)
        else:
            self._show(self.chart, charts[VIEWS.index(self.view)])

    def _show(self, view: FigureView, figure: Figure) -> None:
        """A figure that would have to shrink until it could not be read scrolls instead."""
        theme, content = self._appearance.theme, figure.content
        margins = 2 + 1.5 * bool(figure.key) + 2 * bool(figure.credit)
        if isinstance(content, Scorecard):  # whole on a projector, unless larger text is asked for
            view.setMinimumSize(_CARD_ROOM[0], _CARD_ROOM[1] * self._appearance.text_size // 100)
        elif isinstance(content, Table):
            width, height = _table_room(content, theme, self.width())
            view.setMinimumSize(width, theme.px(height + margins))
        else:
            view.setMinimumSize(0, theme.px(_chart_height(content) + margins))
        if view.figure is not figure:
            view.display(figure)
        self._views.setCurrentWidget(self._areas[view])

    def _fit_sentence(self) -> None:
        self.sentence.ensurePolished()
        needed = self.sentence.heightForWidth(self.width()) + 2
        self._answer.setFixedHeight(min(needed, round(self.height() * _SENTENCE_SHARE)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A figure swallows the wheel, but a tall one has to scroll."""
        area = self._views.currentWidget()
        if event.type() == QEvent.Type.Wheel and isinstance(area, QScrollArea):
            return QCoreApplication.sendEvent(area.viewport(), event)
        return False
