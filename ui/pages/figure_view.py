"""A figure on the screen: a card with a readout under the pointer and its own export menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHideEvent, QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QPlainTextEdit, QSizePolicy, QWidget

from mentalbm.charts import Figure, alone, column, with_detail_panels

from ..drawing.canvas import Canvas
from ..drawing.figure import FigureDrawing
from ..drawing.panel import Hit
from ..export.dialog import open_export
from ..export.menu import fill_export_menu
from ..style.stylesheet import set_role
from ..style.theme import Theme
from ..widgets.controls import Button, label, menu_item, named
from ..widgets.layouts import together, vbox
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
        self,
        name: str,
        state: State,
        on_pick: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__()
        self.on_pick = on_pick
        self.covered = False  # by its own enlarged panel, so that drawing it would be a waste
        self.pointed: int | None = None  # the panel that the pointer was last on
        named(self, name, role="card")
        self.figure: Figure | None = None  # as it is drawn: with any open detail panels
        self._given: Figure | None = None
        self.details_open = False
        self._state, self._appearance = state, state.appearance
        self._clicked: int | None = None  # the panel whose menu is about to open
        self._pointer: QPoint | None = None
        self._slide: Callable[[QPointF], object] | None = None  # of the handle being dragged
        self._last_pick: object = None
        self._own_buttons: list[Button] = []
        self.other_exports: dict[str, Callable[[], Figure]] = {}  # by their titles in the menu
        self.shows_caveat = True  # false where the page says it once for all its figures
        self._shows_title = True
        self._ground, self._zoom_corner = "", QRect()
        self.canvas = named(Canvas(), name)
        self.canvas.installEventFilter(self)
        self.drawing = FigureDrawing(_NOTHING, QRectF(), state.appearance.theme)
        self.details = named(QPlainTextEdit(readOnly=True), f"Details: {name}")
        self.details.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.details.setStyleSheet("QPlainTextEdit { border: none }")
        self.details.hide()
        self._layout = vbox((self.canvas, 1), self.details, margin=3, gap=0)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

        self.export_button = Button(f"Export: {name}", None, "corner", "export", icon_only=True)
        self.export_button.setParent(self)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.export_button.setMenu(self._menu)
        self.zoom_button = Button("Enlarge (Z)", self._zoom, "corner", "enlarge", icon_only=True)
        self.zoom_button.setParent(self)
        self.details_button = Button("Details", self._toggle_details, "corner", "forward")
        self.details_button.setParent(self)
        for button in (self.export_button, self.zoom_button, self.details_button):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves Space to the page
        self.zoom_button.hide()
        self.readout = label(role="readout")
        self.readout.setParent(self)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self.busy = False
        self._veil = label(role="heading", wrap=True)
        self._veil.setParent(self)
        self._veil.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._veil.hide()
        state.appearance.changed.connect(self._redraw)

    def add_button(self, button: Button) -> None:
        """Beside the title."""
        button.setParent(self)
        self._own_buttons.append(button)

    def give_heading_to_page(self) -> QWidget:
        """The page writes the title as its headline, and places the Details button, given here."""
        self._shows_title = False
        set_role(self.details_button, "link")
        return together(self.details_button)

    def set_busy(self, busy: bool, why: str = "") -> None:
        """While its successor is being computed, the figure is veiled and cannot be used."""
        if (busy, why) != (self.busy, self._veil.text()):
            self._veil.setText(why)
            self.busy, self._pointer = busy, None
            self._redraw()
            self.updated.emit()

    def display(self, figure: Figure | None) -> None:
        self._given = figure
        self.figure = with_detail_panels(figure) if figure and self.details_open else figure
        if (description := figure.description if figure else "") != self.accessibleDescription():
            self.setAccessibleDescription(description)
        self._redraw()
        self.updated.emit()

    def set_covered(self, covered: bool) -> None:
        self.covered = covered
        self._redraw()

    def set_details_open(self, is_open: bool) -> None:
        if is_open != self.details_open:
            self.details_open = is_open
            self.details_button.present("Details", "down" if is_open else "forward")
            self.display(self._given)
            self.details_toggled.emit(is_open)

    def _toggle_details(self) -> None:
        self.set_details_open(not self.details_open)

    def _show_details(self, theme: Theme) -> None:
        figure, paragraphs = self._given, []
        if figure and (figure.details or figure.detail_panels):
            paragraphs = [figure.details, figure.caption]
        self.details_button.setVisible(bool(paragraphs))
        text = "\n".join(filter(None, paragraphs)) if self.details_open else ""
        if text != self.details.toPlainText():
            self.details.setPlainText(text)
        self.details.setHidden(not text)
        if text:
            room = self.rect().adjusted(theme.px(2), 0, -theme.px(2), 0)
            needed = self.details.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text)
            self.details.setFixedHeight(min(needed.height() + theme.px(1.6), self.height() // 3))
        self._layout.activate()

    def _place_buttons(self, theme: Theme) -> int:
        """In a row at the top right. Returns its width, with room for the zoom button."""
        side, margin = min(theme.px(1.6), 26), theme.px(_MARGIN)
        self.export_button.setVisible(self._can_export() and self.pointed is not None)
        right = left = self.width() - margin - 3
        for button in (*self._own_buttons, self.details_button, self.export_button):
            if button.parent() is not self:
                continue
            if not button.isHidden() or (button is self.export_button and self._can_export()):
                size = (
                    button.sizeHint()
                    if button.text() or button in self._own_buttons
                    else QSize(side, side)
                )
                left -= size.width() + 2
                button.setGeometry(
                    QRect(QPoint(left, margin + 2 + (side - size.height()) // 2), size)
                )
        self._zoom_corner = QRect(left - side - 2, margin + 2, side, side)
        return right - self._zoom_corner.left() + 4

    def _can_export(self) -> bool:
        """Its button shows only under the pointer, but always has its room."""
        return self.figure is not None and not self._appearance.projector

    def minimumSizeHint(self) -> QSize:
        return QSize(60, 60)

    def _theme(self) -> Theme:
        return self._appearance.theme

    def _redraw(self) -> None:
        theme = self._theme()
        self._ground, opacity = theme["surface"], _LETTERED_VEIL if self._veil.text() else _VEIL
        if (style := f"background: #{opacity}{self._ground[1:]}") != self._veil.styleSheet():
            self._veil.setStyleSheet(style)
        self._veil.setGeometry(self.rect().adjusted(3, 3, -3, -3))
        self._veil.setVisible(self.busy)
        self._show_details(theme)
        buttons, margin = self._place_buttons(theme), theme.px(_MARGIN)
        if self.figure is None or (self.isVisible() and not self.covered):
            figure = self.figure or _NOTHING
            figure = figure if self.shows_caveat else replace(figure, caveat="")
            title = None if self._shows_title else ""
            area = QRectF(self.canvas.rect()).adjusted(margin, margin, -margin, -margin)
            self.drawing = FigureDrawing(figure, area, theme, buttons=buttons, title=title)
            if self._zoom_area() and len(self.drawing.panels) > 1 and self.pointed is not None:
                panel = self.drawing.panels[self.pointed]
                panel.reserved = max(panel.reserved, self._zoom_corner.width() + 4)
            self.canvas.display(self.drawing.parts, self._ground)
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

    def _point_at(self, panel: int | None) -> None:
        if panel != self.pointed:
            self.pointed = panel
            self._redraw()

    def _place_zoom_button(self) -> None:
        if area := self._zoom_area():
            place = QRect(self._zoom_corner)
            if area.top() > place.bottom():
                place.moveTopRight(area.topRight() - QPoint(0, 2))
            elif area.right() < place.right():
                place.moveRight(area.right())
            self.zoom_button.setGeometry(place)
        self.zoom_button.setVisible(bool(area))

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
        if self.figure is None:
            return
        fill_export_menu(self._menu, self.figure, self, self._state)
        for title, make in self.other_exports.items():
            menu_item(self._menu, title, partial(self._export, make))
        if self._clicked is not None and self._clicked < len(self.drawing.panel_areas) > 1:
            panel = alone(self.figure, self._clicked)
            self._menu.addSeparator()
            menu_item(self._menu, "Enlarge this panel", partial(self.zoomed.emit, self._clicked))
            menu_item(
                self._menu, "Save this panel…", partial(open_export, panel, self, self._state)
            )
        self._clicked = None

    def _export(self, make: Callable[[], Figure]) -> None:
        open_export(make(), self, self._state)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure and not self.busy:
            self._clicked = self.pointed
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
            self._pick(self._slide(event.position()), again=False)
            return True
        self._pointer = event.position().toPoint()
        if (panel := self.drawing.panel_at(event.position())) is not None:
            self._point_at(panel)
        hit = self._show_readout() or Hit("")
        pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        if pressed and event.button() == Qt.MouseButton.LeftButton:
            self._slide = hit.slide
            if hit.slide:
                self._pointer = None  # a readout would cover what the drag changes
            self._pick(hit.pick)
        elif hit.pick != self._last_pick:
            self._last_pick = hit.pick
            self.hovered.emit(hit.pick)
        return True

    def _pick(self, pick: object, again: bool = True) -> None:
        if self.on_pick and pick is not None and (again or pick != self._last_pick):
            self._last_pick = pick
            self._state.attempt(self.on_pick, pick)

    def _show_readout(self) -> Hit | None:
        self._place_zoom_button()
        pointer = self._pointer if self.isVisible() else None
        hit = None if pointer is None else self.drawing.probe(QPointF(pointer))
        shapes = Qt.CursorShape
        pickable = self.on_pick and hit and hit.pick is not None
        shape = shapes.PointingHandCursor if pickable else shapes.ArrowCursor
        if self._slide or (pickable and hit and hit.slide):
            shape = shapes.SizeHorCursor
        if shape != self.canvas.cursor().shape():
            self.canvas.setCursor(shape)
        if pointer is not None and hit and hit.readout:
            self.readout.setText(hit.readout)
            self.readout.adjustSize()
            size = self.readout.size()
            # Below and to the right, where it leaves a rising curve in sight.
            below, above = pointer.y() + 26, pointer.y() - size.height() - 6
            x = max(min(pointer.x() + 16, self.width() - size.width() - 4), 0)
            self.readout.move(x, below if below + size.height() < self.height() else max(above, 0))
        self.readout.setVisible(bool(hit and hit.readout))
        return hit
