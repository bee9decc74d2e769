"""Long work as generators: each yield is a chance to show progress, or to cancel by closing."""

from collections import deque
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")
Steps = Generator[float, None, T]  # yields the share done, and returns its result


@dataclass(frozen=True)
class Progress(Generic[T]):
    fraction: float
    partial: T | None = None  # in the last report only


def part(steps: Steps[T], start: float, share: float) -> Steps[T]:
    """The steps as one stretch of a longer job."""
    with closing(steps):
        while True:
            try:
                done = next(steps)
            except StopIteration as stop:
                return stop.value
            yield start + share * done


def reports(steps: Steps[T]) -> Generator[Progress[T], None, None]:
    with closing(steps):
        while True:
            try:
                done = next(steps)
            except StopIteration as stop:
                yield Progress(1.0, stop.value)
                return
            yield Progress(min(done, 1.0))


def finish(work: Iterable[Progress[T]]) -> T:
    result = deque(work, maxlen=1)[0].partial
    assert result is not None
    return result
