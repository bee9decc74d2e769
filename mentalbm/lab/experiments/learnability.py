"""Set two possible reasons for a code's learnability against how well it is learnt."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis.statistics import Estimate, pearson, signed
from mentalbm.analysis.study import Group
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Chart, Panel, Series, percent_axis
from mentalbm.lab.conditions import COLUMNS, Condition
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import (
    NO_TUTOR,
    codes_option,
    mean_field_only,
    networks_option,
    under_connected,
)
from mentalbm.lab.result import Findings, Setup, table
from mentalbm.lab.training import plan, train
from mentalbm.model.codes import Code, get_code, similarity
from mentalbm.model.settings import Settings, Value
from mentalbm.model.task import RESULT

# Final accuracy cannot rank codes that all reach 100%, so learning is measured on the way.
EARLY = 100  # epochs; one of a study's CURVE_EPOCHS


def overlap(code: str | Code, top: int) -> float:
    """The mean cosine between the patterns of two different numbers up to `top`."""
    return float(similarity(get_code(code).patterns(top))[np.triu_indices(top, 1)].mean())


@dataclass(frozen=True)
class Profile:
    code: str
    overlap: float
    direct: Estimate  # percent right with no hidden units, at the end of training
    early: Estimate  # percent right with them, after `EARLY` epochs
    full: Condition  # with them, at the end

    @staticmethod
    def of(code: Code, direct: Group, full: Group) -> "Profile":
        return Profile(
            full.code,
            overlap(code, full.task.span(RESULT)[1]),
            report.percent_of(direct.correct),
            report.over_networks(100 * full.accuracy_at([EARLY])[:, 0]),
            Condition.of(full.code, full),
        )


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    if not mean_field_only(settings, options).hidden_units:
        raise InputError("This experiment takes the hidden units away, so it needs some to begin.")
    return settings.updated(NO_TUTOR)


def _work(setup: Setup) -> Steps[Findings]:
    codes = setup.listed("codes")
    # With no hidden units, the links between the fields are all that can learn.
    links = {"visible_links": "between-fields"} if setup.settings.visible_links == "none" else {}
    bare = plan(setup, codes, hidden_units=0, **links)
    direct, full = yield from train([bare, plan(setup, codes)])
    profiles = [Profile.of(setup.code(c), direct.groups[c], full.groups[c]) for c in codes]
    epoch = min(EARLY, setup.settings.max_epochs)
    rows = (
        [
            each.code,
            report.decimal(each.overlap, 2),
            report.percent_text(each.direct, interval=True),
            report.percent_text(each.early, interval=True),
            *each.full.cells()[:3],
        ]
        for each in profiles
    )
    header = ["code", "overlap", "no hidden units", f"right at epoch {epoch}", "right at the end"]
    return Findings(
        _sentence(profiles, epoch),
        table([*header, *COLUMNS[1:3]], rows),
        (_reasons_chart(profiles, epoch), _hidden_chart(profiles)),
        (
            "Overlap: the mean cosine between the patterns of two results; 0 is no unit in common. "
            "No hidden units: facts right at the end of the same training without them. Such a "
            "network has no random weights, so seeds seldom differ. "
            f"Epochs: median of those that mastered. {report.INTERVALS}",
            "A correlation over a handful of codes is a hint, not a test.",
            *report.reading_only(setup.settings),
        ),
    )


def _sentence(profiles: list[Profile], epoch: int) -> str:
    best = max(profiles, key=lambda each: each.early.value)
    others = [each for each in profiles if each is not best]
    sentence = (
        f"The {best.code} code {'leads with' if others else 'has'} "
        f"{report.percent_text(best.early)} right at epoch {epoch}. Its overlap is "
        f"{best.overlap:.2f}, and with no hidden units it gets {report.percent_text(best.direct)}"
    )
    if not others:
        return f"{sentence}."
    rival = max((each.direct for each in others), key=lambda each: each.value)
    sentence += (
        f"; the others reach at most {max(each.overlap for each in others):.2f} and "
        f"{report.percent_text(rival)}."
    )
    every, rest = _correlations(profiles), _correlations(others)
    if math.isnan(sum(every)):
        return sentence
    sentence += (
        f" Over the codes, learning correlates at {signed(every[0])} with overlap and "
        f"{signed(every[1])} with success without hidden units"
    )
    if math.isnan(sum(rest)):
        return f"{sentence}."
    return f"{sentence}; leaving out {best.code}, at {signed(rest[0])} and {signed(rest[1])}."


def _correlations(profiles: list[Profile]) -> tuple[float, float]:
    overlaps, direct, early = np.transpose(
        [(each.overlap, each.direct.value, each.early.value) for each in profiles]
    )
    return float(pearson(overlaps, early)), float(pearson(direct, early))


def _reasons_chart(profiles: list[Profile], epoch: int) -> Chart:
    def panel(title: str, x: Axis, places: list[float]) -> Panel:
        series = tuple(
            Series.of(report.title_of(each.code), [each.early], [place], each.code)
            for each, place in zip(profiles, places, strict=True)
        )
        return Panel("scatter", title, x, percent_axis(f"Right at epoch {epoch}"), series)

    overlaps = Axis("Overlap of patterns (cosine)", (0, 1))
    direct = percent_axis("Right with no hidden units")
    return Chart(
        "What goes with fast learning?",
        (
            panel("Shared units?", overlaps, [each.overlap for each in profiles]),
            panel("A simple mapping?", direct, [each.direct.value for each in profiles]),
        ),
    )


def _hidden_chart(profiles: list[Profile]) -> Chart:
    without = {each.code: each.direct for each in profiles}
    with_them = {each.code: each.full.right for each in profiles}
    return Chart(
        "Who needs hidden units?",
        (
            report.code_bars("Without them", without, report.RIGHT_AXIS),
            report.code_bars("With them", with_them, report.RIGHT_AXIS),
        ),
    )


EXPERIMENT = Experiment(
    name="learnability",
    order=70,
    title="Why is a code learnable?",
    question="What makes one code easier to learn than another?",
    method="Two explanations are set against how fast each code is learnt. One is overlap: "
    "numbers that share units share what is learnt about them. The other is that the code makes "
    "the table so simple that direct links can hold it, which a network with no hidden units "
    "puts to the test.",
    options=(codes_option(), networks_option(10)),
    work=_work,
    prepare=_prepare,
    usual=under_connected(),
)
