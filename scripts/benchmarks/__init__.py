"""The benchmark's sections: each module not starting with "_" yields Rows from `measure()`."""

from dataclasses import dataclass

HEADING = "| what | measured | beside | result | target | met |\n" + "| --- " * 6 + "|"


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    beside: str
    result: float
    unit: str = "×"
    at_least: float | None = None
    at_most: float | None = None

    def markdown(self) -> str:
        target, met = "", ""
        if self.at_least is not None:
            target, met = f"≥ {self.at_least:g}{self.unit}", _yes(self.result >= self.at_least)
        elif self.at_most is not None:
            target, met = f"≤ {self.at_most:g}{self.unit}", _yes(self.result <= self.at_most)
        cells = (
            self.what,
            self.measured,
            self.beside,
            f"{float(f'{self.result:.3g}'):g}{self.unit}",
            target,
            met,
        )
        return f"| {' | '.join(cells)} |"


def _yes(met: bool) -> str:
    return "yes" if met else "**no**"
