"""Set one code's networks beside people, on every sign of human arithmetic that we can measure."""

from collections import Counter
from dataclasses import replace

from mentalbm.charts import Plot, Statement
from mentalbm.errors import InputError
from mentalbm.human.builtin import COURSE, builtin_table
from mentalbm.jobs.steps import Steps, part
from mentalbm.lab import subjects
from mentalbm.lab.conditions import CANNOT_TELL, percent_text, tutoring_caveat
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import CODE, option
from mentalbm.lab.result import Chart, Citation, Findings, Setup
from mentalbm.lab.signs import ERRORS, FLAT_TIES, NEAR, SIGNS, SIZE, TIES
from mentalbm.lab.training import train
from mentalbm.model.codes import DUAL
from mentalbm.model.families import codes_for
from mentalbm.model.presets import HUMANLIKE
from mentalbm.model.settings import MAX_TRIALS, Settings, resolve

NOISE = 0.1
SHOWN, NOT_SHOWN, BUILT_IN = "shown", "not shown", "built in"
# A symbol goes before each, so that colour is not all.
_LOOKS = {
    SHOWN: ("✓", "good"),
    NOT_SHOWN: ("✗", "bad"),
    BUILT_IN: ("=", "warning"),
    CANNOT_TELL: ("?", "muted"),
}


def _prepare(setup: Setup) -> Settings:
    model = setup.settings.origin
    if model.dual_code and setup["code"] != DUAL.name:
        raise InputError(f"The model “{model.title}” has one code, which is {DUAL.name}.")
    if setup["code"] == DUAL.name and not model.dual_code:
        return resolve(HUMANLIKE)  # another machine, for which the user's changes were not meant
    return setup.settings.updated({"input_noise": 0})  # the noise is added after training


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


def _judged(name: str, present: bool, setup: Setup) -> tuple[str, str]:
    """The mark, and what has to be said with it."""
    if how := built_in(setup.settings).get(name):
        return BUILT_IN if present else NOT_SHOWN, how
    caveats = {NEAR: "the rule for judging is ours"}
    if setup.settings.origin.tuned:
        caveats[SIZE] = "we searched for settings that give numerosity this"
    if setup["noise"] == NOISE:
        caveats[ERRORS] = "we chose the noise for numerosity's error rate"
    return SHOWN if present else NOT_SHOWN, caveats.get(name, "")


def mark(name: str, people: Plot, network: Plot, result: str, caveat: str) -> Statement:
    """A tile of the scorecard. The first line of each plot's note is its main figure."""
    symbol, tone = _LOOKS[result]
    theirs, ours = (plot.note.partition("\n")[0] for plot in (people, network))
    remark = f"\nBut {caveat}." if caveat else ""
    return Statement(name, f"{symbol} {result}", tone, f"People: {theirs}\nNetwork: {ours}{remark}")


def _work(setup: Setup) -> Steps[Findings]:
    (code,) = yield from train(setup, share=0.6)
    asking = subjects.ask_often(code.group, setup["trials"], setup["noise"])
    networks, people = (yield from part(asking, 0.6, 0.4)), subjects.people()
    charts, table, results = [], [["sign", "people", "network", "mark"]], {}
    for name, (measure, rule) in SIGNS.items():
        theirs, ours = measure(people), measure(networks)
        if code.partial:
            result, caveat = NOT_SHOWN, "it knows only part of the table"
        elif doubt := theirs.doubt or ours.doubt:
            result, caveat = CANNOT_TELL, doubt
        else:
            result, caveat = _judged(name, ours.present, setup)
        lines = [
            replace(line, colour=code.colour, hollow=[code.partial] * len(line.x))
            for line in ours.plot.series
        ]
        network = replace(ours.plot, title=f"Network: {code.label}", series=lines)
        sides = replace(theirs.plot, title="People"), network
        charts.append(Chart(name, sides, mark(name, *sides, result, caveat), rule))
        cells = (*(plot.note.partition("\n")[::2] for plot in sides), (result, caveat))
        table.append([name, *(f"{main} [{more}]" if more else main for main, more in cells)])
        results[name] = result
    counts = Counter(results.values())
    headline = f"{code.label} shows {counts[SHOWN]} of {len(results)} signs of human arithmetic"
    if counts[BUILT_IN]:
        headline += f", and has {counts[BUILT_IN]} more built in"
    if code.partial:
        headline = f"{code.label} gets only {percent_text(code.right)} right: too little for a sign"
    rules = " ".join(f"{chart.title}: {chart.rule}." for chart in charts)
    notes = (
        f"A sign is shown if people have it and the network meets our rule for it. {rules} It is "
        "built in if we arranged the model or its practice to give it.",
        "Ties and subtraction are measured without noise. Subtraction was never taught: the sum "
        "and one operand are given. The two signs on misses come from judging equations true or "
        "false, as people did. For the rest, networks produce the answer.",
    )
    caveat = tutoring_caveat([code]) or "Our own rules test a sign's direction, not its size."
    sources = [Citation.of(builtin_table(name)) for name in (COURSE, subjects.SUBTRACTERS)]
    return Findings(f"{headline}.", "", table, charts, notes, caveat, sources)


EXPERIMENT = Experiment(
    name="signatures",
    order=40,
    title="How human is it?",
    question="Which signs of human arithmetic does the network show?",
    method="People are slower and less accurate on large sums, miss by little, and are quick on "
    "ties such as 7 + 7. Networks of one code are trained, and then asked each fact many times "
    "with noise on their input. Nine such signs are measured in both, and judged by fixed rules.",
    work=_work,
    options=(
        CODE.adding({DUAL.name: f"{DUAL.title} (fitted to people)"}),
        option("noise", NOISE, "Noise", "On each trial's input; yours, if that is on.", (0, 1)),
        option("trials", 100, "Trials", "Of each network and fact.", (10, MAX_TRIALS)),
    ),
    prepare=_prepare,
    addition_only=True,
    usual=lambda settings: {"code": codes_for(settings)[0], "noise": settings.input_noise or NOISE},
)
