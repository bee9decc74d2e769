from unittest.mock import patch

import numpy as np
import pytest

from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import Outcome, Study, make_plan
from mentalbm.charts import panels_of
from mentalbm.errors import InputError
from mentalbm.model.settings import resolve
from tests.ui.driver import finish
from ui.workspace.work import NamedStudy, new_id

BRIEF = {"max_epochs": 30, "tutor_epochs": 0}  # as the studied window's study


@pytest.fixture
def app(bare_workspace):
    """On Compare, with a brief study of two networks."""
    bare_workspace.state.change_settings(BRIEF)
    bare_workspace.studies.selection.set_networks(2)
    bare_workspace.studies.race([])
    finish(bare_workspace)
    return bare_workspace


def plots(app):
    finish(app)
    return list(panels_of(app.compare.shown.figure.content))


def dashed(app):
    return [series.y for series in plots(app)[0].series if series.line == "dashed"]


def test_cancelling_keeps_what_has_finished_and_gives_no_verdict(window, driver):
    studies = window.workspace.studies
    driver.open_page("compare")
    driver.click("Run")
    driver.wait_until(lambda: studies.study.groups, "a first curve")
    driver.click("Pause")
    assert studies.training.paused
    driver.click("Cancel")
    kept = len(studies.study.outcomes)
    driver.wait_until_idle()
    assert 0 < kept == len(studies.study.outcomes) < 50
    assert window.page.banner.message.text().startswith("Unfinished")
    verdicts = window.workspace.compare.shown.comparison.verdicts
    assert {verdict.result for verdict in verdicts} == {"can't tell"}


def test_an_unfinished_study_runs_again_as_it_was_planned(window, driver):
    app, plan = window.workspace, make_plan(None, resolve("humanlike", {"max_epochs": 10}), 2, 5)
    app.state.put(
        studies={new_id(): NamedStudy("Old", Study(plan, finish_study(plan).outcomes[:1]))}
    )
    driver.open_page("compare")
    driver.click("Run again")
    finish(app)
    assert (app.studies.study.plan, app.studies.study.complete) == (plan, True)
    assert "We built" in app.compare.shown.figure.caveat


def test_other_networks_have_other_seeds_and_a_name_is_given_once(app):
    app.studies.run_other_networks()
    assert app.studies.study.plan.seeds == range(2, 4)
    with pytest.raises(InputError, match="already a study"):
        app.studies.rename("Study 1")


def test_a_stale_study_says_so_and_a_late_figure_is_veiled(studied_window, driver):
    app, page = studied_window.workspace, studied_window.page
    assert page.banner.message.text().startswith("Outdated")
    app.worker.hold_all(True)
    app.state.change_settings(BRIEF | {"threshold": 0.3})
    driver.wait_until(lambda: page.figure.busy, "the veil")
    assert page.banner.message.text().endswith("measured again with Threshold 0.3.")
    app.worker.hold_all(False)
    driver.wait_until_idle()
    assert not page.figure.busy and "Threshold 0.3" in page.figure.figure.caption


def test_measuring_a_large_study_again_gives_way_to_a_newer_setting(app, monkeypatch):
    monkeypatch.setattr("mentalbm.analysis.study._UNBROKEN", 1)
    with patch.object(
        Outcome, "asked_again", autospec=True, side_effect=Outcome.asked_again
    ) as spy:
        app.worker.hold_all(True)
        app.state.change_settings({"threshold": 0.2})
        app.state.change_settings({"threshold": 0.3})
        app.worker.hold_all(False)
        finish(app)
        app.compare.show(view="maps")  # which measures nothing again
        finish(app)
    measured = [call.args[0].network.settings.threshold for call in spy.call_args_list]
    assert measured == [0.2, 0.3, 0.3]


def test_the_curve_from_before_a_change_stays_as_a_ghost(app):
    state, studies, before = app.state, app.studies, plots(app)[0].series[0].y
    state.change_settings({"threshold": 0.3})
    np.testing.assert_array_equal(dashed(app), [before])
    assert np.nanmean(plots(app)[0].series[1].y) < np.nanmean(before) - 3
    assert studies.study.plan.settings.threshold == 0.03
    state.change_settings({"max_epochs": 20})
    studies.run()
    np.testing.assert_array_equal(dashed(app), [before])
    studies.select("Study 1")
    studies.rename("Old")
    studies.select("Study 2")
    assert studies.beside == "Old"
    studies.set_beside("")
    assert not dashed(app)


def test_a_drawn_code_joins_the_study_until_it_is_edited(app):
    app.codes.add("numerosity", "text")  # also the name of a colour
    app.studies.run()
    built_in, drawn, people = plots(app)
    np.testing.assert_array_equal(built_in.series[0].y, drawn.series[0].y)
    assert (drawn.title, len({built_in.swatch, drawn.swatch, people.swatch})) == ("text", 3)
    assert not app.studies.outdated
    app.codes.mirror()
    assert app.studies.outdated and app.studies.edited_codes == ["text"]


def test_the_verdicts_name_the_confound_and_offer_its_control(window, driver, monkeypatch):
    monkeypatch.setattr("mentalbm.analysis.verdicts.CONTROL_EPOCHS", 20)
    app, studies = window.workspace, window.workspace.studies
    app.state.change_settings({"tutor_epochs": 10})
    studies.selection.set_networks(1)
    studies.race([])
    driver.wait_until_idle()
    driver.click("Verdict")
    driver.click("Details")
    driver.wait_until_idle()
    assert studies.study.groups["numerosity"].tutored_epochs == [0]
    assert "confound" in window.page.figure.details.toPlainText()
    driver.click("Run the control: teach them all")
    driver.wait_until_idle()
    assert studies.study.groups["numerosity"].tutored_epochs >= 20
    assert (studies.selected, studies.beside, studies.outdated) == ("Control 1", "Study 1", False)
    assert "its control" in app.compare.shown.figure.details


def test_a_click_on_a_map_settles_that_fact_on_the_study_s_network(studied_window, driver):
    app = studied_window.workspace
    app.compare.show(view="maps")
    studied_window.page.figure.on_pick(plots(app)[1].pick(2, 3))
    assert (app.state.page, app.settling.question.problem) == ("settle", (3, 4, None))
    assert app.settling.intact.parameters is app.studies.study.outcomes[2].network.parameters
