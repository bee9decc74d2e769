"""A figure's own menu: copy it, save it, or copy what computes it again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from mentalbm.charts import Figure, Repeat
from mentalbm.jobs.steps import Steps
from mentalbm.model.codes import Code

from ..figures.repeat import sheet_name
from ..widgets import dialogs
from ..widgets.controls import menu_item
from ..workspace.state import State
from .choices import last_options
from .dialog import FORMAT_TITLES, copy_figure, open_export
from .progress_dialog import run_with_progress


def copy_as_picture(figure: Figure, parent: QWidget, state: State) -> None:
    copy_figure(figure, last_options(parent), state)


def copy_repeat(make: Callable[[], Repeat], python: bool, parent: QWidget, state: State) -> None:
    from mentalbm.code_files import write_code  # the readers load late

    repeat, where = make(), ""
    sheets: dict[Path, Code] = {}  # the codes as they were trained, which the editor may not hold
    if repeat.sheets and (repeat.python_reads_sheets or not python):
        folder = dialogs.ask_for_folder(parent, "Choose a folder for the drawn codes' sheets")
        if not folder:
            return
        sheets = {folder / sheet_name(code): code for code in repeat.sheets}
        taken = ", ".join(path.name for path in sheets if path.exists())
        if taken and not dialogs.ask(parent, f"The folder already has {taken}.", yes="Replace"):
            return
        where = f" Run it in {folder}."

    def check_and_copy() -> Steps[None]:
        if repeat.check:
            yield from repeat.check()
        for path, code in sheets.items():
            write_code(path, code)
        QGuiApplication.clipboard().setText(repeat.python if python else repeat.command)
        what = "Python" if python else "command"
        state.tell(f"Copied the {what} that repeats this result.{where}")

    run_with_progress("Checking that it gives the same result…", check_and_copy(), parent, state)


def fill_export_menu(menu: QMenu, figure: Figure, parent: QWidget, state: State) -> None:
    menu_item(menu, "Copy as a picture", partial(copy_as_picture, figure, parent, state))
    if figure.repeat:
        for title, python in (("Copy as command", False), ("Copy as Python", True)):
            menu_item(menu, title, partial(copy_repeat, figure.repeat, python, parent, state))
    menu.addSeparator()
    for ending, title in FORMAT_TITLES.items():
        menu_item(menu, f"Save {title}…", partial(open_export, figure, parent, state, ending))
