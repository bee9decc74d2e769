import numpy as np
import pytest

from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import Study, make_plan
from mentalbm.errors import InputError
from mentalbm.model.meanfield.network import MeanFieldNetwork
from mentalbm.model.settings import resolve
from ui.export import formats
from ui.figures.compare import VIEWS
from ui.figures.spec import panels_of


def test_cancelling_keeps_what_has_finished_and_gives_no_verdict(window, driver):
    studies = window.workspace.studies
    driver.open_page("compare")
    driver.click("Compare")
    driver.wait_until(lambda: studies.study.groups, "a first curve")
    driver.click("Pause")
    assert studies.paused
    driver.click("Cancel")
    kept = len(studies.study.outcomes)
    driver.wait_until_idle()
    assert 0 < kept == len(studies.study.outcomes) < 100
    assert window.page.banner.message.text().startswith("Unfinished")
    assert {verdict.result for verdict in studies.shown.verdicts} == {"can't tell"}


def test_new_seeds_never_overlap_even_a_removed_study(studied_window, driver):
    workspace = studied_window.workspace
    studies = workspace.studies
    workspace.state.change_settings({"max_epochs": 10})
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
    workspace.state.change_settings({"max_epochs": 30, "threshold": 0.3})
    driver.wait_until_idle()
    shown = workspace.studies.shown
    assert "measured again" in page.banner.message.text()
    assert "threshold=0.3" in shown.figure.caption
    assert np.nanmean(shown.comparison.times("numerosity").means) < np.nanmean(original) - 3
    assert workspace.studies.study.plan.settings.threshold == 0.03


def test_every_view_credits_the_people_that_it_shows(studied_window, driver):
    studies = studied_window.workspace.studies
    for view in VIEWS:
        studies.show(view=view)
        driver.wait_until_idle()
        figure = studies.shown.figure
        assert ("Faulkenberry" in figure.credit) == (view not in ("learning", "maps"))
        assert "seeds 0-1" in figure.caption
        assert "partial table" in figure.description or view in ("learning", "errors")


def test_people_share_no_axis_with_raw_steps(studied_window, driver):
    studies = studied_window.workspace.studies
    for z_scores in (True, False):
        studies.show(view="overlay", z_scores=z_scores)
        driver.wait_until_idle()
        (plot,) = panels_of(studies.shown.figure.content)
        assert any("Adults" in series.label for series in plot.series) == z_scores


def test_a_study_that_knows_nothing_still_draws(window, driver):
    workspace = window.workspace
    workspace.state.change_settings(
        {"max_epochs": 1, "max_steps": 2, "operation": "multiplication"}
    )
    workspace.studies.set_networks(1)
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
    workspace.state.change_settings({"max_epochs": 30})
    driver.wait_until_idle()
    monkeypatch.setattr("mentalbm.analysis.comparison._UNBROKEN", 2)
    measured, recall = [], MeanFieldNetwork.recall
    members = {id(each.network.parameters) for each in workspace.studies.study.outcomes}

    def counting(network, *slot):
        if id(network.parameters) in members:
            measured.append(network.settings.threshold)
        return recall(network, *slot)

    monkeypatch.setattr(MeanFieldNetwork, "recall", counting)
    workspace.worker.hold_all(True)
    workspace.state.change_settings({"threshold": 0.2})
    workspace.state.change_settings({"threshold": 0.3})
    workspace.worker.hold_all(False)
    driver.wait_until_idle()
    assert measured == [0.2] * 2 + [0.3] * len(members)
    assert "threshold=0.3" in workspace.studies.shown.figure.caption


def test_an_unfinished_study_runs_again_as_it_was_planned(window, driver):
    studies = window.workspace.studies
    plan = make_plan(None, resolve("humanlike-1", {"max_epochs": 10}), 2, 5)
    studies.restore({"Old": Study.collect(plan, finish_study(plan).outcomes[:1])})
    driver.open_page("compare")
    driver.click("Run again")
    driver.wait_until_idle()
    assert (studies.study.plan, studies.study.complete) == (plan, True)
    assert "fitted it to Faulkenberry's digits" in studies.shown.figure.caveat
    svg = formats.svg(studies.shown.figure, formats.Sheet())
    assert b"We designed this model" in svg
