"""The codes that a class has drawn, each trained under the same settings and seeds."""

from dataclasses import replace
from functools import cache, lru_cache

from mentalbm.analysis.runner import run_study
from mentalbm.analysis.study import Plan, Study
from mentalbm.analysis.summary import Summary, summarise
from mentalbm.jobs.steps import Progress, Steps, relay
from mentalbm.model.drawn import obstacle


def run_class(plan: Plan) -> Steps[dict[str, Summary]]:
    """By name, for the codes that have a network so far. One with an `obstacle` never has."""
    summary_of = cache(summarise)  # a class has more codes than `summarise` remembers

    @lru_cache(maxsize=1)  # the same object until a network ends, so that nothing is redrawn
    def summaries(study: Study) -> dict[str, Summary]:
        return {code: summary_of(group, None) for code, group in study.groups.items()}

    steps = run_study(replace(plan, codes=tuple(code for code in plan.codes if not obstacle(code))))
    study = yield from relay(steps, lambda now: Progress(now.fraction, summaries(now.partial)))
    return summaries(study)
