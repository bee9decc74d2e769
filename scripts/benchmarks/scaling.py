"""Time and memory of the app for a study with ten times the networks."""

from collections.abc import Iterator

import psutil

from benchmarks import Row
from benchmarks._measure import megabytes
from benchmarks._window import Watch, every, open_window
from ui.selftest.driver import Driver, expect


def _study(driver: Driver, networks: int) -> tuple[Watch, float]:
    """And the peak megabytes."""
    studies, sizes = driver.workspace.studies, []
    studies.remove()
    studies.entrants.set_networks(networks)
    driver.click("Compare")
    with every(100, lambda: sizes.append(megabytes(psutil.Process()))):
        watch = Watch(driver, lambda: not driver.workspace.worker.busy)
    expect(studies.study.complete, "a complete study")
    return watch, max(sizes)


def measure() -> Iterator[Row]:
    with open_window() as driver:
        driver.workspace.state.choose_preset("standard")
        driver.open_page("compare")
        (few, few_peak), (many, many_peak) = _study(driver, 20), _study(driver, 200)
    yield Row(
        "200 networks a code, in the window",
        f"{many.seconds:.1f} s",
        f"20, {few.seconds:.1f} s",
        many.seconds / few.seconds,
        at_most=11,
    )
    what, reference = "the app and its children", f"20, {few_peak:.0f} MB"
    yield Row("their peak memory", what, reference, many_peak, " MB", at_most=500)
    longest, reference = f"longest {many.lag(100):.0f} ms", f"20, {few.lag():.0f} ms"
    yield Row("their p99 lag", longest, reference, many.lag(), " ms", at_most=50)
