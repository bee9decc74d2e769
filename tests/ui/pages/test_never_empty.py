"""Compare and the Lab run by themselves, without making work or spoiling a prediction."""

import pytest

from ui.lessons.script import parse_lesson

pytestmark = pytest.mark.usefixtures("fills_pages")


@pytest.fixture
def workspace(window, driver, tmp_path):
    """With small runs, and nothing unsaved."""
    workspace = window.workspace
    workspace.state.change_settings({"max_epochs": 10, "tutor_epochs": 0})
    workspace.studies.selection.set_networks(1)
    workspace.lab.select("unseen")
    workspace.lab.set_options({"networks": 1, "codes": "bar"})
    workspace.document.save(tmp_path / "work.mbm")
    driver.wait_until_idle()
    return workspace


def test_looking_around_shows_findings_and_makes_no_unsaved_work(window, driver, workspace):
    driver.open_page("compare")
    assert workspace.studies.study.complete
    assert window.page.headline.finding.text() == workspace.compare.shown.figure.title
    driver.open_page("lab")
    assert workspace.lab.current().findings.headline.startswith(window.page.headline.finding.text())
    driver.open_page("compare")
    assert len(workspace.studies.kept) == 1 and not workspace.document.unsaved
    workspace.studies.remove()
    driver.wait_until_idle()
    assert not workspace.studies.kept
    driver.click("Run")
    assert workspace.document.unsaved


def test_a_sketch_takes_the_place_of_the_study_that_nobody_asked_for(driver, workspace):
    studies, compare = workspace.studies, workspace.compare
    driver.open_page("compare")
    compare.predictions.begin()
    compare.predictions.draw((2, 10), (18, 20))
    compare.show(view="curves")
    driver.wait_until_idle()
    assert not studies.kept and not compare.predictions.current.locked


@pytest.mark.parametrize(("page", "action"), [("compare", "study"), ("lab", "run")])
def test_a_lesson_s_question_holds_the_result_back(window, driver, workspace, page, action):
    def results():
        driver.wait_until_idle()
        return len(workspace.studies.kept) + len(workspace.lab.results)

    driver.open_page(page)
    guide = window.side.guide
    guide.open(parse_lesson(f"# T\n## S\n```do\npage {page}\n```\n> Q\n```try\n{action}\n```"))
    assert results() == 0 and not workspace.notebook.current.locked
    guide.forward()
    assert results() == 1


def test_the_first_question_fills_in_but_only_its_whole_result_is_kept(driver, workspace):
    lab, partial = workspace.lab, []
    lab.select("fragility")
    lab.set_options({"networks": 1})
    lab.changed.connect(lambda: partial.append((lab.so_far, dict(lab.results))))
    driver.open_page("lab")
    (first, kept), *_ = (pair for pair in partial if pair[0])
    assert not kept and not first.findings.headline and lab.current().findings.headline
    early, final = (r.findings.charts[0].plots[0].series[0] for r in (first, lab.current()))
    assert early.x[0] == final.x[0]


def test_only_the_question_that_is_looked_at_runs_and_cancel_ends_it(driver, workspace):
    lab = workspace.lab
    workspace.worker.hold_all(True)
    workspace.state.show_page("lab")
    driver.wait_until(lambda: list(lab.queue) == ["unseen"], "a run")
    lab.select("damage")
    driver.wait_until(lambda: list(lab.queue) == ["damage"], "another in its place")
    driver.click("Cancel")
    workspace.worker.hold_all(False)
    driver.wait_until_idle()
    assert not lab.results
