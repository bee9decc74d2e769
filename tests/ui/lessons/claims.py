"""What each step of the built-in lessons claims, and how that is measured in a workspace `w`."""

from dataclasses import replace

import numpy as np
from pytest import approx

import mentalbm
from mentalbm.analysis.curves import Times, larger_is_slower, size_curve
from mentalbm.analysis.likeness import COST, FAR, SIZE
from mentalbm.human.timed_test.forms import form_items
from mentalbm.lab import signs
from mentalbm.lab.experiments.practice import EVEN, TIES
from mentalbm.lessons.goals import MEASURES
from mentalbm.model.codes import CODES, get_code, similarity
from ui.figures.explore import curve_figure
from ui.figures.likeness import DOINGS
from ui.figures.same_test import sit_together


def alike(w, a, b):
    return similarity(get_code(w.state.code).patterns(18))[a - 1, b - 1]


def measure(w, epoch):
    return next(taken for taken in w.training.history.measures if taken.epoch == epoch)


def run(w, index=0):
    return w.settling.settled[index].trajectory


def summary(w, code="numerosity"):
    return w.compare.shown.comparison.summaries[code]


def rivals(w):
    return [s for code, s in w.compare.shown.comparison.summaries.items() if code != "numerosity"]


def people(w):
    return Times.of_people(w.compare.shown.comparison.people)


def curve(w, code="numerosity"):
    return size_curve(w.compare.shown.comparison.summaries[code].times).means


def copy_is_blurred(w):
    """Is the topmost unit of 15 less than half on, and some unit of every field only partly on?"""
    copy = w.training.network.next_phases()[2][w.training.fact]
    return copy[18 + 14] < 0.5 and all(copy[top] < 0.8 for top in (6, 9 + 7))


def band_is_diagonal(w):
    """The first result unit that an operand's unit excites strongly rises with that unit."""
    L = w.training.network.links()[1]
    return (np.diff((L[1:9, 18:] > 1).argmax(axis=1)) > 0).all()


def results_over_time(w, index=0):
    return run(w, index).visible[:, 18:] > 0.5


def travel(w, index):
    """How many result units come on after the first two steps."""
    on = results_over_time(w, index).sum(axis=1)
    return on[-1] - on[4]


def symbolic(w):
    return w.training.histories["symbolic"]


def after_reading(history):
    return next(taken for taken in history.measures if taken.epoch == 400).accuracy


def trials(w, field):
    return np.array([getattr(trial, field) for trial in w.settling.settled[0].trials])


def marks(w):
    return {mark.title: mark.judgement[2:] for mark in w.lab.current().findings.marks}


def tie_saving(w, tie_weight):
    network = mentalbm.train("numerosity", preset="connected", tie_weight=tie_weight)
    return MEASURES["tie-saving"].of(network, network.recall())


def fit(w, leave_out_ties=False):
    comparison = replace(w.compare.shown.comparison, leave_out_ties=leave_out_ties)
    return comparison.summaries["numerosity"].people_r.value


def verdicts(w):
    return [verdict.result for verdict in w.compare.shown.comparison.verdicts]


def own_scatter(w):
    settled = w.settling.settled[0]
    return Times(settled.network.task.operands, settled.recall.times[None])


def human_times(w):
    table = w.tables.current
    return dict(zip(map(tuple, table.operands.tolist()), table.rt_ms, strict=True))


def errors(w):
    """Each wrong answer less the right one."""
    recall, task = w.settling.settled[0].recall, w.settling.intact.task
    return (recall.answers - task.facts[:, 2])[~recall.correct]


def lab_cell(w, row, column):
    """The number in a cell of the result's table; `row` is any other cell of its row."""
    header, *rows = w.lab.current().findings.table
    cell = next(cells for cells in rows if row in cells)[header.index(column)]
    return 100 * cell.value if "%" in cell.text else cell.value


def explored(w):
    return w.exploring.answers


def heading(w):
    return curve_figure(explored(w)).title


def same_test(w):
    return w.people.figure.title.split("\n")


def true_one_s_steps(w):
    return mentalbm.ask(w.training.network, "7+8=15").steps


# By the title of a step: words of its text, and what must be so once it has been tried.
CLAIMS = {
    "The puzzle": {
        "301 adults": lambda w: explored(w).people.people == 301,
        "They slow down": lambda w: Times.of_people(explored(w).people).size_r().low > 0,
        "equally often": lambda w: (
            (w.state.settings.frequency, w.state.settings.tie_weight) == ("uniform", 1)
        ),
        "It does": lambda w: heading(w) == "It slows down, as people do",
        "11 steps for 2 + 3, and 23": lambda w: explored(w).lengths == [11, 23],
    },
    "See it learn": {
        "over half by round 30": lambda w: measure(w, 30).accuracy > 0.5,
        "about round 270": lambda w: w.training.history.mastered_at == approx(270, abs=20),
        "Nobody asked": lambda w: w.training.network.tutored_epochs == 0,
    },
    "One round": {
        "round 5": lambda w: (w.training.network.epoch, w.training.phase) == (5, 1),
        "only partly on": copy_is_blurred,
    },
    "Why is it slow?": {
        "almost at once": lambda w: travel(w, 1) <= 1,
        "unit by unit": lambda w: travel(w, 0) >= 4 and run(w).steps > run(w, 1).steps,
    },
    "Race the codes": {
        "Only the amount": lambda w: w.compare.shown.figure.title.startswith("Only numerosity"),
        "over 95% right": lambda w: all(code.accuracy > 0.95 for code in [summary(w), *rivals(w)]),
        "the other four": lambda w: [rival.tutored for rival in rivals(w)] == [5] * 4,
    },
    "Invent a code": {
        "at most 14": lambda w: w.codes.matrix.sum(axis=1).max() == 14,
        "It does": lambda w: heading(w) == "It slows down, as people do",
        "no tutor": lambda w: explored(w).network.tutored_epochs == 0,
    },
    "Shorter still": {
        "at most 3": lambda w: w.codes.matrix.sum(axis=1).max() == 3,
        "rise is gone": lambda w: explored(w).size_r.value < 0.2 and not explored(w).slows_down,
        "needed the tutor": lambda w: explored(w).network.tutored_epochs > 0,
    },
    "Break it": {
        "the same table": lambda w: explored(w).network.recall().accuracy == 1,
        "no longer slows down": lambda w: not explored(w).slows_down,
    },
    "Break it again": {
        "95%": lambda w: w.codes.brightness == approx(0.95),
        "no longer teaches": lambda w: explored(w).history.at(400).recall().accuracy < 0.8,
        "rise is gone": lambda w: not explored(w).slows_down,
        "two rivals": lambda w: sum(bool(code.grey) for code in CODES.values()) == 2,
    },
    "True or false?": {
        "false, in 25 steps": lambda w: (run(w).answer, run(w).steps) == (15, 25),
        "took 24": lambda w: true_one_s_steps(w) == 24,
    },
    "The same test": {
        "301 adults": lambda w: w.tables.current.people == 301,
        "slower on large sums": lambda w: same_test(w)[0].startswith(f"Both {DOINGS[SIZE]}"),
        "on false equations": lambda w: DOINGS[COST] in same_test(w)[0],
        "no faster on far misses": lambda w: (
            same_test(w)[1].startswith("Only people") and DOINGS[FAR] in same_test(w)[1]
        ),
        "never fooled": lambda w: (
            not sit_together(
                w.tables.current, w.people.rivals.source("addition").networks()
            ).networks.error_rate.any()
        ),
    },
    "Your own test": {
        "the adults stay": lambda w: w.tables.current.people == 301,
        "no far misses": lambda w: all(
            abs(item.shown - item.a - item.b) <= 2 for item in form_items("short")
        ),
    },
    "Judge the paper": {"All three hold": lambda w: verdicts(w) == ["held"] * 3},
    "A number as a place": {
        "over 0.9": lambda w: alike(w, 16, 17) > 0.9,
        "under 0.2": lambda w: alike(w, 2, 3) < 0.2,
    },
    "A number as a name": {
        "exactly as like": lambda w: alike(w, 8, 7) == alike(w, 8, 2) == approx(0.5),
        "Under two thirds": lambda w: 0.1 < symbolic(w).at(400).recall().accuracy < 2 / 3,
        "needs a tutor": lambda w: explored(w).network.tutored_epochs > 0,
    },
    "Before learning": {
        "nearly always wrong": lambda w: measure(w, 0).accuracy < 0.15,
        "by round 30": lambda w: measure(w, 30).accuracy > 0.5,
        "about round 270": lambda w: w.training.history.mastered_at == approx(270, abs=20),
        "by reading alone": lambda w: w.training.network.tutored_epochs == 0,
    },
    "See it, and imagine it": {
        "rewound to round 5": lambda w: w.training.network.epoch == 5,
        "only partly on": copy_is_blurred,
    },
    "Adjust the links": {"It grows": lambda w: (w.training.view, w.training.phase) == ("epoch", 3)},
    "What the weights become": {
        "It starts empty": lambda w: not w.training.history.at(0).links()[1].any(),
        "Details": lambda w: w.training.view == "weights",
        "diagonal band": band_is_diagonal,
    },
    "When reading is not enough": {
        "under two thirds": lambda w: after_reading(symbolic(w)) < 2 / 3,
        "over a hundred rounds": lambda w: w.training.network.tutored_epochs > 100,
        "worse at first": lambda w: measure(w, 410).accuracy < after_reading(symbolic(w)),
        "to the end": lambda w: w.training.network.recall().accuracy > 0.95,
    },
    "Ask a question": {
        "About ten units": lambda w: results_over_time(w)[4].sum() == approx(10, abs=1),
        "reads 15 from step 12": lambda w: (run(w).answer, run(w).readable_at) == (15, 12),
        "step 25": lambda w: run(w).steps == 25,
    },
    "Why slower?": {
        "11 steps against 23": lambda w: (run(w, 1).steps, run(w).steps) == (11, 23),
        "has to travel": lambda w: travel(w, 0) >= 4 and w.settling.question.view == "why",
        "keep changing": lambda w: np.abs(run(w).hidden[-1] - run(w).hidden[8]).mean() > 0.1,
        "hardly any way": lambda w: travel(w, 1) <= 1,
    },
    "Not every time": {
        "9 + 9 wins": lambda w: run(w, 1).steps < run(w).steps,
        "nine pairs of ten": lambda w: larger_is_slower(own_scatter(w))[0] == approx(0.9, abs=0.03),
        "17 and 18": lambda w: (np.diff(size_curve(own_scatter(w)).means[-3:]) < 0).all(),
    },
    "Backwards": {"It finds 8": lambda w: run(w).answer == 8},
    "When is it done?": {
        "more than a quarter": lambda w: run(w).steps < 0.75 * 25,
        "still 15": lambda w: run(w).answer == 15,
        "a few other facts": lambda w: 0 < len(errors(w)) < 10,
    },
    "Draw your prediction": {
        "five networks": lambda w: summary(w).networks == 5,
        "about 8 steps to about 25": lambda w: (
            (curve(w)[0], curve(w).max()) == approx((8, 25), abs=1)
        ),
        "last two sums": lambda w: (np.diff(curve(w)[-3:]) < 0).all(),
        "the curve that you expect": lambda w: w.compare.predictions.current.locked,
    },
    "Five curves": {
        "were tutored": lambda w: [rival.tutored for rival in rivals(w)] == [5] * 4,
        "near +0.9": lambda w: summary(w).size_r.value == approx(0.9, abs=0.05),
        "reaches +0.2": lambda w: all(rival.size_r.value < 0.2 for rival in rivals(w)),
        "over 95% right": lambda w: all(rival.accuracy > 0.95 for rival in rivals(w)),
    },
    "Beside people": {
        "301 adults": lambda w: w.compare.shown.comparison.people.people == 301,
        "the network hardly does": lambda w: (
            summary(w).tie_effect.value / curve(w).mean()
            > people(w).tie_effect().value / people(w).means.mean() / 2
        ),
        "about 0.6": lambda w: fit(w) == approx(0.6, abs=0.05),
        "about 0.8": lambda w: fit(w, True) == approx(0.8, abs=0.05),
        "the plain sum": lambda w: fit(w, True) <= people(w).without_ties().size_r().value,
    },
    "The claims": {
        "All three hold": lambda w: verdicts(w) == ["held"] * 3,
        "their units are grey": lambda w: CODES["linear"].grey and CODES["log"].grey,
        "never tutored": lambda w: summary(w).tutored == 0,
    },
    "The control": {
        "300 rounds": lambda w: summary(w).tutored_epochs >= 300,
        "above +0.6": lambda w: 0.6 < summary(w).size_r.value < 0.9,
    },
    "Paint it": {
        "trained on your code": lambda w: explored(w).network.code == "My code",
    },
    "Time it": {
        "three networks of your": lambda w: summary(w, "My code").networks == 3,
        "Numerosity slows down": lambda w: summary(w).size_effect == "strong",
    },
    "The same question twice": {
        "Most answers": lambda w: 25 < (trials(w, "answer") == 15).sum() < 50,
        "off by just one": lambda w: np.abs(trials(w, "answer") - 15).max() == 1,
        "now vary": lambda w: trials(w, "steps").std() > 2,
    },
    "A small sum": {
        "no error": lambda w: trials(w, "answer").tolist() == [5] * 50,
        "hardly vary": lambda w: trials(w, "steps").std() < 1,
        "People, too": lambda w: (
            np.corrcoef(w.tables.current.operands.sum(1), w.tables.current.error_rate)[0, 1] > 0.4
        ),
    },
    "Nine signs": {
        "four of the signs": lambda w: list(marks(w).values()).count("shown") == 4,
        "no faster": lambda w: marks(w)[signs.TIES] == "not shown",
        "nine signs": lambda w: len(marks(w)) == 9,
        "a far miss": lambda w: marks(w)[signs.FAR] == "not shown",
        "they slow down": lambda w: marks(w)[signs.FLAT_TIES] == "not shown",
    },
    "Building it in": {
        "Ties get faster": lambda w: tie_saving(w, 2) > tie_saving(w, 1) + 5,
        "built in": lambda w: marks(w)[signs.TIES] == "built in",
        "still slow down": lambda w: marks(w)[signs.FLAT_TIES] == "not shown",
    },
    "Other settings": {
        "Only the first holds": lambda w: verdicts(w) == ["held", "can't tell", "can't tell"],
        "know too little": lambda w: all(rival.partial for rival in rivals(w)),
    },
    "Start somewhere else": {
        "now the fastest": lambda w: summary(w).size_r.high < 0 and curve(w).argmin() == 16,
        "the same links": lambda w: len(w.studies.kept) == 1,
    },
    "Train for longer": {
        "about +0.8": lambda w: measure(w, 190).size_r == approx(0.8, abs=0.06),
        "less than half": lambda w: measure(w, 1490).size_r < measure(w, 190).size_r / 2,
        "nearly every answer": lambda w: w.training.network.recall().accuracy > 0.95,
    },
    "Back to full links": {
        "about +0.9": lambda w: measure(w, 400).size_r == approx(0.9, abs=0.05),
        "near +0.8": lambda w: measure(w, 1500).size_r == approx(0.8, abs=0.06),
    },
    "Your turn at the keys": {"Press Start": lambda w: w.people.view == "test"},
    "What others did": {
        "301 adults": lambda w: w.tables.current.people == 301,
        "grew with the sum": lambda w: (
            max([(3, 4), (7, 9), (9, 9)], key=human_times(w).get) == (7, 9)
            and Times.of_people(w.tables.current).size_r().value > 0.4
        ),
        "about 0.4 seconds": lambda w: (
            Times.of_people(w.tables.current).tie_effect().value == approx(-400, abs=30)
        ),
    },
    "The whole class": {"the class's curve": lambda w: w.people.view == "data"},
    "Cut some links": {
        "Many answers": lambda w: 0.2 < w.settling.settled[0].recall.accuracy < 0.7,
        "off by just one": lambda w: (np.abs(errors(w)) == 1).mean() > 0.6,
    },
    "Weaken every link": {
        "Every small sum": lambda w: (
            w.settling.settled[0].recall.correct[w.settling.intact.task.sums < 10].all()
        ),
        "too low": lambda w: len(errors(w)) > 15 and (errors(w) < 0).all(),
    },
    "Many networks, many injuries": {
        "under a tenth": lambda w: lab_cell(w, "Silence units", "right") < 10,
        "Silencing hidden units": lambda w: (
            min(lab_cell(w, kind, "right") for kind in ("Cut links", "Add noise")) > 10
        ),
        "over half": lambda w: lab_cell(w, "Shrink weights", "right") > 50,
    },
    "Too high or too low?": {
        "were too low": lambda w: lab_cell(w, "Shrink weights", "too low") > 90,
        "are too high": lambda w: lab_cell(w, "Silence units", "too low") < 10,
    },
    "Equal practice": {
        "learns the whole table": lambda w: summary(w, "bar").accuracy > 0.98,
        "no rise": lambda w: summary(w, "bar").size_effect == "absent",
    },
    "Practise the small facts": {
        "clearly positive": lambda w: summary(w, "bar").size_r.value > 0.25,
        "short of": lambda w: summary(w, "bar").size_r.value < 0.8,
    },
    "Other kinds of practice": {
        "speeds them up": lambda w: (
            lab_cell(w, TIES, "ties minus rest (steps)")
            < lab_cell(w, EVEN, "ties minus rest (steps)") - 1
        ),
    },
}


def untrue(step, workspace):
    """The step's claims that it no longer makes, or that do not hold."""
    text = " ".join([step.text, step.question, step.explanation])
    claims = CLAIMS[step.title].items()
    return [
        (step.title, words) for words, holds in claims if words not in text or not holds(workspace)
    ]
