"""The size and tie effects of people and of one code's networks, measured in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Match, Times, match_people, shared_problems
from mentalbm.analysis.history import History
from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import Study
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.roster import Roster
from mentalbm.human.table import HumanTable, several_formats
from mentalbm.model.codes import Code
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.protocol import Network
from mentalbm.model.settings import Settings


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
        members = tuple(outcome.network for outcome in group.outcomes)
        return Networks(study.code(code), settings, times, accuracy, who, origin, members)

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
    tie_effect: Estimate  # ties minus other problems of the same sum


def _ties_against_line(times: Times, y: Array) -> Array:
    """The ties' mean in y (..., problems), less the line through the rest at their size."""
    ties, sums = stats.is_tie(times.operands), times.sizes()
    at = stats.mean(np.where(np.isnan(y[..., ties]), np.nan, sums[ties]))
    return stats.mean(y[..., ties]) - stats.fitted(sums[~ties], y[..., ~ties], at)


def effects(times: Times, predictor: str = "sum") -> Effects:
    rest, tie_effect = times.without_ties(), partial(_ties_against_line, times)
    return Effects(
        rest.size_r(predictor), rest.slope(predictor), stats.estimate(tie_effect, times.rows)
    )


def each_persons_effects(roster: Roster, operation: str) -> tuple[Array, Array]:
    """(people,) twice, in ms: the slope over the sum without ties, and the ties against it."""
    times = Times(OPERATIONS[operation].terms(roster.operands), roster.times)
    rest = times.without_ties()
    return stats.slope(rest.sizes(), rest.rows), _ties_against_line(times, times.rows)


def roster_rows(tables: Sequence[HumanTable]) -> list[list[object]]:
    """The header, then a row for each person of each table. What is unknown is NaN or empty."""
    several = several_formats(tables)
    rows: list[list[object]] = [
        [
            "name", "operation", "counts", "group", "trials", "accuracy", "median_ms",
            "slope_ms", "tie_effect_ms", "flags", *(["format"] if several else []),
        ]
    ]  # fmt: skip
    for table in tables:
        if not (roster := table.roster):
            raise InputError("There is no roster, as the files hold means and name no people.")
        slopes, ties = each_persons_effects(roster, table.operation)
        answers = roster.trials, roster.accuracy.round(4), roster.median_ms
        figures = np.column_stack([*answers, slopes.round(2), ties.round(1)])
        rows += [
            [
                roster.name_of(person), table.operation, "yes" if counts else "no",
                roster.groups[person], *figures[person].tolist(),
                "; ".join(roster.flags_of(person)), *([table.format] if several else []),
            ]
            for person, counts in enumerate(roster.in_table)
        ]  # fmt: skip
    return rows


def agreement(first: HumanTable, second: HumanTable) -> Match:
    """Two tables on the problems that both have, with 8 + 7 as 7 + 8 if either pools them."""
    first, second = sorted((first, second), key=lambda table: table.pooled)
    return match_people(Times(first.operands, first.rt_ms[None]), second)


def narrowed(table: HumanTable, operands: Array) -> HumanTable:
    """The table with only those of its problems that are among `operands` (problems, 2)."""
    which = shared_problems(table.operands, operands)
    columns = {n: getattr(table, n)[which] for n in ("operands", "rt_ms", "error_rate", "n")}
    by_person = None if table.by_person is None else table.by_person[:, which]
    return replace(table, by_person=by_person, **columns)
