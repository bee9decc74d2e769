"""Studies in the window: the default one, and one with ten times the networks."""

from collections.abc import Iterator
from time import perf_counter

from scripts.benchmarks import Row
from scripts.benchmarks._measure import megabytes, standard_study
from scripts.benchmarks._window import Watch, every, open_window
from tests.ui.driver import Driver, expect


def _study(driver: Driver) -> tuple[Watch, float, float]:
    """Also the seconds until every code's curve was painted, and the peak megabytes."""
    studies, painted, sizes = driver.workspace.studies, [], []

    def note_frame() -> None:
        shown = driver.workspace.compare.shown.comparison.study
        if shown.plan is studies.study.plan and len(shown.groups) == len(shown.plan.codes):
            painted.append(perf_counter() - start)

    start = perf_counter()
    studies.run()
    with every(1000, lambda: sizes.append(megabytes())):
        watch = Watch(driver, lambda: painted and not driver.workspace.worker.busy, note_frame)
    expect(studies.study.complete, "a complete study")
    return watch, painted[0], max(sizes)


def measure() -> Iterator[Row]:
    with open_window() as driver:
        driver.open_page("compare")
        driver.workspace.studies.remove()  # the one that ran by itself
        driver.wait_until_idle()
        _, before = standard_study()
        few, first_curves, few_peak = _study(driver)
        standard = (before + standard_study()[1]) / 2
        count, seconds = len(driver.workspace.studies.study.outcomes), f"{few.seconds:.1f} s"
        what, beside = f"the window's study of {count}", f"`standard`'s of 100, {standard:.1f} s"
        yield Row(what, seconds, beside, few.seconds / standard, at_most=1.35)
        share = 100 * first_curves / few.seconds
        yield Row(
            "all its curves on screen", f"{first_curves:.1f} s", seconds, share, "%", at_most=25
        )

        selection = driver.workspace.studies.selection
        selection.set_networks(10 * selection.plan().networks)
        driver.workspace.studies.remove()
        many, _, peak = _study(driver)
    ratio, longest = many.seconds / few.seconds, f"longest {many.lag(100):.0f} ms"
    yield Row("ten times the networks", f"{many.seconds:.1f} s", seconds, ratio, at_most=11)
    yield Row("their peak memory", "with children", f"{few_peak:.0f} MB", peak, " MB", at_most=500)
    yield Row("their p99 lag", longest, f"{few.lag():.0f} ms", many.lag(), " ms", at_most=50)
