"""An experiment's result: a tab for each chart, and one for its table."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mentalbm.charts import Figure, Group, Panel, Plot, Table

from ...figures.lab import result_figures
from ...style.appearance import Appearance
from ...widgets.controls import Tabs
from ...widgets.layouts import scrolling, vbox
from ...workspace import Workspace
from ...workspace.lab import FIRST, METHOD, SECOND, TABLE
from ..figure_view import FigureView

_UNFINISHED = "Unfinished: more networks are learning."
_MARGINS = 7  # ems for a figure's title, key and footnote


def _least_height(part: Panel | Group) -> float:
    """In ems: with less, not every row of bars, dots or cells could be read."""
    if isinstance(part, Group):
        heights = [_least_height(inner) for inner in part.parts]
        return sum(heights) if part.direction == "column" else max(heights)
    if isinstance(part, Table):
        return 2.3 * len(part.rows)
    return max(5.5 + 0.95 * len(part.y.names), 10) if isinstance(part, Plot) else 22


class ResultView(QWidget):
    """The page places its `tabs`."""

    def __init__(self, workspace: Workspace, appearance: Appearance, chart: FigureView) -> None:
        super().__init__()
        self._lab, self._appearance, self.chart = workspace.lab, appearance, chart
        self.figures: dict[str, Figure] = {}  # by view; not every result has a second
        self._made_from: object = None
        self.tabs = Tabs(self, {FIRST: "First", SECOND: "Second", TABLE: "Table"}, self._lab.show)
        self._area = scrolling(vbox(chart), chart.accessibleName())
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # to scroll by the keyboard
        chart.details_toggled.connect(self._leave_method)
        self.setLayout(vbox(self._area))
        appearance.changed.connect(self.refresh)

    @property
    def view(self) -> str:
        """The method is in the first figure's Details."""
        return self._lab.view if self._lab.view in self.figures else FIRST

    def _leave_method(self, details_open: bool) -> None:
        if self._lab.view == METHOD and not details_open:
            self._lab.show(FIRST)

    def next_sign(self) -> None:
        lab = self._lab
        if (result := lab.results.get(lab.selected)) and result.findings.marks:
            lab.show_sign((lab.sign + (self.view == SECOND)) % len(result.findings.marks))

    def refresh(self) -> None:
        lab, theme = self._lab, self._appearance.theme
        if lab.so_far and lab.so_far is not self._made_from:
            self._made_from = lab.so_far
            figure = result_figures(lab.so_far)[0]
            self.chart.display(replace(figure, caveat=_UNFINISHED, repeat=None))
        if lab.so_far or (result := lab.results.get(lab.selected)) is None:
            return
        if (wanted := (result, lab.outdated(), lab.sign)) != self._made_from:
            self._made_from = wanted
            *charts, table = result_figures(*wanted)
            self.figures = dict(zip((FIRST, SECOND), charts, strict=False)) | {TABLE: table}
        titles = [chart.title for chart in result.findings.charts]
        first, second, _ = self.tabs.buttons()
        first.present("All signs" if result.findings.marks else titles[0])
        second.present("One sign" if result.findings.marks else titles[-1])
        second.setVisible(SECOND in self.figures)
        self.tabs.display(self.view)
        figure = self.figures[self.view]
        # A figure that would have to shrink until it could not be read scrolls instead.
        self.chart.setMinimumHeight(theme.px(_least_height(figure.content) + _MARGINS))
        if self.chart.figure is not figure:
            self.chart.display(figure)
        if lab.view == METHOD:
            self.chart.set_details_open(True)
