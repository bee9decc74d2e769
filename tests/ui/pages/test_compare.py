import csv

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import Study, make_plan
from mentalbm.charts import Statement, alone, panels_of
from mentalbm.errors import InputError
from mentalbm.model.meanfield.network import MeanFieldNetwork
from mentalbm.model.settings import resolve
from ui.drawing.figure import FigureDrawing
from ui.export import formats
from ui.figures.compare import VIEWS
from ui.style.theme import LIGHT

BRIEF = {"max_epochs": 30, "tutor_epochs": 0}  # as the studied window's study


def test_cancelling_keeps_what_has_finished_and_gives_no_verdict(window, driver):
    studies = window.workspace.studies
    driver.open_page("compare")
    driver.click("Run")
    driver.wait_until(lambda: studies.study.groups, "a first curve")
    driver.click("Pause")
    assert studies.paused
    driver.click("Cancel")
    kept = len(studies.study.outcomes)
    driver.wait_until_idle()
    assert 0 < kept == len(studies.study.outcomes) < 50
    assert window.page.banner.message.text().startswith("Unfinished")
    assert {verdict.result for verdict in studies.shown.verdicts} == {"can't tell"}


def test_new_seeds_never_overlap_even_a_removed_study(studied_window, driver):
    workspace = studied_window.workspace
    studies = workspace.studies
    workspace.state.change_settings({"max_epochs": 10, "tutor_epochs": 0})
    studies.remove()
    for expected in (range(2, 4), range(4, 6)):
        studies.run(new_seeds=True)
        assert studies.study.plan.seeds == expected
        driver.wait_until_idle()
    with pytest.raises(InputError, match="already a study"):
        studies.rename("Study 1")


def test_a_stale_study_says_so_and_a_recall_setting_measures_it_again(studied_window, driver):
    workspace, page = studied_window.workspace, studied_window.page
    assert page.banner.message.text().startswith("Outdated")
    original = workspace.studies.study.groups["numerosity"].times.means
    workspace.state.change_settings(BRIEF | {"threshold": 0.3})
    page.catch_up()  # before the new figure has come
    assert page.banner.message.text().endswith("measured again with Threshold 0.3.")
    driver.wait_until_idle()
    shown = workspace.studies.shown
    assert "Threshold 0.3" in shown.figure.caption
    assert np.nanmean(shown.comparison.times("numerosity").means) < np.nanmean(original) - 3
    assert workspace.studies.study.plan.settings.threshold == 0.03


def test_every_view_credits_the_people_that_it_shows(studied_window, driver):
    studies = studied_window.workspace.studies
    for view in VIEWS:
        studies.show(view=view)
        driver.wait_until_idle()
        figure = studies.shown.figure
        assert ("Faulkenberry" in figure.credit) == (view not in ("learning", "maps"))
        assert "networks 0-1" in figure.caption
        assert "knows only part" in figure.description or view in ("learning", "verdict")


def test_people_share_no_axis_with_raw_steps(studied_window, driver):
    studies = studied_window.workspace.studies
    for z_scores in (True, False):
        studies.show(view="overlay", hidden=frozenset([] if z_scores else ["people"]))
        driver.wait_until_idle()
        (plot,) = panels_of(studies.shown.figure.content)
        assert any("People" in series.label for series in plot.series) == z_scores
        assert ("steps" in plot.y.label) != z_scores


def test_a_study_that_knows_nothing_still_draws(window, driver):
    workspace = window.workspace
    workspace.state.change_settings(
        {"max_epochs": 1, "tutor_epochs": 0, "max_steps": 2, "operation": "multiplication"}
    )
    workspace.studies.entrants.set_networks(1)
    workspace.studies.run()
    driver.open_page("compare")
    for view in VIEWS:
        workspace.studies.show(view=view, single_networks=True)
        driver.wait_until_idle()
        assert not window.grab().isNull()
    assert {s.accuracy for s in workspace.studies.shown.comparison.summaries.values()} == {0}
    assert workspace.studies.shown.comparison.people.operation == "multiplication"


def test_measuring_a_large_study_again_gives_way_to_a_newer_setting(
    studied_window, driver, monkeypatch
):
    workspace = studied_window.workspace
    workspace.state.change_settings(BRIEF)
    driver.wait_until_idle()
    monkeypatch.setattr("mentalbm.analysis.comparison._UNBROKEN", 2)
    measured, recall = [], MeanFieldNetwork.recall
    members = {id(each.network.parameters) for each in workspace.studies.study.outcomes}

    def counting(network, *slot, **trial):
        if id(network.parameters) in members:
            measured.append(network.settings.threshold)
        return recall(network, *slot, **trial)

    monkeypatch.setattr(MeanFieldNetwork, "recall", counting)
    workspace.worker.hold_all(True)
    workspace.state.change_settings({"threshold": 0.2})
    workspace.state.change_settings({"threshold": 0.3})
    workspace.worker.hold_all(False)
    driver.wait_until_idle()
    assert measured == [0.2] * 2 + [0.3] * len(members)
    assert "Threshold 0.3" in workspace.studies.shown.figure.caption


def test_an_unfinished_study_runs_again_as_it_was_planned(window, driver):
    studies = window.workspace.studies
    plan = make_plan(None, resolve("humanlike", {"max_epochs": 10}), 2, 5)
    studies.restore({"Old": Study.collect(plan, finish_study(plan).outcomes[:1])})
    driver.open_page("compare")
    driver.click("Run again")
    driver.wait_until_idle()
    assert (studies.study.plan, studies.study.complete) == (plan, True)
    svg = formats.svg(studies.shown.figure, formats.ExportOptions())
    assert b"We built" in svg
    dual = plots(window)[0]
    assert dual.y.span[0] <= np.nanmin(dual.series[-1].y)  # its ties, which are drawn apart


def plots(window):
    return list(panels_of(window.page.figure.figure.content))


def dashed(plot):
    return [series for series in plot.series if series.line == "dashed"]


def test_the_codes_share_one_scale_which_a_panel_alone_keeps(studied_window):
    numerosity, log, people = plots(studied_window)
    steps = np.concatenate([plot.series[0].y for plot in (numerosity, log)])
    assert numerosity.y == log.y != people.y
    assert log.y.span[0] <= np.nanmin(steps) < np.nanmax(steps) <= log.y.span[1]
    figure = studied_window.page.figure.figure
    single = alone(figure, 1)
    assert (single.content.y, single.credit) == (log.y, figure.credit)


@pytest.mark.parametrize(("width", "columns"), [(1100, 3), (660, 1)])
def test_the_verdicts_stand_in_rows_in_a_narrow_place(studied_window, driver, width, columns):
    studied_window.workspace.studies.show(view="verdict")
    driver.wait_until_idle()
    figure = studied_window.page.figure.figure
    scene = FigureDrawing(figure, QRectF(0, 0, width, 560), LIGHT)
    places = zip(panels_of(figure.content), scene.panel_areas, strict=True)
    assert len({area.left() for panel, area in places if isinstance(panel, Statement)}) == columns


def test_the_curve_from_before_a_change_stays_as_a_ghost(studied_window, driver):
    state, studies = studied_window.workspace.state, studied_window.workspace.studies
    before = plots(studied_window)[0].series[0].y
    state.change_settings(BRIEF | {"threshold": 0.3})
    driver.wait_until_idle()
    np.testing.assert_array_equal(dashed(plots(studied_window)[0])[0].y, before)
    state.change_settings(BRIEF | {"max_epochs": 20})
    studies.run()
    driver.wait_until_idle()
    np.testing.assert_array_equal(dashed(plots(studied_window)[0])[0].y, before)
    studies.select("Study 1")
    studies.rename("Old")
    studies.select("Study 2")
    assert studies.beside == "Old"
    studies.set_beside("")
    driver.wait_until_idle()
    assert not dashed(plots(studied_window)[0])


def test_ties_are_marked_apart_from_the_networks_line_as_from_peoples(window, driver):
    studies = window.workspace.studies
    studies.restore({"S": finish_study(make_plan(["numerosity", "bar"], resolve(), 1))})
    driver.open_page("compare")
    assert window.page.figure.figure.title == "Only numerosity slows down as sums grow"
    for plot in plots(window):
        line, ties = plot.series
        assert 2 not in line.x and 18 not in line.x
        assert ties.marker == "hollow" and 18 in ties.x
    studies.show(view="maps")
    driver.wait_until_idle()
    assert len({grid.scale for grid in plots(window)}) == 1


def test_an_old_figure_is_veiled_under_a_new_label(studied_window, driver):
    worker, view = studied_window.workspace.worker, studied_window.page.figure
    worker.hold_all(True)
    studied_window.workspace.studies.show(view="verdict", details=True)
    driver.wait_until(lambda: view.busy, "the veil")
    worker.hold_all(False)
    driver.wait_until_idle()
    assert (view.busy, view.figure.name) == (False, "verdicts")
    table = alone(view.figure, 3)
    text = formats.csv(table, formats.ExportOptions()).decode("utf-8-sig")
    first, _ = csv.DictReader(text.splitlines())
    r = studied_window.workspace.studies.shown.comparison.summaries["numerosity"].size_r
    written = [float(first[f"slows with size (r){end}"]) for end in ("", ", low", ", high")]
    assert written == pytest.approx([r.value, r.low, r.high])


def test_a_drawn_code_joins_the_study_until_it_is_edited(window, driver):
    workspace, studies = window.workspace, window.workspace.studies
    workspace.state.change_settings(BRIEF | {"max_epochs": 20})
    studies.entrants.choose_codes(["numerosity"])
    studies.entrants.set_networks(1)
    workspace.codes.add("numerosity", "text")  # also the name of a colour
    studies.run()
    driver.open_page("compare")
    built_in, drawn, people = plots(window)
    np.testing.assert_array_equal(built_in.series[0].y, drawn.series[0].y)
    assert (drawn.title, len({built_in.swatch, drawn.swatch, people.swatch})) == ("text", 3)
    assert not studies.outdated
    workspace.codes.mirror()
    for view in VIEWS:
        studies.show(view=view)
        driver.wait_until_idle()
    assert window.page.banner.message.text() == "Outdated: “text” was edited or removed."


def test_the_verdicts_name_the_confound_and_offer_its_control(window, driver, monkeypatch):
    monkeypatch.setattr("ui.workspace.studies.CONTROL_EPOCHS", 20)
    monkeypatch.setattr("mentalbm.analysis.verdicts.CONTROL_EPOCHS", 20)
    state, studies = window.workspace.state, window.workspace.studies
    assert studies.networks == 10
    state.change_settings({"tutor_epochs": 10})
    studies.entrants.choose_codes(["numerosity", "bar"])
    studies.entrants.set_networks(1)
    studies.run()
    studies.show(view="verdict")
    driver.open_page("compare")
    assert studies.study.groups["numerosity"].tutored_epochs == [0]
    assert "confound" in window.page.figure.figure.details
    driver.click("Run the control: teach them all")
    driver.wait_until_idle()
    assert studies.study.groups["numerosity"].tutored_epochs >= 20
    assert (studies.selected, studies.beside, studies.outdated) == ("Control 1", "Study 1", False)
    assert "its control" in window.page.figure.figure.details


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_with_everything_hidden_still_has_a_panel_to_export(studied_window, driver, view):
    studies = studied_window.workspace.studies
    studies.show(view=view, hidden=frozenset([*studies.study.plan.names, "people"]))
    driver.wait_until_idle()
    assert any(panels_of(studies.shown.figure.content))
    assert not formats.image(studies.shown.figure, formats.ExportOptions()).isNull()
