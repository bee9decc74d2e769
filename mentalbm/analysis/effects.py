"""The size and tie effects of people and of one code's networks, measured in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times
from mentalbm.analysis.history import History
from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import Study
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.arrays import Array
from mentalbm.human.roster import Roster
from mentalbm.human.table import HumanTable, several_formats
from mentalbm.model.codes import Code
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.protocol import Network
from mentalbm.model.settings import Settings

# What an interval over one person's trials needs.
FEWEST_NON_TIES, FEWEST_SUMS, FEWEST_TIES = 12, 5, 4
_ROSTER_HEADER = (
    "name operation counts group trials accuracy median_ms slope_ms tie_effect_ms flags format"
)


@dataclass(frozen=True, eq=False)
class Networks:
    """A study's networks of one code, or the live network."""

    code: Code
    settings: Settings
    times: Times
    accuracy: float
    name: str  # in a few words
    origin: str  # with their settings and seeds
    members: tuple[Network, ...]

    @property
    def partial(self) -> bool:
        return self.accuracy < PARTIAL_BELOW

    @property
    def subject(self) -> str:
        """Of a sentence about them."""
        return "the networks" if len(self.members) > 1 else "the network"

    @staticmethod
    def of_study(study: Study, name: str, code: str, settings: Settings) -> "Networks":
        """Measured again if the recall settings are not the study's."""
        group = study.groups[code]
        recalls = [
            outcome.recall
            if settings == study.plan.settings
            else outcome.network.with_settings(settings).recall()
            for outcome in group.outcomes
        ]
        times = Times(group.task.operands, np.array([recall.times for recall in recalls]))
        accuracy = float(np.mean([recall.accuracy for recall in recalls]))
        origin = f"{name}; {replace(study.plan, settings=settings).in_words()}"
        who = f"{len(recalls)} {'networks' if len(recalls) > 1 else 'network'} from {name}"
        who += ", tutored" if group.tutored_epochs.any() else ""
        return Networks(study.code(code), settings, times, accuracy, who, origin, group.networks)

    @staticmethod
    def of_live(history: History) -> "Networks":
        network, recall = history.network, history.recall
        origin = f"{network.settings.in_words()}; network {network.seed}; round {network.epoch}"
        times = Times(network.task.operands, recall.times[None])
        name = "1 network, tutored" if network.tutored_epochs else "1 network"
        code, settings = network.number_code, network.settings
        return Networks(code, settings, times, recall.accuracy, name, origin, (network,))


class Effects(NamedTuple):
    size_r: Estimate  # like the slope, without the ties
    slope: Estimate
    tie_effect: Estimate  # how far the ties lie from the line through the rest


def _tie_gap(times: Times, y: Array) -> Array:
    """The ties' mean in y (..., problems), less the line through the rest at their size."""
    ties, sums = stats.is_tie(times.operands), times.sizes()
    at = stats.mean(np.where(np.isnan(y[..., ties]), np.nan, sums[ties]))
    return stats.mean(y[..., ties]) - stats.fitted(sums[~ties], y[..., ~ties], at)


def effects(times: Times, predictor: str = "sum") -> Effects:
    """The intervals of the slope and the ties are over the rows; for one row, over its problems."""
    rest = times.without_ties()
    slope, tie = rest.slope(predictor), stats.estimate(partial(_tie_gap, times), times.rows)
    timed = times.only(~np.isnan(times.means))
    others, ties = timed.without_ties(), timed.ties()
    count, sums = len(others.operands), len(set(others.sizes()))
    if len(times.rows) == 1 and count >= FEWEST_NON_TIES and sums >= FEWEST_SUMS:
        slope = stats.estimate_over_facts(stats.slope, others.sizes(predictor), others.means)
        if len(ties.operands) >= FEWEST_TIES:
            tie = _tie_gap_over_problems(others, ties)
    return Effects(rest.size_r(predictor), slope, tie)


def _tie_gap_over_problems(others: Times, ties: Times) -> Estimate:
    """Both the ties and the line that they are set against could have come out otherwise."""
    x, y, middle = others.sizes(), others.means, ties.sizes().mean()
    gaps = ties.means - stats.fitted(x, y, ties.sizes())
    picks = stats.resampled_rows(len(x))[::-1]  # reversed, since both draw from the same seed
    line_errors = stats.fitted(x[picks], y[picks], middle) - stats.fitted(x, y, middle)
    samples = stats.mean(gaps[stats.resampled_rows(len(gaps))])[: len(picks)] - line_errors
    return stats.widened(stats.mean(gaps), samples, len(gaps))


def personal_figures(roster: Roster, operation: str) -> Array:
    """(people, 5): trials, accuracy, and in ms the median, the slope and the tie effect."""
    times = Times(OPERATIONS[operation].terms(roster.operands), roster.times)
    rest = times.without_ties()
    slopes, ties = stats.slope(rest.sizes(), rest.rows), _tie_gap(times, times.rows)
    answers = roster.trials, roster.accuracy.round(4), roster.median_ms
    return np.column_stack([*answers, slopes.round(2), ties.round(1)])


def roster_rows(tables: Sequence[HumanTable]) -> list[Sequence[object]]:
    """The header, then a row for each person of each table. What is unknown is NaN or empty."""
    rows: list[Sequence[object]] = [_ROSTER_HEADER.split()]
    for table in tables:
        roster = table.require_roster()
        counts = np.where(roster.in_table, "yes", "no").tolist()
        for person, figures in enumerate(personal_figures(roster, table.operation).tolist()):
            who = roster.name_of(person), table.operation, counts[person], roster.groups[person]
            rows.append([*who, *figures, "; ".join(roster.flags_of(person)), table.format])
    return rows if several_formats(tables) else [row[:-1] for row in rows]
