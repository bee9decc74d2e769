"""The export menu of one figure."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from ..figures.spec import Figure
from ..widgets.controls import menu_item
from ..workspace.state import State
from .dialog import FORMAT_TITLES, ExportDialog, copy_figure
from .formats import Sheet


def open_export(figure: Figure, parent: QWidget, state: State, ending: str = "png") -> None:
    ExportDialog(figure, ending, parent.window(), state).open()


def fill_export_menu(menu: QMenu, figure: Figure, parent: QWidget, state: State) -> None:
    menu_item(menu, "Copy as a picture", lambda: copy_figure(figure, Sheet(), state))
    menu.addSeparator()
    for ending, title in FORMAT_TITLES.items():
        menu_item(menu, f"Save {title}…", partial(open_export, figure, parent, state, ending))
