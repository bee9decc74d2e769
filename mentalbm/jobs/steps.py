"""Long work as a generator: it yields its progress, returns its result, and is closed to cancel."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress(Generic[T]):
    fraction: float
    partial: T | None = None  # the result so far, from work that has one


Steps = Generator[Progress[T], None, T]


def part(steps: Steps[T], start: float, share: float) -> Generator[Progress[Any], None, T]:
    """The steps as one stretch of a longer job, which begins at the fraction `start` of it."""
    with closing(steps):
        while True:
            try:
                done = next(steps).fraction
            except StopIteration as end:
                return end.value
            yield Progress(start + share * done)


def finish(steps: Steps[T], show: Callable[[float], None] = lambda fraction: None) -> T:
    """Do all the work now, and return its result. `show` is told each fraction done."""
    with closing(steps):
        while True:
            try:
                show(next(steps).fraction)
            except StopIteration as end:
                return end.value
