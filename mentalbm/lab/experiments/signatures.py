"""Set one code's networks beside people, on every sign of human arithmetic that we can measure."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from mentalbm.analysis.summary import people_and_task
from mentalbm.charts import Plot, Statement
from mentalbm.errors import InputError
from mentalbm.human.builtin import COURSE, builtin_table
from mentalbm.jobs.steps import Steps, part
from mentalbm.lab.conditions import CANNOT_TELL, Condition, listing, percent_text, tutoring_caveat
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import CODE, GROUP, NETWORKS
from mentalbm.lab.result import Chart, Citation, Findings, Setup
from mentalbm.lab.signs import ERRORS, FLAT_TIES, NEAR, SIGNS, SIZE, SUBTRACTERS, TIES, Sign
from mentalbm.lab.training import train
from mentalbm.lab.trials import ask_often
from mentalbm.model.codes import DUAL
from mentalbm.model.families import codes_for
from mentalbm.model.presets import HUMANLIKE
from mentalbm.model.settings import MAX_TRIALS, Setting, Settings, Value, resolve

NOISE = 0.1
SHOWN, NOT_SHOWN, BUILT_IN = "shown", "not shown", "built in"
# A symbol goes before each, so that colour is not all.
_LOOKS = {
    SHOWN: ("✓", "good"),
    NOT_SHOWN: ("✗", "bad"),
    BUILT_IN: ("=", "warning"),
    CANNOT_TELL: ("?", "muted"),
}


def _usual(settings: Settings) -> dict[str, Value]:
    return {"code": codes_for(settings)[0], "noise": settings.input_noise or NOISE}


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    if settings.operation != "addition":
        raise InputError(f"These signs are those of addition, not of {settings.operation}.")
    if settings.origin.dual_code and options["code"] != DUAL.name:
        raise InputError(f"The model “{settings.origin.title}” has one code, which is {DUAL.name}.")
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


def _judged(name: str, sign: Sign, setup: Setup, partial: bool) -> tuple[str, str]:
    """The mark, and what has to be said with it."""
    if partial:
        return NOT_SHOWN, "it knows only part of the table"
    if sign.doubt:
        return CANNOT_TELL, sign.doubt
    if how := built_in(setup.settings).get(name):
        return BUILT_IN if sign.present else NOT_SHOWN, how
    caveat = ""
    if name == SIZE and setup.settings.origin.tuned:
        caveat = "we searched for settings that give numerosity this"
    if name == ERRORS and setup["noise"] == NOISE:
        caveat = "we chose the noise for numerosity's error rate"
    if name == NEAR:
        caveat = "the rule for judging is ours"
    return SHOWN if sign.present else NOT_SHOWN, caveat


def mark(name: str, people: Plot, network: Plot, result: str, caveat: str) -> Statement:
    """A tile of the scorecard. The first line of each plot's note is its main figure."""
    symbol, tone = _LOOKS[result]
    theirs, ours = (plot.note.partition("\n")[0] for plot in (people, network))
    remark = f"\nBut {caveat}." if caveat else ""
    return Statement(name, f"{symbol} {result}", tone, f"People: {theirs}\nNetwork: {ours}{remark}")


def _of_network(plot: Plot, code: Condition) -> Plot:
    series = (
        replace(line, colour=code.colour, hollow=(code.partial,) * len(line.x))
        for line in plot.series
    )
    return replace(plot, title=f"Network: {code.label}", series=tuple(series))


def _work(setup: Setup) -> Steps[Findings]:
    (code,) = yield from train(setup, share=0.6)
    trials = yield from part(ask_often(code.group, setup["trials"], setup["noise"]), 0.6, 0.4)
    charts, table, results = [], [["sign", "people", "network", "mark"]], {}
    for name, measure in SIGNS.items():
        sign = measure(code.group, trials)
        result, caveat = _judged(name, sign, setup, code.partial)
        sides = replace(sign.people, title="People"), _of_network(sign.network, code)
        charts.append(Chart(name, sides, mark(name, *sides, result, caveat), sign.rule))
        cells = (*(plot.note.partition("\n")[::2] for plot in sides), (result, caveat))
        table.append([name, *(f"{main} [{more}]" if more else main for main, more in cells)])
        results[name] = result
    counts = Counter(results.values())
    headline = f"{code.label} shows {counts[SHOWN]} of {len(results)} signs of human arithmetic"
    if counts[BUILT_IN]:
        headline += f", and has {counts[BUILT_IN]} more built in"
    if code.partial:
        headline = f"{code.label} gets only {percent_text(code.right)} right: too little for a sign"
    missing = [f"“{name}”" for name, result in results.items() if result == NOT_SHOWN]
    rules = " ".join(f"{chart.title}: {chart.rule}." for chart in charts)
    return Findings(
        f"{headline}.",
        f"It fails on {listing(missing)}." if missing else "",
        table,
        charts,
        (
            f"A sign is shown if people have it and the network meets our rule for it. {rules} It "
            "is built in if we arranged the model or its practice to give it.",
            "Ties and subtraction are measured without noise. Subtraction was never taught: the "
            "sum and one operand are given. The two signs on misses come from judging "
            "equations true or false, as people did. For the rest, networks produce the answer.",
        ),
        tutoring_caveat([code]) or "The rules are ours, and test a sign's direction, not its size.",
        (_source(COURSE, "Addition"), _source(SUBTRACTERS, "Subtraction")),
    )


def _source(name: str, operation: str) -> Citation:
    people = builtin_table(name)
    return Citation(people.credit, f"{operation}: {people_and_task(people)}. {people.credit}.")


EXPERIMENT = Experiment(
    name="signatures",
    order=40,
    title="How human is it?",
    question="Which signs of human arithmetic does the network show?",
    method="People are slower and less accurate on large sums, miss by little, and are quick on "
    "ties such as 7 + 7. Networks of one code are trained, and then asked each fact many times "
    "with noise on their input. Nine such signs are measured in both, and judged by fixed rules.",
    options=(
        CODE.adding({DUAL.name: f"{DUAL.title} (fitted to people)"}),
        Setting(
            "noise",
            NOISE,
            GROUP,
            "Noise",
            "On each trial's input. It starts from your own setting, if that is on.",
            limits=(0, 1),
        ),
        Setting("trials", 100, GROUP, "Trials", "Of each network and fact.", (10, MAX_TRIALS)),
        NETWORKS,
    ),
    work=_work,
    prepare=_prepare,
    usual=_usual,
)
