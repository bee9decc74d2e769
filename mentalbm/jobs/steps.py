"""Long work as a generator: it yields its progress, returns its result, and is closed to cancel."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Progress(Generic[T]):
    fraction: float
    partial: T | None = None  # the result so far, from work that has one


Steps = Generator[Progress[Any], None, T]


def relay(
    steps: Steps[T], retell: Callable[[Progress[T]], Progress[U]]
) -> Generator[Progress[U], None, T]:
    """The same work and result, with each report passed through `retell`."""
    with closing(steps):
        while True:
            try:
                progress = next(steps)
            except StopIteration as end:
                return end.value
            yield retell(progress)


def part(steps: Steps[T], start: float, share: float) -> Steps[T]:
    """The steps as one stretch of a longer job, which begins at the fraction `start` of it."""
    return relay(steps, lambda progress: Progress(start + share * progress.fraction))


def in_turn(jobs: Sequence[Steps[T]]) -> Steps[list[T]]:
    """One job after the other, each with an equal share of the progress."""
    results = []
    for done, job in enumerate(jobs):
        results.append((yield from part(job, done / len(jobs), 1 / len(jobs))))
    return results


def for_each(function: Callable[[T], U], items: Sequence[T]) -> Steps[list[U]]:
    """The function's value for each item. One call should be too short to notice."""
    values = []
    for item in items:
        values.append(function(item))
        yield Progress(len(values) / len(items))
    return values


def finish(steps: Steps[T], show: Callable[[float], None] = lambda fraction: None) -> T:
    """Do all the work now, and return its result. `show` is told each fraction done."""
    with closing(steps):
        while True:
            try:
                show(next(steps).fraction)
            except StopIteration as end:
                return end.value
