"""Settle's figures show the run. No fitted, damaged or held network passes as plain."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.course import front
from mentalbm.charts import panels_of
from mentalbm.model.damage import Lesion
from mentalbm.model.verification import Equation
from ui.export import formats
from ui.export.animation import settling_animation
from ui.figures.course import course_figure, switched
from ui.figures.diagram import diagram_figure, equation
from ui.figures.facts import answers_figure, times_figure
from ui.figures.settled import SettledProblem
from ui.figures.trials import trials_figure
from ui.figures.units import unit_figure
from ui.figures.why import race_figure, why_figure

BARE = formats.ExportOptions(560, 315, caption=False)
CUT, DAMAGED = Lesion(cut=0.3), "Damaged: cut links 30%."
UNIT, END = ("hidden", 0), 1000


@pytest.fixture(scope="module")
def network():
    return mentalbm.train()


def noisy(network, noise):
    return network.with_settings(network.settings.updated({"input_noise": noise}))


def test_why_slower_is_answered_from_the_run_and_only_at_its_end(network):
    race = large, small = [SettledProblem(network, (*pair, None)) for pair in ((9, 8), (2, 3))]
    early, figure, slow = why_figure(race, 6), why_figure(race, END), large.trajectory
    assert not any("steps" in shown.title for shown in (early, *panels_of(early.content)))
    assert f"9 + 8 is {slow.steps - small.trajectory.steps} steps slower" in figure.title
    units, _, change = panels_of(figure.content)
    assert np.array_equal(units.values[:, slow.steps], slow.visible[-1, 18:])
    assert switched(large.front) == units.note and units.note.endswith("one by one")
    assert [line.y.tolist() for line in change.series[2:]] == [
        racer.trajectory.change.tolist() for racer in race
    ]
    free = np.abs(np.diff(slow.visible[::2], axis=0)).sum(axis=1)
    assert change.series[0].y == pytest.approx(free, rel=0.01)
    assert "2 + 3 is" in why_figure([replace(large, problem=(1, 1, None)), small], END).title
    assert "dead heat" in why_figure([small, small], END).title
    assert "No race" in why_figure([replace(large, lesion=Lesion(cut=1)), small], END).title


@pytest.mark.parametrize(
    ("activity", "words"),
    [
        ("0000 1100 1110 1111", "2 units on at once, then 2 one by one"),
        ("0000 1000 1110 1111", "1 unit on, then 3 more"),
        ("111 100", "2 units off at once"),
        ("110 000 001", "1 unit on and 2 off"),
        ("000 111 110", "2 units on at once"),
        ("00 10 00", "no unit for good"),
        ("00 00", "no unit on or off"),
    ],
)
def test_the_heading_counts_the_units_that_stay_switched(activity, words):
    assert switched(front(np.array([list(step) for step in activity.split()]) == "1")) == words


@pytest.mark.parametrize(("problem", "noise"), [((9, 8, None), 0), (Equation(7, 8, 16), 0.1)])
def test_equation_2_gives_the_activities_that_the_network_had(network, problem, noise):
    settled = SettledProblem(noisy(network, noise), problem)
    t = settled.trajectory
    for frame in range(settled.last_frame + 1):
        hidden, free = (equation(settled, unit, frame)[-1] for unit in (UNIT, ("visible", 33)))
        assert hidden[0] == f"= {t.hidden[max(frame, 1), 0]:.2f}"
        _, before, _, after = free[1].split()
        assert after == f"{t.visible[max(frame, 2), 33]:.2f}"
        assert (float(before) + float(free[0][2:])) / 2 == pytest.approx(float(after), abs=0.011)
    assert "held" in equation(settled, ("visible", 0), 4)[-1][1]
    (inputs,) = unit_figure(settled, UNIT, END).content.series
    assert 1 / (1 + np.exp(-inputs.y[:-1:2])) == pytest.approx(t.hidden[1::2, 0], abs=1e-4)


@pytest.mark.parametrize(("text", "noise"), [("15-7", 0), ("?+3=9", 0), ("7+8", 0.05)])
def test_the_table_of_times_agrees_with_the_settling(network, text, noise):
    settled = SettledProblem(noisy(network, noise), network.task.parse(text), trial=2)
    table, t = times_figure(settled).content, settled.trajectory
    assert settled.recall.steps[settled.fact] == t.steps
    assert table.values[table.selected[0]] == t.steps or not t.correct
    _, energy = panels_of(course_figure(settled, END).detail_panels)
    assert np.array_equal(energy.series[0].y, t.energy)


def test_repeated_trials_are_the_table_s_own_and_judge_an_equation(network):
    asked = SettledProblem(noisy(network, 0.3))
    tables = [asked.network.recall(trial=trial) for trial in (1, 2, 3)]
    expected = [(table.answers[asked.fact], table.steps[asked.fact]) for table in tables]
    assert [(t.answer, t.steps) for t in asked.trials[:3]] == expected
    times, answers = panels_of(trials_figure(asked, asked.last_frame).content)
    right, wrong = (bars.y.sum() for bars in answers.series)
    assert right + wrong == 50 and times.series[0].y.sum() == right and len(times.series[0].x) > 3

    asked = replace(asked, problem=Equation(7, 8, 16))
    fooled = asked.network.judge(np.array([[7, 8, 16]]), 50).said_true.sum()
    _, answers = panels_of(trials_figure(asked, asked.last_frame).content)
    assert [bars.y.tolist() for bars in answers.series] == [[50 - fooled], [fooled]]


def caveats(settled):
    """Of the figures that show its trajectory, with its animation; and of those of the table."""
    own = [diagram_figure(settled, 2), course_figure(settled, 2), why_figure([settled] * 2, 2)]
    own += [settling_animation([settled]).pictures[-1](), unit_figure(settled, UNIT, 2)]
    table = [times_figure(settled), answers_figure(settled)]
    return [{figure.caveat for figure in figures} for figures in (own, table)]


def test_damage_marks_every_figure_and_pins_or_a_proposal_those_that_they_change(trained):
    assert caveats(SettledProblem(trained)) == [{""}, {""}]
    held = SettledProblem(trained, pins={UNIT: 1.0}, lesion=CUT)
    assert caveats(held) == [{f"{DAMAGED} Some units were set by hand."}, {DAMAGED}]
    (rule,), table = caveats(judged := SettledProblem(trained, Equation(7, 8, 16)))
    assert "our rule" in rule and table == {""}
    assert "7+8=16" in diagram_figure(judged, 0).repeat().command


def test_the_fitted_network_shows_its_reading_and_says_that_it_was_fitted():
    settled = SettledProblem(mentalbm.train("dual", preset="humanlike", max_epochs=2))
    assert list(diagram_figure(settled, 0).content.captions.values()) == ["reads 7", "reads 8"]
    for figure in (diagram_figure(settled, 2), why_figure([settled] * 2, 2), times_figure(settled)):
        assert "Fitted to people" in figure.caption and "fitted" in figure.caveat
        assert figure.settings["preset"] == "humanlike"


def test_a_race_of_codes_says_which_network_is_damaged(trained):
    log = mentalbm.train("log", max_epochs=2, tutor_epochs=0)
    race = [SettledProblem(log), SettledProblem(trained, lesion=CUT)]
    assert race_figure(race, 2).caveat == why_figure(race, 2).caveat == f"Numerosity – {DAMAGED}"


def test_an_export_with_no_caption_still_draws_caveat_and_credit(qapp, trained):
    """The clipboard and a GIF take the image, and a PDF and the handout are painted as it is."""
    svg = formats.svg(times_figure(SettledProblem(trained, lesion=CUT)), BARE)
    root, plain = ElementTree.fromstring(svg), times_figure(SettledProblem(trained))
    drawn = " ".join(text.text for text in root.iterfind(".//{*}text"))
    assert DAMAGED in drawn and "network 0" not in drawn
    assert json.loads(root.findtext("{*}metadata"))["caveat"] == DAMAGED
    image = formats.image(plain, BARE)
    for words in ("caption", "caveat", "credit"):
        changed = formats.image(replace(plain, **{words: "Mind"}), BARE)
        assert (changed == image) == (words == "caption")
