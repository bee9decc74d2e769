"""What becomes of sheets that are dropped on the window: drawn codes, or reaction times."""

from collections.abc import Sequence
from pathlib import Path

from mentalbm.model.drawn import NUMBERS

from ..commands import attempt
from .core import Workspace


def take_sheets(workspace: Workspace, paths: Sequence[Path]) -> None:
    """One sheet with a code opens in the editor. More are a class's, and make a gallery."""
    from mentalbm.code_files import hold_codes, looks_like_code  # the readers load late

    def take(are_codes: bool) -> None:
        read = workspace.compare.class_codes.read if are_codes else workspace.people.import_files
        attempt(read, paths)

    if len(paths) > 1 or paths[0].is_dir() or paths[0].suffix.lower() == ".zip":
        workspace.worker.compute_in_steps(object(), hold_codes(paths), take)
    elif looks_like_code(paths[0]):
        take_codes(workspace, paths)
    else:
        take(False)


def take_codes(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Keep all as the user's own, or none. One opens in the editor, and several race at once."""
    from mentalbm.code_files import read_code

    state, codes = workspace.state, workspace.codes
    imported = codes.add_all([read_code(path) for path in paths])
    ready = [code.name for code in imported if code.name in state.codes]
    if len(imported) > 1 and ready:
        workspace.studies.race(ready)
    else:
        codes.choose(imported[0].name)
        state.show_page("explore")
    if square := [f"“{code.name}”" for code in imported if len(code.matrix[0]) == NUMBERS]:
        state.tell(f"{', '.join(square)}: 18 by 18, so it was read with a row for each number.")
    if len(imported) > 1 and len(ready) < len(imported):
        left_out = (code for code in imported if code.name not in ready)
        causes = (f"“{code.name}” is left out. {codes.why_untrainable(code)}" for code in left_out)
        state.show_error("\n".join(causes))
