"""How soon a study has something to draw for every code."""

from collections.abc import Iterator

from benchmarks import Row
from benchmarks._measure import default_plan, timed_study


def measure() -> Iterator[Row]:
    _, first, whole = timed_study(default_plan())
    yield Row(
        "a first curve for every code",
        f"{first:.2f} s",
        f"the whole study, {whole:.1f} s",
        100 * first / whole,
        "%",
        at_most=20,
    )
