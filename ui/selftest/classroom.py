"""Presenting, lessons, saved work and the larger exports."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog

from mentalbm.jobs.steps import finish
from mentalbm.lessons.answers import pool_answers

from ..export.animation import SIZES, save_animation, training_animation
from ..lessons.script import TEMPLATE, builtin_lessons, parse_lesson, read_lesson
from ..shell.actions import KeysDialog
from .driver import Driver, expect


def lesson(driver: Driver) -> None:
    """A lesson runs in projector mode"""
    driver.window.side.guide.open(builtin_lessons()[0])
    driver.window.side.lesson_panel.answer.setPlainText("One unit changes.")
    driver.screenshot("lesson")
    driver.window.commands["projector"].trigger()
    for _ in range(2):
        driver.window.commands["forward"].trigger()
    driver.screenshot("projector")
    expect(
        driver.workspace.state.number == 8 and driver.window.isFullScreen(),
        "the step to be tried, full screen",
    )
    driver.window.commands["projector"].trigger()
    driver.window.commands["keys"].trigger()
    keys = driver.window.findChildren(KeysDialog)[-1]
    driver.screenshot("keys", keys)
    keys.accept()


def challenge(driver: Driver) -> None:
    """A challenge is judged, and the template of a lesson opens"""
    guide, notebook = driver.window.side.guide, driver.workspace.notebook
    expect(read_lesson(TEMPLATE).steps and guide.challenges(), "the template and the challenges")
    lesson_on_show = notebook.current
    guide.open(parse_lesson("# Self-test\n## Learn it\n```goal\nright > 50\n```"))
    driver.click("Train and judge")
    driver.wait_until_idle()
    driver.screenshot("challenge")
    expect(notebook.current and notebook.current.wins, "a win")
    notebook.current = lesson_on_show


def saved_work(driver: Driver) -> None:
    """Work is saved and opens again"""
    workspace, path = driver.workspace, driver.folder / "work.mbm"
    steps, studies = workspace.training.recall.steps.tolist(), list(workspace.studies.kept)
    workspace.document.save(path)
    driver.wait_until_idle()
    workspace.document.new()
    expect(workspace.training.network.epoch == 0 and not workspace.notebook.begun, "a clean start")
    workspace.document.open(path)
    driver.wait_until_idle()
    expect(workspace.training.recall.steps.tolist() == steps, "the same reaction times")
    expect(list(workspace.studies.kept) == studies, "the same studies")
    expect(
        workspace.notebook.current and workspace.notebook.current.answers,
        "the lesson with its answer",
    )
    rows = list(finish(pool_answers([path])).rows())
    expect("One unit changes." in rows[1], "the answer in the pooled sheet")
    driver.window.side.guide.close()
    driver.window.side.display(None)


def animation_and_handout(driver: Driver) -> None:
    """A GIF and the handout export"""
    gif, handout = driver.folder / "export.gif", driver.folder / "handout.pdf"
    for path in (gif, handout):
        path.unlink(missing_ok=True)
    animation = training_animation(driver.workspace.training.history)
    short = replace(animation, pictures=animation.pictures[::20])
    for _ in save_animation(short, gif, driver.workspace, SIZES["small"]):
        pass
    driver.window.exports.handout_to(handout)
    driver.wait_until_idle()
    driver.wait_until(
        lambda: not any(each.isVisible() for each in driver.window.findChildren(QDialog)),
        "the handout",
    )
    expect(gif.read_bytes().startswith(b"GIF89a"), "a GIF")
    expect(handout.read_bytes().count(b"/Type /Page\n") in (1, 2), "a short handout")
    driver.window.notice.hide()


CHECKS = [lesson, challenge, saved_work, animation_and_handout]
