"""Presenting, lessons, saved work and the larger exports."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog

from ..export.animation import save_film, training_film
from ..export.formats import Sheet
from ..shell.actions import KeysDialog
from ..workspace.lesson_script import builtin_lessons
from .driver import Driver, Tour, expect


def lesson(d: Driver) -> None:
    """A lesson runs in projector mode"""
    d.workspace.lessons.open(builtin_lessons()[0])
    d.window.lesson_panel.answer.setPlainText("One unit changes.")
    d.screenshot("lesson")
    d.window.commands["projector"].trigger()
    for _ in range(2):
        d.window.commands["forward"].trigger()
    d.screenshot("projector")
    expect(d.workspace.number == 8 and d.window.isFullScreen(), "the step to be tried, full screen")
    d.window.commands["projector"].trigger()
    d.window.commands["keys"].trigger()
    keys = d.window.findChildren(KeysDialog)[-1]
    d.screenshot("keys", keys)
    keys.accept()


def saved_work(d: Driver) -> None:
    """Work is saved and opens again"""
    w, path = d.workspace, d.folder / "work.mbm"
    steps, studies = w.training.recall.steps.tolist(), list(w.studies.kept)
    w.document.save(path)
    d.wait_until_idle()
    w.document.new()
    expect(w.training.network.epoch == 0 and not w.lessons.begun, "a clean start")
    w.document.open(path)
    d.wait_until_idle()
    expect(w.training.recall.steps.tolist() == steps, "the same reaction times")
    expect(list(w.studies.kept) == studies, "the same studies")
    expect(w.lessons.current and w.lessons.current.answers, "the lesson with its answer")
    w.lessons.close()
    d.window.show_side(None)


def animation_and_handout(d: Driver) -> None:
    """A GIF and the handout export"""
    gif, handout = d.folder / "export.gif", d.folder / "handout.pdf"
    for path in (gif, handout):
        path.unlink(missing_ok=True)
    film = training_film(d.workspace.training.history)
    short = replace(film, pictures=film.pictures[::20])
    for _ in save_film(short, gif, d.workspace, Sheet(640, 360)):
        pass
    d.window.exports.handout_to(handout)
    d.wait_until_idle()
    d.wait_until(
        lambda: not any(each.isVisible() for each in d.window.findChildren(QDialog)), "the handout"
    )
    expect(gif.read_bytes().startswith(b"GIF89a"), "a GIF")
    expect(handout.read_bytes().count(b"/Type /Page\n") > 2, "a handout of several pages")
    d.window.notice.hide()


TOUR = Tour(8, [lesson, saved_work, animation_and_handout])
