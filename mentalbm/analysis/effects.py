"""The size and tie effects of people and of one code's networks, measured in the same way."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times, shared_problems
from mentalbm.analysis.history import History
from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import Study
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.arrays import Array
from mentalbm.human.table import HumanTable
from mentalbm.model.settings import Settings


def _named(who: str, settings: Settings) -> str:
    return who if settings == Settings() else f"{who} ({settings.describe()})"


@dataclass(frozen=True, eq=False)
class Networks:
    """A study's networks of one code, or the live network."""

    code: str
    settings: Settings
    times: Times
    accuracy: float
    name: str  # in a few words
    origin: str  # with their settings and seeds

    @property
    def partial(self) -> bool:
        return self.accuracy < PARTIAL_BELOW

    @staticmethod
    def of_study(study: Study, name: str, code: str, settings: Settings) -> "Networks":
        """Measured again if the recall settings are not the study's."""
        group = study.groups[code]
        recalls = [
            each.recall
            if settings == study.plan.settings
            else each.network.with_settings(settings).recall()
            for each in group.outcomes
        ]
        times = Times(group.task.operands, np.array([each.times for each in recalls]))
        accuracy = float(np.mean([each.accuracy for each in recalls]))
        origin = f"{name}; {replace(study.plan, settings=settings).describe()}"
        return Networks(
            code, settings, times, accuracy, _named(f"{len(recalls)} from {name}", settings), origin
        )

    @staticmethod
    def of_live(history: History) -> "Networks":
        network, recall = history.network, history.recall
        origin = f"{network.settings.describe()}; seed {network.seed}; epoch {network.epoch}"
        times = Times(network.task.operands, recall.times[None])
        name = _named("The live network", network.settings)
        return Networks(network.code, network.settings, times, recall.accuracy, name, origin)


class Effects(NamedTuple):
    size_r: Estimate  # like the slope, without the ties
    slope: Estimate
    tie_effect: Estimate  # ties minus other problems of the same sum


def effects(times: Times, predictor: str = "sum") -> Effects:
    ties, sums, rest = stats.is_tie(times.operands), times.sizes(), times.without_ties()

    def tie_effect(y: Array) -> Array:
        """The ties' mean in y (..., problems), less the line through the rest at their size."""
        at = stats.mean(np.where(np.isnan(y[..., ties]), np.nan, sums[ties]))
        return stats.mean(y[..., ties]) - stats.fitted(sums[~ties], y[..., ~ties], at)

    return Effects(
        rest.size_r(predictor), rest.slope(predictor), stats.estimate(tie_effect, times.rows)
    )


def people_effects(times: Times, predictor: str = "sum") -> Effects:
    """With no interval for r: resampling noisy people adds noise, and so lowers nearly every r."""
    found = effects(times, predictor)
    return found._replace(size_r=Estimate(found.size_r.value))


def narrowed(table: HumanTable, operands: Array) -> HumanTable:
    """The table with only those of its problems that are among `operands` (problems, 2)."""
    which = shared_problems(table.operands, operands)
    columns = {n: getattr(table, n)[which] for n in ("operands", "rt_ms", "error_rate", "n")}
    by_person = None if table.by_person is None else table.by_person[:, which]
    return replace(table, by_person=by_person, **columns)
