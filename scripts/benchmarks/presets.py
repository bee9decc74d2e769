"""What the other presets' studies cost."""

from collections.abc import Iterator

from benchmarks import Row
from benchmarks._measure import default_plan, timed_study


def measure() -> Iterator[Row]:
    _, standard = timed_study(default_plan())
    for preset in ("noisy", "supervised"):
        _, seconds = timed_study(default_plan(preset))
        yield Row(
            f"the `{preset}` study",
            f"{seconds:.1f} s",
            f"`standard`, {standard:.1f} s",
            seconds / standard,
        )
