"""The gallery of a class's codes on the Compare page, and at the desk the names of their files."""

import math

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from mentalbm.bundles import hand_in_count

from ...figures.compare.class_codes import TILE_SHAPE
from ...widgets.controls import Button, named
from ...widgets.layouts import hbox, scrolling, together, vbox
from ...workspace import Workspace
from ...workspace.comparing import CLASS
from ..figure_view import FigureView

# The least width of a tile with its gap. The gallery scrolls rather than go below either.
_LEAST_EMS, _LEAST_PIXELS = 8.5, 165
_MARGINS = 4  # ems


class ClassGallery(QWidget):
    """The page places its `controls`."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._class = workspace, workspace.compare.class_codes
        self._chosen: int | None = None  # a place, once a key has been used
        self.view = FigureView("The class's codes", workspace.state, self.open)
        self._area = scrolling(vbox(self.view), "Gallery")
        self.names = named(QPlainTextEdit(readOnly=True), "The files' names")
        tip = "Which file each code came from, and why any was not read"
        self.names_button = Button("File names", self.refresh, "link", tip=tip)
        self.names_button.setCheckable(True)
        close = Button("Close", self._class.close, "quiet", tip="Put the class's codes away")
        self.controls = together(self.view.give_heading_to_page(), self.names_button, close)
        self.setLayout(hbox((self._area, 2), (self.names, 1)))
        self._class.opened.connect(self._start_over)
        self._start_over()

    def _start_over(self) -> None:
        self._chosen = None
        self.names_button.setChecked(False)
        if files := self._class.files:
            lines = [f"Not read: {name}. {cause}" for name, cause in files.unread]
            lines += [f"{code.name}: {name}" for code, name in files.codes.items()]
            self.names.setPlainText("\n".join(lines))

    def story(self) -> str:
        files, training = self._class.files, self._class.training
        if training.failure or files is None:
            return training.failure
        read, unread = len(files.codes), len(files.unread)
        count = f"{hand_in_count(read + unread, read)} " if unread else ""
        if training.busy:
            return f"{count}Each gets the same teaching, and networks are learning now."
        return f"{count}Choose a code to try it in Explore."

    def open(self, place: int) -> None:
        self._workspace.codes.try_out(self._class.plan.codes[place])
        self._workspace.exploring.show_view("race")
        self._workspace.state.show_page("explore")

    def open_chosen(self) -> None:
        if self._workspace.compare.tab == CLASS and self._chosen is not None:
            self.open(self._chosen)

    def move_choice(self, across: int, up: int) -> None:
        areas = self.view.drawing.panel_areas
        columns = sum(area.top() == areas[0].top() for area in areas)
        wanted = 0 if self._chosen is None else self._chosen + across - up * columns
        if 0 <= wanted < len(areas):
            self._chosen, middle = wanted, areas[wanted].center().toPoint()
            self._area.ensureVisible(middle.x(), middle.y(), 0, round(areas[wanted].height()))
            self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        appearance, on_show = self._workspace.appearance, self._workspace.compare.tab == CLASS
        self.setVisible(on_show)
        self.controls.setVisible(on_show)
        if not on_show:
            return
        naming = self.names_button.isChecked() and not appearance.projector
        self.names_button.setChecked(naming)
        self.names_button.setVisible(not appearance.projector)
        self.names.setVisible(naming)
        px = appearance.theme.px
        tile = max(px(_LEAST_EMS), _LEAST_PIXELS)
        width = self.width() * (2 / 3 if naming else 1) - px(_MARGINS)
        rows = math.ceil(len(self._class.plan.codes) / max(width // tile, 1))
        self.view.setMinimumHeight(round(rows * 1.1 * tile / TILE_SHAPE) + px(_MARGINS))
        self.view.display(self._class.figure(self._chosen))
