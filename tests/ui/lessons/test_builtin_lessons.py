"""Plays every lesson, and checks what its text says against what really happens."""

import re
from functools import partial
from itertools import chain, product

import pytest
from PySide6.QtCore import QCoreApplication

from mentalbm.analysis import runner
from mentalbm.analysis.study import Study
from mentalbm.jobs.steps import in_turn
from mentalbm.lessons.notebook import Bookmark, Stage
from mentalbm.lessons.script import Call
from mentalbm.model.codes import CODES
from mentalbm.model.earlier.registry import Model
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from tests.ui.driver import finish
from tests.ui.lessons.claims import CLAIMS, untrue
from ui.lessons.script import builtin_lessons, parse_lesson
from ui.workspace import training

HISTORIES, OUTCOMES = {}, {}  # lessons train many of the same networks, so they share them


def outcomes_of(code, plan):
    key = code, plan.settings, plan.seed
    if len(OUTCOMES.get(key, ())) < plan.networks:
        model = Model(code.name, partial(create_network, code, plan.settings))
        OUTCOMES[key] = (yield from runner.run_models([model], plan.seeds))[0].outcomes
    return OUTCOMES[key][: plan.networks]


def run_studies_once(plans):
    studies = []
    for plan in plans:
        by_code = yield from in_turn([outcomes_of(code, plan) for code in plan.codes])
        studies.append(Study.collect(plan, chain(*by_code)))
    return studies


@pytest.fixture
def workspace(fills_pages, bare_workspace, monkeypatch):
    """With none of the pauses that let a class watch, and no processes to start."""
    monkeypatch.setattr(training, "seconds_to_reach", lambda *_: 0)
    monkeypatch.setattr(runner, "run_in_processes", runner.run_here)
    for module in ("analysis.runner", "lab.training"):
        monkeypatch.setattr(f"mentalbm.{module}.run_studies", run_studies_once)
    bare_workspace.state.put(histories=HISTORIES)
    return bare_workspace


@pytest.mark.parametrize("lesson", builtin_lessons(), ids=lambda lesson: lesson.title)
def test_a_lesson_says_what_happens(lesson, workspace, guide, said):
    wait, faults = partial(finish, workspace), []
    guide.open(lesson)
    for step in lesson.steps:
        wait()
        if step.title == "Paint it":
            workspace.codes.set_matrix(CODES["numerosity"].patterns(18))
            workspace.codes.mirror()
        assert step.question and not guide.strayed
        assert workspace.notebook.current.step is step
        if step.on_try is not None:
            for _ in ("try it", "explain"):
                guide.forward()
                wait()
        if step.on_try is not None or step.title in CLAIMS:
            faults += untrue(step, workspace)
        for code, history in workspace.training.histories.items():
            usual = history.network.settings == resolve("connected") and code in CODES
            if usual and history.finished and not history.extended_to:
                HISTORIES[code] = history
        guide.forward()
    assert workspace.notebook.current is None
    assert workspace.state.settings == resolve("connected")
    if lesson is builtin_lessons()[0]:  # the class, in which a clicker may also go back
        guide.open(lesson, len(lesson.steps) - 1)
        for step in lesson.steps[-2:0:-1]:
            guide.back()
            wait()
            assert workspace.notebook.current.step is step and not guide.strayed
            guide.forward()
            wait()
            faults += untrue(step, workspace)
            guide.back()
    assert faults == said == []


@pytest.mark.parametrize("projector", [False, True])
def test_every_step_fits_its_panel_without_scrolling(projector, window):
    window.appearance.set_projector(projector)
    if projector:
        window.showNormal()
        window.resize(1024, 768)
    workspace, panel, cut_off = window.workspace, window.side.lesson_panel, []
    window.side.guide.open(parse_lesson("# T\n## S"))
    for lesson in builtin_lessons():
        now = workspace.notebook.current = Bookmark(lesson)
        for now.place, now.stage in product(
            range(len(lesson.steps)), (Stage.PREDICT, Stage.EXPLAINED)
        ):
            workspace.state.lesson_changed.emit()
            for _ in range(3):  # the text is laid out, and then the panel around it
                QCoreApplication.processEvents()
            assert panel.isVisible() and panel.title.text() == now.step.title
            areas = (panel.step, panel.text, panel.explanation)
            if any(area.verticalScrollBar().maximum() for area in areas if area.isVisible()):
                cut_off.append(now.step.title)
    assert cut_off == []


def test_nothing_names_an_effect_before_the_student_s_own_test():
    for lesson in (builtin_lessons()[0], builtin_lessons()[3]):
        first = lesson.steps[0]
        assert first.on_entry[-2:] == [Call("page", ("people", "")), Call("people", "test")]
        words = " ".join([lesson.title, lesson.summary, first.title, first.text, first.question])
        assert not re.search(r"\b(size|ties?|effects?|larger?|big|slow(er)?)\b", words.lower())
