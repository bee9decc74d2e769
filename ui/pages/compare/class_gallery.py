"""The gallery of a class's codes on the Compare page, and at the desk the names of their files."""

import math

from PySide6.QtWidgets import QPlainTextEdit

from mentalbm.bundles import hand_in_count

from ...figures.compare.class_codes import TILE_SHAPE
from ...widgets.controls import Button, named
from ...widgets.layouts import hbox, holding, scrolling, vbox
from ...workspace import Workspace
from ...workspace.comparing import CLASS
from ..figure_view import FigureView

# The least width of a tile with its gap. The gallery scrolls rather than go below either.
_LEAST_EMS, _LEAST_PIXELS = 8.5, 165
_MARGINS = 4  # ems


class ClassGallery:
    """It shows in the page's own view. The page places `area`, `names` and `controls`."""

    def __init__(self, view: FigureView, workspace: Workspace) -> None:
        self._view, self._workspace, self._class = view, workspace, workspace.compare.class_codes
        self.chosen: int | None = None  # a place, once a key has been used
        self.area = scrolling(vbox(view), "Comparison")
        self.names = named(QPlainTextEdit(readOnly=True), "The files' names")
        tip = "Which file each code came from, and why any was not read"
        self.names_button = Button("File names", self._class.changed.emit, "link", tip=tip)
        self.names_button.setCheckable(True)
        close = Button("Close", self._class.close, "quiet", tip="Put the class's codes away")
        self.controls = holding(hbox(None, self.names_button, close))
        self._class.opened.connect(self._start_over)
        self._start_over()

    def _start_over(self) -> None:
        self.chosen = None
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
        if self._workspace.compare.tab == CLASS and self.chosen is not None:
            self.open(self.chosen)

    def move_choice(self, across: int, up: int) -> None:
        areas = self._view.drawing.panel_areas
        columns = sum(area.top() == areas[0].top() for area in areas)
        wanted = 0 if self.chosen is None else self.chosen + across - up * columns
        if 0 <= wanted < len(areas):
            self.chosen, middle = wanted, areas[wanted].center().toPoint()
            self.area.ensureVisible(middle.x(), middle.y(), 0, round(areas[wanted].height()))
            self._class.changed.emit()

    def refresh(self, page_width: int) -> None:
        appearance, on_show = self._workspace.appearance, self._workspace.compare.tab == CLASS
        naming = on_show and self.names_button.isChecked() and not appearance.projector
        self.controls.setVisible(on_show)
        self.names_button.setChecked(naming)
        self.names_button.setVisible(not appearance.projector)
        self.names.setVisible(naming)
        px = appearance.theme.px
        tile = max(px(_LEAST_EMS), _LEAST_PIXELS)
        width = page_width * (2 / 3 if naming else 1) - px(_MARGINS)
        rows = math.ceil(len(self._class.plan.codes) / max(width // tile, 1))
        height = round(rows * 1.1 * tile / TILE_SHAPE) + px(_MARGINS)
        self._view.setMinimumHeight(height if on_show else 0)
