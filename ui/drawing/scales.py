"""An axis made concrete: its range, its ticks and where a value falls along it."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from mentalbm.arrays import Array
from mentalbm.charts import Axis

_FAR = 1e6  # pixels; Qt cannot draw to a point much further outside a narrowed range


def number(value: float, digits: int = 3) -> str:
    """So many significant digits or the whole number, with a real minus sign."""
    if math.isnan(value):
        return "none"
    text = f"{value:.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:z.{digits}g}"
    return text.replace("-", "−")


class AxisScale:
    def __init__(
        self, axis: Axis, data: Iterable[Array], start: float, end: float, margin: float
    ) -> None:
        """It runs between two pixels, with a share of its range as a margin at either end."""
        self.axis, self._start, self._length = axis, start, end - start
        values = self._plotted(np.concatenate([[], *data] if axis.span is None else [axis.span]))
        values = values[np.isfinite(values)]
        if axis.span is not None and len(values) == 2:
            low, high = values  # may run downward
        else:
            low, high = (values.min(), values.max()) if len(values) else (0, 1)
        pad = margin * (high - low) if abs(high - low) > 1e-9 else 1
        self._low, self._range = float(low - pad), float(high - low + 2 * pad)

    def _plotted(self, values: Array | float) -> Array:
        values = np.asarray(values, float)
        return np.log10(np.where(values > 0, values, np.nan)) if self.axis.log else values

    def place(self, values: Array | float) -> Any:
        shares = (self._plotted(values) - self._low) / self._range
        return (self._start + shares * self._length).clip(-_FAR, _FAR)

    def value(self, place: float) -> float:
        plotted = self._low + (place - self._start) / self._length * self._range
        return 10**plotted if self.axis.log else plotted

    def label(self, value: float, digits: int = 3) -> str:
        written = f"{value:z.0%}" if self.axis.percent else number(value, digits)
        return dict(self.axis.names).get(value, written)

    def ticks(self, needs: Callable[[str], float]) -> list[tuple[float, str]]:
        """Places and labels of the finest round ticks that fit, if each needs so many pixels."""
        ticks: list[tuple[float, str]] = []
        for values in self._candidates():
            shares = (self._plotted(values) - self._low) / self._range
            values = values[(shares > -1e-9) & (shares < 1 + 1e-9)]
            if ticks and len(values) < 2:
                break
            places, labels = self.place(values), [self.label(value, 6) for value in values]
            ticks, sizes = list(zip(places, labels, strict=True)), np.array([*map(needs, labels)])
            if (np.abs(np.diff(places)) >= (sizes[1:] + sizes[:-1]) / 2).all():
                break
        return ticks

    def _candidates(self) -> Iterator[Array]:
        """Sets of tick values, from fine to coarse."""
        low, high = sorted((self._low, self._low + self._range))
        if self.axis.names:
            named = np.array([at for at, _ in self.axis.names])
            yield from (named[::stride] for stride in range(1, len(named) + 1))
        elif self.axis.log:
            decades = 10.0 ** np.arange(math.floor(low), math.ceil(high) + 1)
            if high - low < 2.5:
                yield np.outer(decades, [1, 2, 5]).ravel()
                yield np.outer(decades, [1, 3]).ravel()
            yield from (decades[::stride] for stride in (1, 2, 3, 5))
        else:
            unit = 10.0 ** math.floor(math.log10((high - low) / 10))
            for step in unit * np.array([1, 2, 5, 10, 20, 50, 100]):
                if (high - low) / step <= 11 and (step >= 1 or not self.axis.whole):
                    yield step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
