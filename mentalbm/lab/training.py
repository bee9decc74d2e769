"""Training the networks of an experiment."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from mentalbm.analysis.runner import run_studies
from mentalbm.analysis.statistics import Cell
from mentalbm.analysis.study import CodeGroup, Plan, Study, make_plan
from mentalbm.charts import code_colour
from mentalbm.errors import DivergedError
from mentalbm.jobs.steps import Steps, in_turn, part
from mentalbm.lab.conditions import Condition
from mentalbm.lab.result import Setup
from mentalbm.model.codes import Code
from mentalbm.model.settings import SETTINGS, Settings, Value, resolve

Changes = Mapping[str, Value]
NO_TUTOR = {"tutor_epochs": 0, "forced_tutor_epochs": 0}
NO_TUTOR_CAVEAT = "No tutor helped: this is what reading the table does."
OWN_CONSTANTS = "These are our rebuilds, with constants that your settings do not change."


def as_supervised(settings: Settings) -> Settings:
    """The supervised preset, with those of the user's changes that mean the same there."""
    changes = settings.changes()
    if resolve(settings.preset).hidden_links:  # then sizes, rates and tutor are another machine's
        kept = ("Facts", "Recall")
        changes = {name: value for name, value in changes.items() if SETTINGS[name].group in kept}
    return resolve("supervised", changes)


def plan(setup: Setup, changes: Changes, codes: Iterable[Code]) -> Plan:
    return make_plan(codes, setup.settings.updated(changes), setup.networks, setup.seed)


def condition(study: Study, code: Code, variant: Cell = "") -> Condition:
    group = study.groups.get(code.name, CodeGroup(code.name, ()))
    return replace(Condition.of("Code", code.title, code_colour(code), group), variant=variant)


def train(setup: Setup, share: float = 1) -> Steps[list[Condition]]:
    """The codes that the setup names, as the first `share` of an experiment's work."""
    (study,) = yield from part(run_studies([plan(setup, {}, setup.codes)]), 0, share)
    return [condition(study, code) for code in setup.codes]


def try_studies(plans: Sequence[Plan]) -> Steps[list[Study]]:
    """A plan whose weights blew up gives a study with no networks: that too is a finding."""
    try:
        return (yield from run_studies(plans))
    except DivergedError:  # it does not say which plan, so take them one at a time
        if len(plans) == 1:
            return [Study(plans[0])]
    return [study for (study,) in (yield from in_turn([try_studies([one]) for one in plans]))]


def train_each_way(
    setup: Setup, ways: Mapping[Cell, Changes], may_diverge: bool = False
) -> Steps[list[list[Condition]]]:
    """For each code, a condition for each way."""
    plans = [plan(setup, changes, setup.codes) for changes in ways.values()]
    run = try_studies if may_diverge else run_studies
    studies = dict(zip(ways, (yield from part(run(plans), 0, 1)), strict=True))
    return [[condition(studies[way], code, way) for way in ways] for code in setup.codes]
