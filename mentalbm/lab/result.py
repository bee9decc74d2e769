"""What an experiment was given and what it found, as plain data that a saved file can hold."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mentalbm.analysis.statistics import Quantity
from mentalbm.analysis.study import describe_seeds
from mentalbm.analysis.summary import people_and_task
from mentalbm.charts import Plot, Statement
from mentalbm.errors import InputError
from mentalbm.human.table import HumanTable
from mentalbm.lab.options import named_codes
from mentalbm.model.codes import Code, get_code
from mentalbm.model.settings import MAX_SEED, Settings, Value, show

CSV_HEADER = ("chart", "panel", "x_axis", "y_axis", "series", "x", "y", "low", "high", "partial")


def _number_or_text(name: str) -> int | str:
    """A category such as "+1" is a number to a spreadsheet. A name such as "007" is not."""
    return int(name.replace("−", "-")) if re.fullmatch(r"[+−]?[1-9][0-9]*", name) else name


@dataclass(frozen=True, eq=False)
class Chart:
    """Plots that stand side by side."""

    title: str
    plots: Sequence[Plot]
    mark: Statement | None = None  # if every chart has one, the marks make a scorecard
    rule: str = ""  # what earns the mark

    def rows(self) -> Iterator[list[object]]:
        """A row a point, under `CSV_HEADER`: x is what was varied, and y what was measured."""
        for plot in self.plots:
            turned = bool(plot.y.names)
            varied, measured = (plot.y, plot.x) if turned else (plot.x, plot.y)
            places = {place: _number_or_text(name) for place, name in varied.names}
            for series in plot.series:
                about = [self.title, plot.title, varied.label, measured.label, series.label]
                xs, ys = (series.y, series.x) if turned else (series.x, series.y)
                interval = series.low, series.high
                for i, (x, y) in enumerate(zip(xs.tolist(), ys.tolist(), strict=True)):
                    ends = [None if end is None else float(end[i]) for end in interval]
                    partial = int(series.hollow[i]) if series.hollow else None
                    yield [*about, places.get(x, x), y, *ends, partial]


@dataclass(frozen=True)
class Citation:
    """People whose reaction times an experiment used."""

    credit: str
    note: str  # who they are, and what they did

    @staticmethod
    def of(people: HumanTable) -> "Citation":
        who = f"{people.title}, {people.operation}: {people_and_task(people)}"
        return Citation(people.credit, f"{who}. {people.credit}.")


@dataclass(frozen=True, eq=False)
class Findings:
    """Every sentence is computed from the numbers, and written in a student's words."""

    headline: str  # the answer to the question, in one sentence
    detail: str  # the figures that it rests on
    table: Sequence[Sequence[Quantity | str]]  # the first row is the header
    charts: Sequence[Chart]  # one or two, unless they have marks
    notes: Sequence[str] = ()  # how to read the table and the charts
    caveat: str = ""  # one sentence, which goes with the headline and with every figure
    sources: Sequence[Citation] = ()

    @property
    def marks(self) -> list[Statement]:
        return [chart.mark for chart in self.charts if chart.mark]

    @property
    def all_notes(self) -> list[str]:
        return [*filter(None, self.notes), *(source.note for source in self.sources)]


@dataclass(frozen=True)
class Setup:
    """All that decides an experiment's outcome."""

    settings: Settings
    options: Mapping[str, Value]
    seed: int  # network i of every condition has the seed `seed + i`
    networks: int
    drawn: tuple[Code, ...] = ()  # the drawn codes that the options name, as they were then

    def __post_init__(self) -> None:
        if not 0 <= self.seed <= self.seed + self.networks - 1 <= MAX_SEED:
            raise InputError(
                f"Seeds end at {MAX_SEED}, so {self.networks} networks cannot start at {self.seed}."
            )

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.networks)

    def __getitem__(self, option: str) -> Any:
        return self.options[option]

    @property
    def codes(self) -> list[Code]:
        """Those that the options name."""
        drawn = {code.name: code for code in self.drawn}
        return [drawn.get(name) or get_code(name) for name in named_codes(self.options)]

    def describe(self) -> str:
        """In the public names, for commands. The name of a drawn code keeps its capitals."""
        options = ", ".join(
            f"{name}={value if isinstance(value, str) else show(value)}"
            for name, value in self.options.items()
            if name != "networks" and value != ""
        )
        parts = [self.settings.describe(), options, describe_seeds(self.seeds)]
        return "; ".join(filter(None, parts))


@dataclass(frozen=True)
class Result:
    experiment: str  # its name
    setup: Setup
    findings: Findings
    repeatable: bool = True  # false if an earlier version made it, with other methods

    def rows(self) -> Iterator[Sequence[object]]:
        """The header, then every plotted number."""
        yield CSV_HEADER
        for chart in self.findings.charts:
            yield from chart.rows()
