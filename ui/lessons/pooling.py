"""The File menu's way to pool students' answers into one sheet."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from mentalbm.files import check_writable, write_table
from mentalbm.jobs.steps import Steps, part
from mentalbm.lessons import answers

from ..export.progress_dialog import run_with_progress
from ..widgets import dialogs
from ..workspace import Workspace


def pool_answers(window: QWidget, workspace: Workspace) -> None:
    paths = _ask_for_hand_ins(window)
    if paths and (out := dialogs.ask_where_to_save(window, "answers.xlsx", "Excel workbook")):
        steps = _pool(paths, out, workspace)
        run_with_progress("Reading the students' files…", steps, window, workspace.state)


def _ask_for_hand_ins(window: QWidget) -> list[Path]:
    title = "Students' saved work"
    where = dialogs.ask(
        window, "Where is the students' saved work?", folder="In a folder…", files="Zip or files…"
    )
    if where == "folder":
        return [folder] if (folder := dialogs.ask_for_folder(window, title)) else []
    return dialogs.ask_for_files(window, title, f"{title} (*.zip *.mbm*)") if where else []


def _pool(paths: list[Path], out: Path, workspace: Workspace) -> Steps[None]:
    check_writable(out)
    pool = yield from part(answers.pool_answers(paths, out), 0, 1)
    write_table(out, pool.rows())
    # The files are named after students, and the message may be on a projector.
    if pool.unread:
        workspace.state.show_error(f"{pool.describe()} Saved {out}, which says which and why.")
    else:
        workspace.state.tell(f"{pool.describe()} Saved {out}")
