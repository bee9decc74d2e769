"""Set one code's networks beside people, on every sign of human arithmetic that we can measure."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from mentalbm.analysis.statistics import percent
from mentalbm.analysis.study import Group
from mentalbm.analysis.summary import PARTIAL_BELOW, people_and_task
from mentalbm.errors import InputError
from mentalbm.human.builtin import COURSE, builtin_table
from mentalbm.jobs.steps import Steps, part
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Chart, Panel
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import CODE_OPTION, GROUP, networks_option
from mentalbm.lab.result import Findings, Mark, Setup, Source, table
from mentalbm.lab.signs import ERRORS, FLAT_TIES, SIGNS, SIZE, SUBTRACTERS, TIES, Sign
from mentalbm.lab.training import plan, train
from mentalbm.lab.trials import ask_often
from mentalbm.model.codes import DUAL
from mentalbm.model.families import codes_for
from mentalbm.model.presets import HUMANLIKE
from mentalbm.model.settings import (
    MAX_TRIALS,
    Setting,
    Settings,
    Value,
    resolve,
)

NOISE = 0.1
_SEARCHED_PRESETS = ("connected", "standard", "noisy")  # the last has the settings of standard
_SEARCHED = "we searched for settings that give numerosity this"


def _usual(settings: Settings) -> dict[str, Value]:
    return {"code": codes_for(settings)[0], "noise": settings.input_noise or NOISE}


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    if settings.operation != "addition":
        raise InputError(f"These signs are those of addition, not of {settings.operation}.")
    if settings.origin.dual_code and options["code"] != DUAL.name:
        raise InputError(f"The {settings.preset} preset has one code, which is {DUAL.name}.")
    if options["code"] == DUAL.name and not settings.origin.dual_code:
        return resolve(HUMANLIKE)  # another machine, for which the user's changes were not meant
    return settings.updated({"input_noise": 0})  # the noise is added after training


def built_in(settings: Settings) -> dict[str, str]:
    """The signs that the model or its practice was arranged to give, each with how."""
    how: dict[str, str] = {}
    if settings.frequency != "uniform" or settings.small_first_epochs:
        how |= dict.fromkeys((SIZE, ERRORS), "small facts were favoured in practice")
    if settings.tie_weight > 1:
        how |= dict.fromkeys((TIES, FLAT_TIES), "ties were practised more")
    if settings.origin.dual_code:
        how |= dict.fromkeys((SIZE, TIES, FLAT_TIES), "we designed and fitted the model for this")
    return how


def _mark(name: str, sign: Sign, setup: Setup, partial: bool) -> Mark:
    if partial:
        return Mark("not shown", sign.rule, "knows only part of the table")
    if how := built_in(setup.settings).get(name):
        return Mark("built in" if sign.present else "not shown", sign.rule, how)
    caveat = sign.caveat
    if name == SIZE and setup.settings.preset in _SEARCHED_PRESETS:
        caveat = _SEARCHED
    if name == ERRORS and setup["noise"] == NOISE:
        caveat = "we chose the noise for numerosity's error rate"
    return Mark("shown" if sign.present else "not shown", sign.rule, caveat)


def _chart(name: str, sign: Sign, code: str, partial: bool) -> Chart:
    def titled(panel: Panel, title: str, people: bool) -> Panel:
        series = tuple(
            replace(
                each,
                label=f"{each.label} ({title.lower()})" if each.label else title,
                code=None if people else code,
                people=people,
                partial=() if people else (partial,) * len(each.x),
            )
            for each in panel.series
        )
        return replace(panel, title=title, series=series)

    return Chart(
        name, (titled(sign.people, "People", True), titled(sign.network, "Network", False))
    )


def _work(setup: Setup) -> Steps[Findings]:
    code = setup["code"]
    (study,) = yield from train([plan(setup, [code])], share=0.6)
    group = study.groups[code]
    trials = yield from part(ask_often(group, setup["trials"], setup["noise"]), 0.6, 0.4)
    partial = bool(group.correct.mean() < PARTIAL_BELOW)
    signs = {name: measure(group, trials) for name, measure in SIGNS.items()}
    marks = {name: _mark(name, sign, setup, partial) for name, sign in signs.items()}
    rows = (
        [
            name,
            sign.people.whole_note,
            sign.network.whole_note,
            marks[name].result,
            marks[name].caveat,
        ]
        for name, sign in signs.items()
    )
    sources = (_source(COURSE, "Addition"), _source(SUBTRACTERS, "Subtraction"))
    rules = " ".join(f"{name}: {sign.rule}." for name, sign in signs.items())
    return Findings(
        _sentence(group, marks, partial),
        table(["sign", "people", "network", "mark", "caveat"], rows),
        tuple(_chart(name, sign, code, partial) for name, sign in signs.items()),
        (
            f"A sign is shown if the network meets our rule for it. {rules} It is built in if we "
            "arranged the model or its practice to give it.",
            "Ties and subtraction are measured without noise. Subtraction was never taught: the "
            "sum and one operand are given. People judged answers, whereas networks produce them. "
            "People's quantiles pool all problems, like the network's skew over all facts.",
            *(each.note for each in sources),
        ),
        sources,
        marks=tuple(marks.values()),
        caveat=report.tutoring_caveat([group]),
    )


def _source(name: str, operation: str) -> Source:
    people = builtin_table(name)
    return Source(people.credit, f"{operation}: {people_and_task(people)}. {people.credit}.")


def _sentence(group: Group, marks: dict[str, Mark], partial: bool) -> str:
    if partial:
        return (
            f"The {group.code} code gets only {percent(group.correct.mean())} of the table right, "
            "which is too little to show any sign."
        )
    counts = Counter(mark.result for mark in marks.values())
    sentence = f"The {group.code} code shows {counts['shown']} of the {len(marks)} signs"
    if counts["built in"]:
        sentence += f", and has {counts['built in']} more built in"
    missing = [f"“{name.lower()}”" for name, mark in marks.items() if mark.result == "not shown"]
    if 0 < len(missing) <= 3:  # more would crowd out the card, which names them all
        sentence += f". It fails on {report.listing(missing)}"
    return f"{sentence}."


EXPERIMENT = Experiment(
    name="signatures",
    order=5,
    title="How human is it?",
    question="Which signs of human arithmetic does the network show?",
    method="People are slower and less accurate on large sums, miss by little, and are quick on "
    "ties such as 7 + 7. Networks of one code are trained, and then asked each fact many times "
    "with noise on their input. Eight such signs are measured in both, and judged by fixed rules.",
    options=(
        replace(CODE_OPTION, choices=(*CODE_OPTION.choices, DUAL.name)),
        Setting(
            "noise",
            NOISE,
            GROUP,
            "Noise",
            "The input noise on each trial. It starts from the setting input_noise, if that is on.",
            limits=(0, 1),
        ),
        Setting("trials", 100, GROUP, "Trials", "Of each network and fact.", (10, MAX_TRIALS)),
        networks_option(5),
    ),
    work=_work,
    prepare=_prepare,
    usual=_usual,
)
