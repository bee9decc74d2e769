"""The figures of a study, with no window."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QRectF

import mentalbm
from mentalbm.charts import Statement, alone, panels_of, with_detail_panels
from ui.drawing.figure import FigureDrawing
from ui.export import formats
from ui.figures.compare import VIEWS, CompareOptions
from ui.style.theme import LIGHT

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module")
def brief():
    return mentalbm.study(["numerosity", "log"], networks=2, max_epochs=30, tutor_epochs=0)


def build(comparison, view="curves", **options):
    return VIEWS[view].build(comparison, CompareOptions(view, **options))


def plots(*arguments, **options):
    return list(panels_of(build(*arguments, **options).content))


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_credits_the_people_that_it_shows_and_draws_with_nothing_to_show(brief, view):
    figure = build(brief, view)
    assert ("Faulkenberry" in figure.credit) == (view not in ("learning", "maps"))
    for some in (figure, build(brief, view, details=True)):
        numbers = formats.csv(with_detail_panels(some), formats.ExportOptions())
        assert some.credit or b"People" not in numbers
    assert "networks 0-1" in figure.caption
    assert "knows only part" in figure.description or view in ("learning", "verdict")

    hopeless = {"max_epochs": 1, "tutor_epochs": 0, "max_steps": 2, "operation": "multiplication"}
    ignorant = mentalbm.study("bar", networks=1, **hopeless)
    assert (ignorant.summaries["bar"].accuracy, ignorant.people.operation) == (0, "multiplication")
    hidden = build(brief, view, hidden=frozenset([*brief.summaries, "people"]))
    for figure in (hidden, build(ignorant, view, single_networks=True)):
        assert any(panels_of(figure.content))
        assert not formats.image(figure, formats.ExportOptions(560, 315)).isNull()


def test_the_codes_share_one_scale_and_people_no_axis_with_raw_steps(brief):
    numerosity, log, people = plots(brief)
    steps = np.concatenate([series.y for plot in (numerosity, log) for series in plot.series])
    assert numerosity.y == log.y != people.y
    assert people.series[0].label == brief.people.title  # all that names them in a CSV
    assert log.y.span[0] <= np.nanmin(steps) < np.nanmax(steps) <= log.y.span[1]
    single = alone(build(brief), 1)
    assert (single.content.y, single.credit) == (log.y, build(brief).credit)
    assert len({grid.scale for grid in plots(brief, "maps")}) == 1
    for z_scores in (True, False):
        (plot,) = plots(brief, "overlay", hidden=frozenset([] if z_scores else ["people"]))
        assert any("People" in series.label for series in plot.series) == z_scores
        assert ("steps" in plot.y.label) != z_scores


def test_the_finding_names_the_code_and_ties_are_marked_apart_from_every_line():
    study = mentalbm.study(["numerosity", "bar"], networks=1)
    assert build(study).title == "Only numerosity slows down as sums grow"
    assert build(study, hidden={"numerosity"}).title.startswith("Bar does not slow down")
    assert build(study, "learning").title.startswith("Only numerosity learns")
    for line, ties in (plot.series for plot in plots(study)):
        assert 2 not in line.x and 18 not in line.x
        assert ties.marker == "hollow" and 18 in ties.x


@pytest.mark.parametrize(("width", "columns"), [(1100, 3), (660, 1)])
def test_the_verdicts_stand_in_rows_in_a_narrow_place(brief, width, columns):
    figure = build(brief, "verdict")
    scene = FigureDrawing(figure, QRectF(0, 0, width, 560), LIGHT)
    places = zip(panels_of(figure.content), scene.panel_areas, strict=True)
    assert len({area.left() for panel, area in places if isinstance(panel, Statement)}) == columns


def test_the_table_exports_an_interval_as_numbers(brief):
    table = build(brief, "verdict", details=True)
    text = formats.csv(table, formats.ExportOptions()).decode("utf-8-sig")
    first, _ = csv.DictReader(text.splitlines())
    r = brief.summaries["numerosity"].size_r
    written = [float(first[f"slows with size (r){end}"]) for end in ("", ", low", ", high")]
    assert written == pytest.approx([r.value, r.low, r.high])
