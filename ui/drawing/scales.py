"""An axis made concrete: its range, its ticks and where a value falls along it."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array
from mentalbm.charts import Axis


def number(value: float) -> str:
    """Three significant digits or the whole number, with a real minus sign."""
    if math.isnan(value):
        return "none"
    text = f"{value:.0f}" if abs(value) >= 100 else f"{value:z.3g}"
    return text.replace("-", "−")


@dataclass(frozen=True)
class AxisScale:
    axis: Axis
    low: float  # as plotted: the logarithm, on a log axis
    high: float

    @staticmethod
    def fit(axis: Axis, data: Iterable[Array], margin: float) -> "AxisScale":
        values = AxisScale(axis, 0, 1).plotted(
            np.concatenate([[], *data] if axis.span is None else [axis.span])
        )
        values = values[np.isfinite(values)]
        if axis.span is not None and len(values) == 2:
            low, high = values  # may run downward
        else:
            low, high = (values.min(), values.max()) if len(values) else (0, 1)
        pad = margin * (high - low) if abs(high - low) > 1e-9 else 1
        return AxisScale(axis, float(low - pad), float(high + pad))

    def plotted(self, values: Array | float) -> Array:
        values = np.asarray(values, float)
        return np.log10(np.where(values > 0, values, np.nan)) if self.axis.log else values

    def share(self, values: Array | float) -> Array:
        """0 at the low end of the axis, 1 at the high end."""
        return (self.plotted(values) - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        """What lies so far along the axis."""
        plotted = self.low + share * (self.high - self.low)
        return 10**plotted if self.axis.log else plotted

    def label(self, value: float) -> str:
        for at, name in self.axis.names:
            if at == value:
                return name
        return f"{value:z.0%}" if self.axis.percent else number(value)

    def ticks(self, length: float, needs: Callable[[str], float]) -> list[tuple[float, str]]:
        """The finest round ticks whose labels, each needing so many pixels, fit the length."""
        ticks: list[tuple[float, str]] = []
        for values in self._candidates():
            shares = self.share(values)
            inside = (shares > -1e-9) & (shares < 1 + 1e-9)
            coarser = [
                (share, self.label(value) if self.axis.names or self.axis.percent else _tick(value))
                for share, value in zip(shares[inside].tolist(), values[inside], strict=True)
            ]
            if ticks and len(coarser) < 2:
                break
            ticks = coarser
            if len(ticks) < 2:
                break
            sizes = np.array([needs(label) for _, label in ticks])
            if (np.abs(np.diff(shares[inside])) * length >= (sizes[1:] + sizes[:-1]) / 2).all():
                break
        return ticks

    def _candidates(self) -> Iterator[Array]:
        """Sets of tick values, from fine to coarse."""
        low, high = sorted((self.low, self.high))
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


def _tick(value: float) -> str:
    return f"{round(value, 10):z.6g}".replace("-", "−")
