"""The card on which a code is chosen, slid from a place to an amount, or painted."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu

from mentalbm.charts import code_colour
from mentalbm.model.codes import CODES
from mentalbm.model.drawn import MAX_UNITS, NUMBERS

from ...figures.repeat import sheet_name
from ...style.appearance import Appearance
from ...style.stylesheet import set_role
from ...widgets import dialogs
from ...widgets.controls import Choice, label, menu_button, menu_item, slider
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
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace, self._codes = workspace, workspace.codes
        self._appearance = appearance
        self.handicap = ""  # the likely reason why the code's network has failed, if it has
        codes, attempt = workspace.codes, workspace.state.attempt
        self.choice = Choice("Code", partial(attempt, codes.choose), tip="The number code (C)")
        self.choice.fit_characters(6)
        self.grid = grid = PaintGrid(appearance)
        grid.painted.connect(self._keep_stroke)
        grid.unit_wanted.connect(partial(attempt, codes.add_unit))
        grid.unit_unwanted.connect(partial(attempt, codes.remove_unit))
        tip = "How many units in a row are on for a number"
        name = "From a place to an amount"
        self.slider = slider(name, partial(attempt, codes.set_width), tip, lowest=1)
        self.slider.setMaximum(NUMBERS)
        self.slider.setPageStep(1)
        self.status = label(wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignBottom)
        menu = menu_button("Edit", self._fill_menu, "quiet", "Brushes, tools and files")
        ends = hbox(label("a place", "small"), None, label("an amount", "small"))
        self._layout = vbox(
            hbox((label("How it holds a number", "title", wrap=True), 1), menu, gap=0),
            self.choice,
            (grid, 1),
            vbox(self.status, self.slider, ends, gap=0),
        )
        self.setLayout(self._layout)

    def _doing(self, command: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return lambda: self._workspace.state.attempt(command, *arguments)

    def _keep_stroke(self) -> None:
        if not self._workspace.state.attempt(self._codes.set_matrix, self.grid.matrix):
            self.refresh()  # a stroke that was refused is taken off

    def _fill_menu(self, menu: QMenu) -> None:
        codes, doing = self._codes, self._doing
        for level, title in _BRUSHES.items():
            choose = partial(setattr, self.grid, "brush", level)
            menu_item(menu, f"Brush: {title}", choose, level == self.grid.brush)
        menu.addSeparator()
        units = codes.matrix.shape[1]
        menu_item(menu, "Add a unit", doing(codes.add_unit), enabled=units < MAX_UNITS)
        menu_item(menu, "Remove a unit", doing(codes.remove_unit), enabled=units > 1)
        menu_item(menu, "Mirror: swap 1 with 18, 2 with 17…", doing(codes.mirror))
        for what, title in (("numbers", "Shuffle the numbers"), ("units", "Shuffle the units")):
            menu_item(menu, title, doing(codes.shuffle, what))
        menu.addSeparator()
        menu_item(menu, "New blank code", doing(codes.add))
        menu_item(menu, "New copy of this code", doing(codes.add, codes.shown))
        menu_item(menu, "Import from sheets…", doing(self._import))
        menu.addSeparator()
        own = bool(codes.shown.matrix)
        menu_item(menu, "Race it against numerosity", doing(self._race), enabled=own)
        menu_item(menu, "Rename…", doing(self._rename), enabled=own)
        for ending, title in _SHEETS.items():
            menu_item(menu, f"Export as {title}…", doing(self._export, ending), enabled=own)
        menu_item(menu, "Remove", doing(codes.remove), enabled=own)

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
        codes, code = self._codes, self._codes.shown
        titles = {known.name: known.title for known in (*CODES.values(), *codes.own)}
        if (ems := self.width() / self._appearance.theme.em) > _ROOMY:
            titles |= {name: f"{titles[name]}: {word}" for name, word in _IN_A_WORD.items()}
        top = self._appearance.theme.px(0.7)
        side = self._appearance.theme.px(0.95) if ems > _ROOMY else top
        self._layout.setContentsMargins(side, top, side, side)  # level with the figures' titles
        self.choice.offer(titles)
        self.choice.display(code.name)
        self.grid.display(codes.matrix, code_colour(code))
        self.slider.display(codes.width or int((codes.matrix[-1] > 0.5).sum()))
        set_role(self.slider, "" if codes.width else "idle")
        cause = codes.why_untrainable(code) if code.matrix else ""
        blank = not codes.matrix.any()
        self.status.setText(_BLANK if blank else cause or self.handicap or _INVITATION)
        self.status.setToolTip(cause)
        set_role(self.status, "small_error" if cause and not blank else "small")
        # As many lines whatever it says: the grid must not move under the brush.
        lines = 2 if ems > _ROOMY else 3
        self.status.setFixedHeight(lines * self.status.fontMetrics().lineSpacing() + 2)
