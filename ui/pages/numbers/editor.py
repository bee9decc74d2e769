"""The editor of a drawn code: its name, the tools, the grid and the similarities beside it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QWidget

from mentalbm.model.codes import CODES, Code
from mentalbm.model.drawn import LONGEST_NAME, MAX_DRAWN, MAX_UNITS, drawn_code

from ...figures.naming import counted
from ...figures.numbers import similarity_figure
from ...figures.repeat import sheet_name
from ...style.appearance import Appearance
from ...style.stylesheet import set_role
from ...widgets import dialogs
from ...widgets.controls import Button, Choice, Field, label, literal, menu_button, menu_item
from ...widgets.layouts import flowing, hbox, together, vbox
from ...workspace import Workspace
from ...workspace.sheets import race, take_codes
from ..figure_view import FigureView
from .paint_grid import PaintGrid

_BRUSHES = {1: "On", 0.75: "¾ on", 0.5: "½ on", 0.25: "¼ on", 0: "Off"}
_SHEETS = {"csv": "CSV", "xlsx": "Excel"}
_BLANK = "Drag to switch units on, until each of the 18 numbers has a pattern of its own."
_READY = "Every number has a pattern of its own. Can a network learn to add with them?"


class Editor(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        appearance: Appearance,
        similarity: FigureView,
        train: Callable[[], object],
    ) -> None:
        super().__init__()
        self._workspace, self._codes = workspace, workspace.codes
        self.similarity = similarity
        codes, doing = workspace.codes, self._doing
        self.grid = grid = PaintGrid(appearance)
        # The mouse can report far more often than the screen can draw.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._follow_grid)
        grid.touched.connect(self._soon.start)
        grid.painted.connect(doing(self._keep_stroke))
        grid.unit_wanted.connect(lambda at: doing(codes.add_unit, at)())
        grid.unit_unwanted.connect(lambda at: doing(codes.remove_unit, at)())

        self.name = Field("Name of the code", 16, "Under a new name it has to be trained again")
        self.name.setMaxLength(LONGEST_NAME)
        self.name.editingFinished.connect(self._rename)
        self.name.returnPressed.connect(grid.setFocus)
        self.train_button = Button("Train", doing(train), "primary", "play")
        self.race_button = Button(
            "Race numerosity",
            doing(self._race),
            tip="Train many networks of both codes, and compare their reaction times",
        )
        self._back = Button("All codes", codes.close_editor, "quiet", "back")
        self._captions = [label("Name"), label("Brush")]
        heading = flowing(
            self._back,
            together(self._captions[0], self.name),
            menu_button("Your codes", self._fill_codes, "quiet"),
            None,
            together(self.race_button, self.train_button),
        )
        self.brush = Choice("Brush", self._choose_brush, _BRUSHES, "The right button rubs out")
        self._units = label()
        self._fewer = Button("−", doing(codes.remove_unit), tip="Remove the last unit")
        self._more = Button("+", doing(codes.add_unit), tip="Add a unit")
        self._fewer.setAccessibleName("Remove a unit")
        self._more.setAccessibleName("Add a unit")
        self._undo = Button("Undo", doing(workspace.undo.undo), "quiet", "restart")
        tools = flowing(
            together(self._captions[1], self.brush),
            together(self._fewer, self._units, self._more),
            menu_button("Start from", partial(self._fill_sources, codes.start_from), "quiet"),
            Button("Mirror", doing(codes.mirror), "quiet", tip="Swap 1 with 18, 2 with 17…"),
            menu_button("Shuffle", self._fill_shuffle, "quiet"),
            self._undo,
        )
        self.status = label(wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(vbox(heading, tools, (hbox((grid, 3), (similarity, 2)), 1), self.status))

    def set_narrow(self, narrow: bool) -> None:
        """Fewer words keep the controls in two rows, and leave the height to the grid."""
        for button in (self._back, self._undo):
            button.set_icon_only(narrow)
        for caption in self._captions:
            caption.setVisible(not narrow)
        self.race_button.present("Race" if narrow else "Race numerosity")

    def _doing(self, command: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return lambda: self._workspace.state.attempt(command, *arguments)

    def _keep_stroke(self) -> None:
        if self._codes.editing:
            self._doing(self._codes.set_matrix, self.grid.matrix)()
            self.refresh()  # a stroke that was refused is taken off the grid

    def _race(self) -> None:
        race(self._workspace, [self._codes.ready().name])

    def _choose_brush(self, level: float) -> None:
        self.grid.brush = level
        self.grid.setFocus()

    def _rename(self) -> None:
        if self.name.isModified() and self._codes.editing:
            self.name.setModified(False)
            self._doing(self._codes.rename, self.name.text())()
            self.refresh()

    def _fill_sources(self, use: Callable[[Code | None], object], menu: QMenu) -> None:
        menu_item(menu, "A blank grid", self._doing(use, None))
        for code in (*CODES.values(), *self._codes.own):
            menu_item(menu, f"A copy of {code.title}", self._doing(use, code))

    def _fill_shuffle(self, menu: QMenu) -> None:
        for what, title in (("numbers", "The numbers (rows)"), ("units", "The units (columns)")):
            menu_item(menu, title, self._doing(self._codes.shuffle, what))

    def _fill_codes(self, menu: QMenu) -> None:
        codes = self._codes
        for code in codes.own:
            menu_item(menu, code.name, self._doing(codes.edit, code.name), code is codes.editing)
        menu.addSeparator()
        new = menu.addMenu(literal("New code"))
        new.setEnabled(len(codes.own) < MAX_DRAWN)
        self._fill_sources(codes.add, new)
        menu_item(menu, "Import from sheets…", self._doing(self._import))
        for ending, title in _SHEETS.items():
            menu_item(menu, f"Export this code as {title}…", self._doing(self._export, ending))
        menu.addSeparator()
        menu_item(menu, "Remove this code", self._doing(codes.remove))

    def _import(self) -> None:
        if paths := dialogs.ask_for_files(self, "Import codes", "Sheets (*.csv *.tsv *.xlsx)"):
            take_codes(self._workspace, paths)

    def _export(self, ending: str) -> None:
        if code := self._codes.editing:
            name = sheet_name(code).removesuffix("csv") + ending
            if path := dialogs.ask_where_to_save(self, name, _SHEETS[ending]):
                self._codes.export_sheet(path)

    def refresh(self) -> None:
        if code := self._codes.editing:
            self.name.display(code.name)
            self.grid.display(self._codes.matrix)
            units = self.grid.matrix.shape[1]
            self._units.setText(counted(units, "unit"))
            self._fewer.setEnabled(units > 1)
            self._more.setEnabled(units < MAX_UNITS)
            self._undo.setEnabled(bool(self._workspace.undo.can_undo))
            # Two lines, whatever it says: the grid must not move under the brush.
            self.status.setFixedHeight(2 * self.status.fontMetrics().lineSpacing() + 2)
            self._follow_grid()

    def _follow_grid(self) -> None:
        if (kept := self._codes.editing) is None:
            return
        code = drawn_code(kept.name, self.grid.matrix, kept.place)
        self.similarity.display(similarity_figure(code))
        cause, blank = self._codes.why_untrainable(code), not self.grid.matrix.any()
        self.status.setText(f"{_BLANK} {cause}" if blank else cause or _READY)
        set_role(self.status, "error" if cause and not blank else "")
        for button in (self.train_button, self.race_button):
            button.setEnabled(not cause)
