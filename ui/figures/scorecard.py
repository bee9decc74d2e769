"""A card that sets people beside a network, with a row of two small plots for each comparison."""

from collections.abc import Sequence
from dataclasses import dataclass

from mentalbm.charts import Plot, Table


@dataclass(frozen=True, eq=False)
class Side:
    """People's or the network's half of a row."""

    plot: Plot
    figure: str  # the main one, in bold
    detail: str
    across: str  # each axis in one word
    up: str


@dataclass(frozen=True, eq=False)
class Score:
    title: str
    sides: Sequence[Side]
    mark: str
    symbol: str  # goes before the mark, so that colour is not all
    tone: str  # the colour of the mark
    caveat: str
    rule: str  # for the readout


@dataclass(frozen=True, eq=False)
class Scorecard(Table):
    """`rows` has only the header. A click on a score picks its place."""

    scores: Sequence[Score] = ()

    def records(self) -> list[list[object]]:
        records: list[list[object]] = [
            ["sign", "mark", "caveat", "series", "x_axis", "x", "y_axis", "y"]
        ]
        for score in self.scores:
            for plot in (side.plot for side in score.sides):
                names = dict(plot.x.names)
                for series in plot.series:
                    about = [score.title, score.mark, score.caveat, series.label]
                    records += (
                        [*about, plot.x.label, names.get(x, x), plot.y.label, y]
                        for x, y in zip(series.x.tolist(), series.y.tolist(), strict=True)
                    )
        return records
