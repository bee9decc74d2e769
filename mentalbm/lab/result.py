"""What an experiment found, as immutable plain data that a saved file can hold."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from mentalbm.analysis.study import describe_seeds
from mentalbm.lab.charts import CSV_HEADER, Chart, require
from mentalbm.lab.options import split_items
from mentalbm.model.codes import Code, get_code
from mentalbm.model.settings import MAX_SEED, Settings, Value, show

Table = tuple[tuple[str, ...], ...]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    return (tuple(header), *map(tuple, rows))


def _text(value: Value) -> str:
    """As the command takes it. The name of a drawn code keeps its capitals."""
    return value if isinstance(value, str) else show(value)


@dataclass(frozen=True)
class Source:
    """People whose reaction times an experiment used."""

    credit: str
    note: str  # the one of the findings' notes that describes them


@dataclass(frozen=True)
class Mark:
    """The judgement on one chart of a card, whose two panels are people and the network."""

    result: Literal["shown", "not shown", "built in"]
    rule: str  # what the network must do for "shown"
    caveat: str = ""  # what we arranged or searched for, or why it could not be shown


@dataclass(frozen=True)
class Findings:
    sentence: str  # the answer to the question, computed from the numbers
    table: Table  # the header, then rows of text
    charts: tuple[Chart, ...]  # one or two, or one for each mark
    notes: tuple[str, ...] = ()  # how to read the table and the charts
    sources: tuple[Source, ...] = ()
    warning_column: bool = False  # the table's last column holds warnings about its rows
    marks: tuple[Mark, ...] = ()  # if there are any, the charts are the rows of one card
    caveat: str = ""  # goes with the sentence, and with every figure

    def __post_init__(self) -> None:
        widths = {len(row) for row in self.table}
        require(len(widths) == 1 and 0 not in widths, "the table is empty or ragged")
        if self.marks:
            paired = [len(chart.panels) for chart in self.charts] == [2] * len(self.marks)
            require(paired, "each mark must have a chart of two panels")
        else:
            require(len(self.charts) in (1, 2), "there must be one or two charts")


@dataclass(frozen=True)
class Setup:
    """All that decides an experiment's outcome."""

    settings: Settings
    options: Mapping[str, Value]
    seed: int  # network i of every condition has the seed `seed + i`
    networks: int
    drawn: tuple[Code, ...] = ()  # the drawn codes that the options name, as they were then

    def __post_init__(self) -> None:
        last = self.seed + self.networks - 1
        require(0 <= self.seed <= last, "there must be a network, with a seed of 0 or more")
        complaint = f"Seeds end at {MAX_SEED}, so {self.networks} networks cannot start at "
        require(last <= MAX_SEED, f"{complaint}{self.seed}.")

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.networks)

    def __getitem__(self, option: str) -> Any:
        return self.options[option]

    def listed(self, option: str) -> list[str]:
        """The items of a `ListOption`."""
        return split_items(str(self.options[option]))

    def code(self, name: str) -> Code:
        return next((code for code in self.drawn if code.name == name), None) or get_code(name)

    def differences(self, now: "Setup") -> dict[str, tuple[Value, Value]]:
        """The settings and options that have changed since, each with its old and new value."""
        before, after = self._values(), now._values()
        if self.settings.preset != now.settings.preset:  # which brings many changes of its own
            after = {name: after[name] for name in ("preset", *now.options, "seed")}
        pairs = {name: (before.get(name, ""), value) for name, value in after.items()}
        return {name: (old, new) for name, (old, new) in pairs.items() if old != new}

    def edited_codes(self, now: "Setup") -> list[str]:
        """The drawn codes that both use, but with other patterns."""
        present = {code.name: code for code in now.drawn}
        return [code.name for code in self.drawn if present.get(code.name, code) != code]

    def _values(self) -> dict[str, Value]:
        return {**self.settings.record(), **self.options, "seed": self.seed}

    def describe(self) -> str:
        shown = {name: _text(value) for name, value in self.options.items() if name != "networks"}
        options = ", ".join(f"{name}={text}" for name, text in shown.items() if text)
        return "; ".join(
            filter(None, [self.settings.describe(), options, describe_seeds(self.seeds)])
        )


@dataclass(frozen=True)
class Result:
    experiment: str  # its name
    setup: Setup
    findings: Findings

    @property
    def caption(self) -> str:
        return self.setup.describe()

    def rows(self) -> Iterator[Sequence[object]]:
        """The header, then every plotted number."""
        yield CSV_HEADER
        for chart in self.findings.charts:
            yield from chart.rows()
