"""What becomes of sheets that are dropped on the window: codes to race, or reaction times."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from mentalbm.model.drawn import MAX_DRAWN, NUMBERS

from .core import Workspace


def take_sheets(workspace: Workspace, paths: Sequence[Path]) -> None:
    from mentalbm.code_files import looks_like_code  # the readers load late

    # A class's reaction times come in hundreds of files, and are not read twice.
    if any(map(looks_like_code, paths[:MAX_DRAWN])):
        take_codes(workspace, paths)
    else:
        workspace.people.import_files(paths)


def take_codes(workspace: Workspace, paths: Sequence[Path]) -> None:
    """One code opens in the editor. Several race at once."""
    state, codes = workspace.state, workspace.codes
    imported = codes.import_sheets(paths)
    ready = [code.name for code in imported if code.name in state.codes]
    if len(imported) > 1 and ready:
        race(workspace, ready)
    else:
        codes.edit(imported[0].name)
        state.show_page("explore")
    if square := [f"“{code.name}”" for code in imported if len(code.matrix[0]) == NUMBERS]:
        state.tell(f"{', '.join(square)}: 18 by 18, so it was read with a row for each number.")
    if len(imported) > 1 and len(ready) < len(imported):
        left_out = (code for code in imported if code.name not in ready)
        causes = (f"“{code.name}” is left out. {codes.why_untrainable(code)}" for code in left_out)
        state.show_error("\n".join(causes))


def race(workspace: Workspace, names: Iterable[str]) -> None:
    """One study of these codes and numerosity."""
    workspace.studies.entrants.choose_codes(["numerosity", *names])
    workspace.state.show_page("compare")
    workspace.studies.run()
