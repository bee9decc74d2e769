"""The figures of the Settle page: which of them show, and where, as the animation runs."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QWidget

from mentalbm.charts import Figure

from ...figures.course import course_figure
from ...figures.diagram import diagram_figure
from ...figures.facts import answers_figure, times_figure
from ...figures.trials import trials_figure
from ...figures.units import hidden_figure, unit_figure
from ...figures.why import race_figure, why_figure
from ...widgets.layouts import hbox, holding, vbox
from ...workspace.settling import Scene
from ..base import Page
from ..figure_view import FigureView

_ROOM_FOR_TWO_ROWS = 45  # ems of height


class SettleViews(QWidget):
    def __init__(self, page: Page, on_pick: Callable[[Any], object]) -> None:
        super().__init__()
        self._page = page
        self.main = page.view("The network settling. Drag a number, or use ↑ and ↓", on_pick)
        self.table = page.view("The whole table", on_pick)
        self.plot = page.view("The course of settling")
        for card in (self.main, self.plot):
            card.details_toggled.connect(page.redraw_soon)
        self._small_cards = vbox((self.plot, 6), (self.table, 7), gap=12)
        self._beside = holding(self._small_cards)
        self._both = hbox((self.main, 10), (self._beside, 6), gap=12)
        self.setLayout(self._both)
        self._moving: dict[FigureView, Callable[[float], Figure]] = {}  # made from a position
        self._drawn_at: dict[FigureView, float] = {}
        self._racing = False

    def display(self, scene: Scene, handle: int | None) -> None:
        """`handle` is the slot of the number that the keys would move."""
        (question, shown, before), first = scene, scene.settled[0]
        view, unit, table = question.view, question.selected, None
        moving = self._moving = {
            self.main: partial(diagram_figure, first, unit=unit, active=handle)
        }
        self._drawn_at, self._racing = {}, view == "why"
        if view == "why":
            moving |= {
                self.main: partial(why_figure, shown),
                self.table: partial(race_figure, shown),
            }
        elif view == "trials":
            moving[self.plot] = partial(trials_figure, first)
        elif view == "hidden":
            table = hidden_figure(first, unit)
        else:
            table = (answers_figure if first.damage or question.damaging else times_figure)(first)
            if unit:
                moving[self.plot] = partial(unit_figure, first, unit)
            elif not question.damaging:  # the sliders for damage take the plot's room
                moving[self.plot] = partial(course_figure, first, before=before)
        if table:
            self.table.display(table)
        self._arrange({*moving, self.table} if table else set(moving), scene)

    def _arrange(self, cards: set[FigureView], scene: Scene) -> None:
        page, question = self._page, scene.question
        if self.plot in cards:
            # For the back row, or where large text would have to shrink, the plot stands alone.
            low = page.height() < page.appearance.theme.px(_ROOM_FOR_TWO_ROWS)
            crowded = page.appearance.projector or low or (question.selected and page.narrow)
            # The table of times would answer the lesson's question before the student has.
            if crowded or (page.workspace.notebook.predicting and not question.damaging):
                cards.discard(self.table)
        detailed = self.main if self._racing else self.plot
        if detailed in cards and detailed.details_open and question.view != "trials":
            cards = {detailed}
        for card in (self.main, self.table, self.plot):
            card.setVisible(card in cards)
        self._beside.setVisible(cards != {self.main})
        self.plot.shows_caveat = self.main not in cards

        ways = (QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom)
        upright = page.narrow and page.width() < 1.2 * page.height()
        self._both.setDirection(ways[upright])
        self._small_cards.setDirection(ways[not upright])
        has_grid = self.table in cards and not self._racing
        needs_room = has_grid and (upright or question.view == "hidden")
        self._both.setStretch(1, 9 if needs_room else 7 if question.damaging else 6)

    def draw(self, position: float) -> None:
        """Only the diagram moves between two frames."""
        for card, figure_at in self._moving.items():
            now = position if card is self.main and not self._racing else math.floor(position)
            if now != self._drawn_at.get(card):
                self._drawn_at[card] = now
                card.display(figure_at(now))

    def veil(self, busy: bool, why: str) -> None:
        self.main.set_busy(busy, why if busy else "")
        self.table.set_busy(busy)
        self.plot.set_busy(busy)
