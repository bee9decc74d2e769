"""The card on which a code is chosen, slid from a place to an amount, or painted."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu

from mentalbm.model.codes import CODES
from mentalbm.model.drawn import MAX_UNITS, NUMBERS

from ...figures.repeat import sheet_name
from ...style.stylesheet import set_role
from ...widgets import dialogs
from ...widgets.controls import Choice, Slider, label, menu_button, menu_item
from ...widgets.layouts import hbox, vbox
from ...workspace import Workspace
from ...workspace.sheets import take_codes
from .paint_grid import PaintGrid

_IN_A_WORD = {
    "numerosity": "an amount",
    "symbolic": "a name",
    "bar": "a place",
    "linear": "a blurry place",
    "log": "crowding places",
}
_ROOMY = 18  # ems of width, from which long titles and the status fit
_BRUSHES = {1: "on or off", 0.75: "grey, ¾ on", 0.5: "grey, ½ on", 0.25: "grey, ¼ on"}
_SHEETS = {"csv": "CSV", "xlsx": "Excel"}
_INVITATION = "A row for each number. Paint its units, or slide:"
_BLANK = "Paint until each number has a pattern of its own."


class CodeCard(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace, self._codes = workspace, workspace.codes
        self.handicap = ""  # the likely reason why the code's network has failed, if it has
        self.choice = Choice("Code", self._codes.choose, tip="The number code (C)")
        self.choice.fit_characters(6)
        self.grid = PaintGrid(workspace)
        tip = "How many units in a row are on for a number"
        self.slider = Slider("From a place to an amount", self._codes.set_width, tip)
        self.slider.display(1)  # or its range would move it there, as if the user had
        self.slider.setRange(1, NUMBERS)
        self.slider.setPageStep(1)
        self.status = label(wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignBottom)
        menu = menu_button("Edit", self._fill_menu, "quiet", "Brushes, tools and files")
        ends = hbox(label("a place", "small"), None, label("an amount", "small"))
        heading = hbox((label("How it holds a number", "title", wrap=True), 1), menu, gap=0)
        sliding = vbox(self.status, self.slider, ends, gap=0)
        self.setLayout(vbox(heading, self.choice, (self.grid, 1), sliding))

    def _fill_menu(self, menu: QMenu) -> None:
        codes, item = self._codes, partial(menu_item, menu)
        for level, title in _BRUSHES.items():
            choose = partial(setattr, self.grid, "brush", level)
            item(f"Brush: {title}", choose, level == self.grid.brush)
        menu.addSeparator()
        item("Add a unit", codes.add_unit, enabled=codes.matrix.shape[1] < MAX_UNITS)
        item("Remove a unit", codes.remove_unit, enabled=codes.matrix.shape[1] > 1)
        item("Mirror: swap 1 with 18, 2 with 17…", codes.mirror)
        for what in ("numbers", "units"):
            item(f"Shuffle the {what}", partial(codes.shuffle, what))
        menu.addSeparator()
        item("New blank code", codes.add)
        item("New copy of this code", partial(codes.add, codes.shown))
        item("Import from sheets…", self._import)
        menu.addSeparator()
        own = bool(codes.shown.matrix)
        item("Race it against numerosity", self._race, enabled=own)
        item("Rename…", self._rename, enabled=own)
        for ending, title in _SHEETS.items():
            item(f"Export as {title}…", partial(self._export, ending), enabled=own)
        item("Remove", codes.remove, enabled=own)

    def _race(self) -> None:
        self._workspace.studies.race([self._codes.ready().name])

    def _rename(self) -> None:
        name = dialogs.ask_for_text(self, "Name of this code", self._codes.shown.name)
        if name is not None:
            self._codes.rename(name)

    def _import(self) -> None:
        if paths := dialogs.ask_for_files(self, "Import codes", "Sheets (*.csv *.tsv *.xlsx)"):
            take_codes(self._workspace, paths)

    def _export(self, ending: str) -> None:
        name = sheet_name(self._codes.shown).removesuffix("csv") + ending
        if path := dialogs.ask_where_to_save(self, name, _SHEETS[ending]):
            self._codes.export_sheet(path)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        codes, code, theme = self._codes, self._codes.shown, self._workspace.appearance.theme
        titles = {known.name: known.title for known in (*CODES.values(), *codes.own)}
        if roomy := self.width() > theme.px(_ROOMY):
            titles |= {name: f"{titles[name]}: {word}" for name, word in _IN_A_WORD.items()}
        side = theme.px(0.95 if roomy else 0.7)
        self.setContentsMargins(side, theme.px(0.7), side, side)  # level with the figures' titles
        self.choice.offer(titles)
        self.choice.display(code.name)
        self.grid.refresh()
        self.slider.display(codes.width or int((codes.matrix[-1] > 0.5).sum()))
        set_role(self.slider, "" if codes.width else "idle")
        cause = codes.why_untrainable(code) if code.matrix else ""
        blank = not codes.matrix.any()
        self.status.setText(_BLANK if blank else cause or self.handicap or _INVITATION)
        self.status.setToolTip(cause)
        set_role(self.status, "small_error" if cause and not blank else "small")
        # As many lines whatever it says: the grid must not move under the brush.
        self.status.setFixedHeight(
            (2 if roomy else 3) * self.status.fontMetrics().lineSpacing() + 2
        )
