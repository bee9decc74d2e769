"""A network that was fitted, damaged or set by hand never passes for a plain one in an export."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import mentalbm
from mentalbm.model.damage import Lesion
from ui.export import formats
from ui.export.animation import settling_animation
from ui.export.formats import ExportOptions
from ui.figures.course import course_figure
from ui.figures.diagram import diagram_figure
from ui.figures.recall import answers_figure, times_figure
from ui.figures.settled import Damage, SettledProblem
from ui.figures.unit import unit_figure
from ui.figures.why import race_figure, why_figure

BARE = ExportOptions(560, 315, caption=False)
FITTED = "This model is ours, and was fitted to people's times."
DAMAGED = "Damaged: cut links 30%."
PINNED = "Some units were set by hand."
UNIT = ("hidden", 0)


def settle(network, pins=None, damage=None):
    trajectory = network.settle((7, 8, None), pins)
    return SettledProblem(network, trajectory, network.recall(), bool(pins), damage)


def settle_damaged(network, pins=None):
    lesion = Lesion(cut=0.3)
    return settle(network.damaged(lesion), pins, Damage(lesion, [], network.recall()))


def of_the_problem(settled):
    """The figures that show its trajectory, and a picture of its animation."""
    race = [settled, settled]
    frame = settling_animation([settled]).pictures[-1]()
    return [diagram_figure(settled, 2), course_figure(settled, 2), why_figure(race, 2), frame]


def of_the_table(settled):
    return [times_figure(settled), answers_figure(settled)]


def caveats(figures):
    return {figure.caveat for figure in figures}


def test_a_plain_network_has_no_caveat(trained):
    settled = settle(trained)
    assert caveats(of_the_problem(settled) + of_the_table(settled)) == {""}


def test_every_figure_of_a_fitted_network_says_so():
    settled = settle(mentalbm.train("dual", preset="humanlike", max_epochs=2))
    assert caveats(of_the_problem(settled) + of_the_table(settled)) == {FITTED}


def test_damage_marks_every_figure_and_pins_those_that_they_change(trained):
    settled = settle_damaged(trained, {UNIT: 1.0})
    pinned = [*of_the_problem(settled), unit_figure(settled, UNIT, 2)]
    assert caveats(pinned) == {f"{DAMAGED} {PINNED}"}
    assert caveats(of_the_table(settled)) == {DAMAGED}


def test_a_race_of_codes_says_which_network_is_damaged(trained):
    race = [settle(mentalbm.train("log", max_epochs=2, tutor_epochs=0)), settle_damaged(trained)]
    figures = [race_figure(race, 2), why_figure(race, 2)]
    assert caveats(figures) == {f"Numerosity – {DAMAGED}"}


def test_an_svg_with_no_caption_still_draws_and_records_the_caveat(qapp, trained):
    root = ElementTree.fromstring(formats.svg(times_figure(settle_damaged(trained)), BARE))
    drawn = " ".join(each.text for each in root.iterfind(".//{*}text"))
    assert DAMAGED in drawn and "seed" not in drawn
    assert json.loads(root.findtext("{*}metadata"))["caveat"] == DAMAGED


@pytest.mark.parametrize("words", ["caveat", "credit"])
def test_a_picture_with_no_caption_still_draws_caveat_and_credit(qapp, trained, words):
    """The clipboard and a GIF take this image, and a PDF and the handout are painted as it is."""
    plain = times_figure(settle(trained))
    assert formats.image(plain, BARE) == formats.image(replace(plain, caption="Other"), BARE)
    assert formats.image(plain, BARE) != formats.image(replace(plain, **{words: "Mind"}), BARE)
