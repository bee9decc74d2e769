"""Plays every lesson in the window, and checks what its text says against what really happens."""

import numpy as np
import pytest
from pytest import approx

from mentalbm.analysis.curves import Times, larger_is_slower, size_curve
from mentalbm.analysis.inspection import one_epoch
from mentalbm.lab.experiments.practice import EVEN, TIES
from mentalbm.model.codes import get_code, similarity
from ui.lessons.script import builtin_lessons
from ui.workspace import training


def alike(w, a, b):
    return similarity(get_code(w.state.code).patterns(18))[a - 1, b - 1]


def measure(w, epoch):
    return next(each for each in w.training.history.measures if each.epoch == epoch)


def run(w, index=0):
    return w.settling.settled[index].trajectory


def summary(w, code="numerosity"):
    return w.studies.shown.comparison.summaries[code]


def rivals(w):
    return [s for code, s in w.studies.shown.comparison.summaries.items() if code != "numerosity"]


def people(w):
    return Times.of_people(w.studies.shown.comparison.people)


def curve(w, code="numerosity"):
    return size_curve(w.studies.shown.comparison.times(code)).means


def has_hump(means):
    return np.nanmax(means) > 1.15 * max(means[0], means[-1])


def copy_misses(w):
    seen = one_epoch(w.training.network, w.training.fact)
    return (seen.v1[seen.v0 == 1] < 0.5).mean()


def bands_are_diagonal(w):
    L = w.training.network.links()[1]
    return (np.diff(L[1:9, 18:].argmax(axis=1)[[0, -1]]) > 4).all()


def own_scatter(w):
    runner = w.settling.settled[0]
    return Times(runner.network.task.operands, runner.recall.times[None])


def human_times(w):
    return dict(
        zip(map(tuple, w.tables.current.operands.tolist()), w.tables.current.rt_ms, strict=True)
    )


def misses(w):
    recall, task = w.settling.settled[0].recall, w.settling.network.task
    return np.abs(recall.answers - task.facts[:, 2])[~recall.correct & (recall.answers > 0)]


def lab_cell(w, row, column):
    """The first number in a cell of the result's table; `row` is any other cell of its row."""
    header, *rows = w.lab.current().findings.table
    return float(next(r for r in rows if row in r)[header.index(column)].split()[0].rstrip("%"))


# By the title of a step: words of its text, and what must be so once it has been tried.
CLAIMS = {
    "A number as an amount": {
        "Just one": lambda w: (
            np.abs(np.diff(get_code(w.state.code).patterns(18)[6:8], axis=0)).sum() == 1
        ),
    },
    "A number as a name": {
        "exactly as like": lambda w: alike(w, 8, 7) == alike(w, 8, 2) == approx(0.5),
    },
    "A number as a place": {
        "over 0.9": lambda w: alike(w, 16, 17) > 0.9,
        "under 0.2": lambda w: alike(w, 2, 3) < 0.2,
    },
    "Does it matter?": {
        "all 81 facts right by about epoch 200": lambda w: (
            w.training.history.mastered_at == approx(200, abs=20)
        ),
        "After 1,500 epochs": lambda w: w.training.others()[0].network.epoch == 1500,
        "about three quarters": lambda w: (
            w.training.others()[0].recall.accuracy == approx(0.75, abs=0.08)
        ),
    },
    "Before learning": {
        "nearly always wrong": lambda w: measure(w, 0).accuracy < 0.15,
        "More than half": lambda w: measure(w, 10).accuracy > 0.5,
        "about epoch 190": lambda w: w.training.history.mastered_at == approx(190, abs=20),
    },
    "Wake": {
        "rewound to epoch 5": lambda w: w.training.network.epoch == 5,
        "less than half on": lambda w: copy_misses(w) > 0.25,
    },
    "Sleep": {"It grows": lambda w: (w.training.view, w.training.phase) == ("epoch", 3)},
    "What the weights become": {
        "It starts empty": lambda w: not w.training.history.at(0).links()[1].any(),
        "diagonal bands": bands_are_diagonal,
    },
    "Ask a question": {
        "reads 15 from step 5": lambda w: (run(w).answer, run(w).readable_at) == (15, 5),
        "step 19": lambda w: run(w).steps == 19,
    },
    "A race": {"16 steps against 19": lambda w: (run(w, 1).steps, run(w).steps) == (16, 19)},
    "Not every time": {
        "9 + 9 wins": lambda w: run(w, 1).steps < run(w).steps,
        "72%": lambda w: larger_is_slower(own_scatter(w))[0] == approx(0.72, abs=0.01),
    },
    "Backwards": {"It finds 5": lambda w: run(w).answer == 5},
    "When is it done?": {
        "by about half": lambda w: run(w).steps == approx(19 / 2, abs=2),
        "still 15": lambda w: run(w).answer == 15,
    },
    "People first": {
        "Thirty-three": lambda w: w.studies.shown.comparison.people.people == 33,
        "more than half a second": lambda w: people(w).tie_effect().value < -500,
        "hardly slower": lambda w: (
            people(w).ties().slope().value < 0.15 * people(w).without_ties().slope().value
        ),
    },
    "Five kinds of network": {
        "ten networks": lambda w: summary(w).networks == 10,
        "r near +0.9": lambda w: summary(w).size_r.value == approx(0.9, abs=0.05),
        "humps": lambda w: all(has_hump(curve(w, each.code)) for each in rivals(w)),
        "only part of the table": lambda w: all(each.partial for each in rivals(w)),
    },
    "On one plot": {
        "flattens": lambda w: abs(curve(w)[-1] - curve(w)[-6]) < 0.4 * (curve(w)[5] - curve(w)[0]),
        "much like any other": lambda w: abs(summary(w).tie_effect.value) < 1,
    },
    "Fact by fact": {
        "about 0.6": lambda w: summary(w).people_r.value == approx(0.6, abs=0.07),
        "reaches 0.76": lambda w: (
            people(w).without_ties().size_r().value == approx(0.76, abs=0.005)
        ),
    },
    "The claims": {
        "The first two hold": lambda w: (
            [v.result for v in w.studies.shown.verdicts] == ["held", "held", "can't tell"]
        ),
    },
    "Start somewhere else": {
        "r turns negative": lambda w: summary(w).size_r.high < 0,
        "the same weights": lambda w: len(w.studies.kept) == 1,
    },
    "Train for longer": {
        "about +0.8": lambda w: measure(w, 190).size_r == approx(0.8, abs=0.06),
        "less than half": lambda w: measure(w, 1490).size_r < measure(w, 190).size_r / 2,
        "nearly every answer": lambda w: w.training.recall.accuracy > 0.95,
    },
    "A fair fight": {
        "over 90% right": lambda w: all(s.accuracy > 0.9 for s in [summary(w), *rivals(w)]),
        # Supervised training amplifies rounding, so processors differ by up to about 0.2.
        "about half": lambda w: summary(w).size_r.value == approx(0.45, abs=0.22),
        "a hump": lambda w: has_hump(curve(w)),
    },
    "What others did": {
        "For them, 9 + 7": lambda w: (
            max([(3, 4), (7, 9), (9, 9)], key=human_times(w).get) == (7, 9)
        ),
        "over half a second": lambda w: Times.of_people(w.tables.current).tie_effect().value < -500,
        "a third of a second": lambda w: (
            np.mean(w.tables.offered()[1].rt_ms - w.tables.current.rt_ms) > 1000 / 3
        ),
    },
    "Your turn at the keys": {"Press Start": lambda w: w.people.view == "test"},
    "The whole class": {"Import files": lambda w: w.people.view == "data"},
    "Lose some units": {
        "Many answers": lambda w: 0.2 < w.settling.settled[0].recall.accuracy < 0.7,
        "off by just one": lambda w: (misses(w) == 1).mean() > 0.6,
    },
    "Weaken every link": {
        "Almost none": lambda w: w.settling.settled[0].recall.accuracy > 0.9,
    },
    "Many networks, many lesions": {
        "under half": lambda w: (
            max(lab_cell(w, kind, "right") for kind in ("Silence units", "Cut links")) < 50
        ),
        "over 90%": lambda w: lab_cell(w, "Shrink weights", "right") > 90,
    },
    "Which facts go first?": {
        "Not the large ones": lambda w: (
            lab_cell(w, "Silence units", "large sums") >= lab_cell(w, "Silence units", "small sums")
        ),
        "too high": lambda w: lab_cell(w, "Silence units", "too low") < 10,
    },
    "A code with no size effect": {
        "learns the whole table": lambda w: summary(w, "bar").accuracy > 0.98,
        "no rise": lambda w: summary(w, "bar").size_effect == "absent",
    },
    "Practise the small facts": {
        "clearly positive": lambda w: summary(w, "bar").size_r.value > 0.25,
        "weaker than": lambda w: summary(w, "bar").size_r.value < 0.8,
    },
    "Other kinds of practice": {
        "speeds them up": lambda w: (
            lab_cell(w, TIES, "tie effect") < lab_cell(w, EVEN, "tie effect") - 1
        ),
    },
}
# What must be so before the step is tried.
OPENINGS = {
    "Fact by fact": {"about 0.5": lambda w: summary(w).people_r.value == approx(0.5, abs=0.06)},
}


def check(claims, step, workspace):
    for words, holds in claims.items():
        assert words in " ".join([step.text, step.question, step.explanation])
        assert holds(workspace), f"{step.title}: {words}"


@pytest.mark.parametrize("lesson", builtin_lessons(), ids=lambda lesson: lesson.title)
def test_a_lesson_says_what_happens(lesson, driver, window, notices, monkeypatch):
    monkeypatch.setattr(training, "seconds_to_reach", lambda *_: 0)
    workspace = window.workspace
    window.side.guide.open(lesson)
    for step in lesson.steps:
        driver.wait_until_idle()
        assert step.question and not window.side.guide.strayed
        assert window.side.lesson_panel.text.verticalScrollBar().maximum() == 0, step.title
        assert window.side.lesson_panel.title.text() == step.title
        check(OPENINGS.get(step.title, {}), step, workspace)
        if step.on_try is not None:
            driver.click("Try it")
            driver.wait_until_idle()
            driver.click("Explain")
            driver.wait_until_idle()
            assert window.side.lesson_panel.explanation.verticalScrollBar().maximum() == 0, (
                step.title
            )
            check(CLAIMS[step.title], step, workspace)
        window.commands["forward"].trigger()
    assert workspace.notebook.current is None
    assert notices == []
