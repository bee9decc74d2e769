"""A figure on the screen: a card with a readout under the pointer and its own export menu."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHideEvent, QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QPlainTextEdit, QSizePolicy, QWidget

from mentalbm.charts import Figure, column, with_detail_panels

from ..commands import attempt
from ..drawing.canvas import Canvas
from ..drawing.figure import FigureDrawing
from ..drawing.panel import Hit
from ..export.menu import fill_export_menu
from ..style.stylesheet import set_role
from ..style.theme import Theme
from ..widgets.controls import Button, keeping_room, label, named
from ..widgets.layouts import hbox, holding, together, vbox
from ..workspace.state import State

_MARGIN = 0.85  # ems
_VEIL, _LETTERED_VEIL = "a0", "dc"  # opacities, of ff
_NOTHING = Figure("", "", "", column())


class FigureView(QFrame):
    zoomed = Signal(int)  # the user wants the panel of this index enlarged
    updated = Signal()  # it has another figure, or has become busy or hidden
    hovered = Signal(object)  # the pointer has come to a mark with this pick
    details_toggled = Signal(bool)  # whether Details are now open

    def __init__(
        self, name: str, state: State, on_pick: Callable[[Any], object] | None = None
    ) -> None:
        super().__init__()
        named(self, name, role="card")
        self._state, self.on_pick = state, on_pick
        self.figure: Figure | None = None  # as it is drawn: with any open detail panels
        self._given: Figure | None = None
        self.busy = self.details_open = False
        self.shows_caveat = True  # false where the page says it once for all its figures
        self._title: str | None = None  # in place of the figure's own
        self.pointed: int | None = None  # the panel that the pointer was last on
        self._pointer: QPointF | None = None
        self._slide: Callable[[QPointF], object] | None = None  # of the handle being dragged
        self._last_pick: object = None

        self.drawing = FigureDrawing(_NOTHING, QRectF(), state.appearance.theme)
        self.canvas = named(Canvas(), name)
        self.canvas.installEventFilter(self)
        self.details = named(QPlainTextEdit(readOnly=True), f"Details: {name}")
        self.details.setStyleSheet("QPlainTextEdit { border: none }")
        self._layout = vbox((self.canvas, 1), self.details, margin=3, gap=0)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(60, 60)

        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        export = Button(f"Export: {name}", None, "corner", "export", icon_only=True)
        self.export_button = export.opening(self._menu)
        self.details_button = Button("Details", self._toggle_details, "corner", "forward")
        self.zoom_button = Button("Enlarge (Z)", self._zoom, "corner", "enlarge", icon_only=True)
        for control in (self.details, self.details_button, self.zoom_button):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves Space to the page
        self._buttons = hbox(self.details_button, keeping_room(self.export_button), gap=2)
        self._corner = holding(self._buttons)
        self.readout = label(role="readout")
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._veil = label(role="heading", wrap=True, centred=True)
        for floating in (self._corner, self.zoom_button, self.readout, self._veil):
            floating.setParent(self)
        state.appearance.changed.connect(self._redraw)

    def add_button(self, button: Button) -> None:
        """Beside the title."""
        self._buttons.addWidget(button)

    def give_heading_to_page(self) -> QWidget:
        """The page writes the title as its headline, and places the Details button, given here."""
        self._title = ""
        set_role(self.details_button, "link")
        self._buttons.removeWidget(self.details_button)
        self.details_button.hide()
        return together(self.details_button)

    def set_busy(self, busy: bool, why: str = "") -> None:
        """While its successor is being computed, the figure is veiled and cannot be used."""
        if (busy, why) != (self.busy, self._veil.text()):
            self._veil.setText(why)
            self.busy, self._pointer = busy, None
            self.display(self._given)

    def display(self, figure: Figure | None) -> None:
        self._given = figure
        self.figure = with_detail_panels(figure) if figure and self.details_open else figure
        if (description := figure.description if figure else "") != self.accessibleDescription():
            self.setAccessibleDescription(description)
        self._redraw()
        self.updated.emit()

    def set_details_open(self, is_open: bool) -> None:
        if is_open != self.details_open:
            self.details_open = is_open
            self.details_button.present("Details", "down" if is_open else "forward")
            self.display(self._given)
            self.details_toggled.emit(is_open)

    def _toggle_details(self) -> None:
        self.set_details_open(not self.details_open)

    def _show_details(self, theme: Theme) -> None:
        figure = self._given or _NOTHING
        has_details = bool(figure.details or figure.detail_panels)
        self.details_button.setVisible(has_details)
        shown = has_details and self.details_open
        text = f"{figure.details}\n{figure.caption}".strip() if shown else ""
        if text != self.details.toPlainText():
            self.details.setPlainText(text)
        self.details.setHidden(not text)
        if text:
            room = self.rect().adjusted(theme.px(2), 0, -theme.px(2), 0)
            needed = self.details.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text)
            self.details.setFixedHeight(min(needed.height() + theme.px(1.6), self.height() // 3))
        self._layout.activate()

    def _theme(self) -> Theme:
        return self._state.appearance.theme

    def _redraw(self) -> None:
        theme, figure = self._theme(), self.figure or _NOTHING
        ground, opacity = theme["surface"], _LETTERED_VEIL if self._veil.text() else _VEIL
        if (style := f"background: #{opacity}{ground[1:]}") != self._veil.styleSheet():
            self._veil.setStyleSheet(style)
        self._veil.setGeometry(self.rect().adjusted(3, 3, -3, -3))
        self._veil.setVisible(self.busy)
        self._show_details(theme)
        self.export_button.setHidden(self.pointed is None or self._state.appearance.projector)
        self._corner.adjustSize()
        margin, zoom = theme.px(_MARGIN), self.zoom_button.sizeHint().width() + 4
        middle = margin + 3 + theme.px(0.75) - self._corner.height() // 2  # level with the title
        self._corner.move(self.width() - margin - 3 - self._corner.width(), middle)
        if self.isVisible() or not self.figure:
            figure = figure if self.shows_caveat else replace(figure, caveat="")
            area = QRectF(self.canvas.rect()).adjusted(margin, margin, -margin, -margin)
            buttons = self._corner.width() + zoom
            self.drawing = FigureDrawing(figure, area, theme, buttons=buttons, title=self._title)
            for index, panel in enumerate(self.drawing.panels):
                if index == self.pointed and len(self.drawing.panels) > 1:
                    panel.reserved = max(panel.reserved, zoom)
            self.canvas.display(self.drawing.parts, ground)
        self._place_zoom_button()
        self._show_readout()

    def _zoom(self) -> None:
        self.zoomed.emit(self.pointed or 0)

    def _zoom_area(self) -> QRect | None:
        """The button for enlarging stands beside the title of what the pointer is on."""
        panels = self.drawing.panels
        if self.pointed is None or self.pointed >= len(panels) or self.busy:
            return None
        if len(panels) == 1:
            return self.rect()
        panel = panels[self.pointed]
        return panel.area.toRect().translated(self.canvas.pos()) if panel.spec.title else None

    def _place_zoom_button(self) -> None:
        if area := self._zoom_area():
            corner, place = self._corner.geometry(), QRect(QPoint(), self.zoom_button.sizeHint())
            place.moveTopRight(area.topRight())
            if area.top() < corner.center().y():  # in the row of the other buttons
                place.moveCenter(corner.center())
                place.moveRight(min(area.right(), corner.left() - 2))
            self.zoom_button.setGeometry(place)
        self.zoom_button.setVisible(bool(area))

    def _point_at(self, panel: int | None) -> None:
        if panel != self.pointed:
            self.pointed = panel
            self._redraw()

    def leaveEvent(self, event: QEvent) -> None:
        if not self._menu.isVisible():
            self._point_at(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pointed = None
        self.updated.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def _fill_menu(self) -> None:
        self._menu.clear()
        if self.figure:
            fill_export_menu(self._menu, self.figure, self, self._state)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure and not self.busy:
            self._menu.popup(event.globalPos())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The canvas only paints; what the mouse does is ours."""
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self._show_readout()
        if not isinstance(event, QMouseEvent):
            return False
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._slide = None
        if self._slide:
            if (pick := self._slide(event.position())) != self._last_pick:
                self._pick(pick)
            return True
        self._pointer = event.position()
        if (panel := self.drawing.panel_at(self._pointer)) is not None:
            self._point_at(panel)
        hit = self._show_readout()
        pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        if pressed and event.button() == Qt.MouseButton.LeftButton:
            if hit.slide:
                self._slide, self._pointer = hit.slide, None  # a readout would cover the drag
            self._pick(hit.pick)
        elif hit.pick != self._last_pick:
            self._last_pick = hit.pick
            self.hovered.emit(hit.pick)
        return True

    def _pick(self, pick: object) -> None:
        if self.on_pick and pick is not None:
            self._last_pick = pick
            attempt(self.on_pick, pick)

    def _show_readout(self) -> Hit:
        pointer = self._pointer if self.isVisible() else None
        hit = (self.drawing.probe(pointer) if pointer else None) or Hit()
        shapes, pickable = Qt.CursorShape, self.on_pick and hit.pick is not None
        shape = shapes.PointingHandCursor if pickable else shapes.ArrowCursor
        shape = shapes.SizeHorCursor if self._slide or (pickable and hit.slide) else shape
        if shape != self.canvas.cursor().shape():
            self.canvas.setCursor(shape)
        if pointer and hit.readout:
            self.readout.setText(hit.readout)
            self.readout.adjustSize()
            at, size = pointer.toPoint(), self.readout.size()
            # Below and to the right, where it leaves a rising curve in sight.
            below, above = at.y() + 26, at.y() - size.height() - 6
            x = max(min(at.x() + 16, self.width() - size.width() - 4), 0)
            self.readout.move(x, below if below + size.height() < self.height() else max(above, 0))
        self.readout.setVisible(bool(hit.readout))
        return hit
