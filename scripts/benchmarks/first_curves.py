"""How soon after Compare is pressed a curve of every code has been painted."""

from collections.abc import Iterator
from time import perf_counter

from benchmarks import Row
from benchmarks._window import Watch, open_window


def measure() -> Iterator[Row]:
    with open_window() as d:
        d.workspace.state.choose_preset("standard")
        d.open_page("compare")
        studies, view, painted = d.workspace.studies, d.window.page.figure, []

        def note_frame() -> None:
            shown = studies.shown
            codes = tuple(shown.comparison.study.groups)
            if view.figure is shown.figure and codes == studies.entrants.names:
                painted.append(perf_counter())

        start = perf_counter()
        d.click("Compare")
        Watch(d, lambda: painted and not studies.running, note_frame)
        first, whole = painted[0] - start, perf_counter() - start
    yield Row(
        "a first curve of every code on screen",
        f"{first:.2f} s",
        f"the whole study, {whole:.1f} s",
        100 * first / whole,
        "%",
        at_most=20,
    )
