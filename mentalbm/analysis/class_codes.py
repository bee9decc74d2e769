"""The codes that a class has drawn, each trained under the same settings and seeds."""

from dataclasses import dataclass
from functools import cache, lru_cache

from mentalbm.analysis.runner import run_studies
from mentalbm.analysis.study import Study, make_plan
from mentalbm.analysis.summary import Summary, summarise
from mentalbm.jobs.steps import Progress, Steps, relay
from mentalbm.model.codes import Code
from mentalbm.model.drawn import obstacle
from mentalbm.model.settings import Settings

NETWORKS = 3  # of each code; few, since a class is waiting


@dataclass(frozen=True)
class ClassRun:
    codes: tuple[Code, ...]
    settings: Settings
    seed: int


def run_class(run: ClassRun) -> Steps[dict[str, Summary]]:
    """By name, for the codes that have a network so far. One with an `obstacle` never has."""
    trainable = (code for code in run.codes if not obstacle(code))
    plans = [make_plan([code], run.settings, NETWORKS, run.seed) for code in trainable]

    @cache
    def summary_of(study: Study) -> Summary:
        return summarise(study.groups[study.plan.names[0]], people=None)

    @lru_cache(maxsize=1)  # the same object until a network ends, so that nothing is redrawn
    def summaries(*studies: Study) -> dict[str, Summary]:
        return {study.plan.names[0]: summary_of(study) for study in studies if study.groups}

    def so_far(progress: Progress[list[Study]]) -> Progress[dict[str, Summary]]:
        return Progress(progress.fraction, summaries(*(progress.partial or ())))

    return summaries(*(yield from relay(run_studies(plans), so_far)))
