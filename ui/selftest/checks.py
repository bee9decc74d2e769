"""What a build can lose: a page, a library, a resource or its child processes."""

import operator
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic, sleep

from PySide6.QtCore import QCoreApplication

from mentalbm.files import write_table
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.reading.importing import import_tables
from mentalbm.jobs.pool import run_in_processes
from mentalbm.jobs.steps import finish
from mentalbm.web_page.address import qr_png
from mentalbm.web_page.build import web_page

from ..export.animation import SIZES, save_animation, training_animation
from ..export.formats import FORMATS, ExportOptions, save_figure
from ..lessons.script import builtin_lessons
from ..resources import RESOURCES
from ..shell.window import Window
from ..workspace.state import PAGES

_PATIENCE = 600  # seconds
_MARKS = {"png": b"PNG", "svg": b"<text", "pdf": b"%PDF", "csv": b"Numerosity", "xlsx": b"PK"}


def _expect(condition: object, what: str) -> None:
    """Unlike `assert`, this survives an optimised build."""
    if not condition:
        raise AssertionError(f"expected {what}")


def _wait_until_idle(window: Window) -> None:
    deadline, idle_turns = monotonic() + _PATIENCE, 0
    while idle_turns < 5:  # a finished job can bring a redraw, and that another job
        _expect(monotonic() < deadline, "the work to end")
        sleep(0.02)
        QCoreApplication.processEvents()
        idle_turns = 0 if window.workspace.worker.busy else idle_turns + 1


def train(window: Window, folder: Path) -> None:
    """A network masters the table, and is saved and opened again"""
    training, document = window.workspace.training, window.workspace.document
    save, reopen = (partial(use, folder / "work.mbm") for use in (document.save, document.open))
    for step in (training.finish_at_once, save, document.new, reopen):
        step()
        _wait_until_idle(window)
    _expect(training.network.recall().accuracy == 1, "every fact right")


def study(window: Window, folder: Path) -> None:
    """A study runs in child processes"""
    own_pid = partial(map, operator.call, [os.getpid])
    (pid,) = (item for items in run_in_processes([own_pid]) for item in items)
    _expect(pid != os.getpid(), "a child process")  # without one a study works too, but slowly
    studies = window.workspace.studies
    studies.selection.set_networks(2)
    studies.run()
    _wait_until_idle(window)
    _expect(studies.study and studies.study.complete, "a complete study")


def pages(window: Window, folder: Path) -> None:
    """Every page opens and draws its figures"""
    window.workspace.lab.select("earlier-models")  # it runs when it is seen, so a brief one
    window.workspace.lab.set_options({"networks": 1, "models": "bsb"})
    for name in PAGES:
        window.workspace.state.show_page(name)
        _wait_until_idle(window)
        _expect(window.grab().save(str(folder / f"{name}.png")), f"a picture of {name}")
        for view in window.page.shown_views():
            picture = view.canvas.grab().toImage().scaled(80, 80)
            shades = {picture.pixel(x, y) for x in range(80) for y in range(80)}
            _expect(len(shades) > 5, f"something drawn in {view.accessibleName()!r}")


def exports(window: Window, folder: Path) -> None:
    """The study's figure exports in every format, and training as a GIF"""
    workspace = window.workspace
    workspace.state.show_page("compare")
    _wait_until_idle(window)
    figure, *_ = (view.figure for view in window.page.shown_views() if view.figure)
    for ending in FORMATS:
        path = folder / f"export.{ending}"
        save_figure(figure, path, ExportOptions())
        _expect(_MARKS[ending] in path.read_bytes(), f"a real {ending} file")
    animation, gif = training_animation(workspace.training.history), folder / "export.gif"
    gif.unlink(missing_ok=True)
    short = replace(animation, pictures=animation.pictures[::10])
    finish(save_animation(short, gif, workspace, SIZES["small"]))
    _wait_until_idle(window)
    _expect(gif.read_bytes().startswith(b"GIF89a"), "a GIF")


def imports(window: Window, folder: Path) -> None:
    """People's times are read from a CSV file and from a workbook"""
    rows = [(f"{a} + {b}", 600 + 40 * (a + b), 1) for a in range(2, 10) for b in range(2, 10)]
    for name in ("made-up times.csv", "made-up times.xlsx"):
        write_table(folder / name, [("problem", "rt", "correct"), *rows])
        (table,) = import_tables([folder / name])
        _expect(table.rt_ms.min() == 760, f"the time for 2 + 2 in {name}")


def resources(window: Window, folder: Path) -> None:
    """The lessons, the built-in times, the test's web page and the licences are there"""
    _expect(builtin_lessons() and builtin_tables(), "lessons and times")
    _expect("7 + 7 = 14" in web_page(), "the equations in the page")
    _expect(b"PNG" in qr_png("https://example.edu/test.html"), "a QR code")
    if getattr(sys, "frozen", False):  # only a standalone app contains other people's libraries
        notices = (RESOURCES.parent / "LICENCES.txt").read_text(encoding="utf-8")
        for notice in ("MentalBM uses Qt", "GNU LESSER GENERAL PUBLIC", "GNU GENERAL PUBLIC"):
            _expect(notice in notices, f'"{notice}" among the licences')


# They run in this order on one window. Each one's docstring is its line in the report.
CHECKS: list[Callable[[Window, Path], None]] = [train, study, pages, exports, imports, resources]
