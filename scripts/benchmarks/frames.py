"""Frames and lag in the projector theme, which is the slower to paint."""

import math
from collections.abc import Iterator
from itertools import count, cycle

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mentalbm.model.codes import CODES
from mentalbm.model.drawn import MAX_UNITS, NUMBERS, drawn_code
from scripts.benchmarks import Row
from scripts.benchmarks._window import Watch, after, every, open_window
from tests.ui.driver import Driver
from ui.workspace.worker import POLL_MS

SECONDS = 3


def training(driver: Driver) -> tuple[Watch, Watch]:
    """At the fastest speed beside four other codes' curves; then the same frames with no worker."""
    live, shown = driver.workspace.training, []
    driver.open_page("train")
    live.finish_at_once(*CODES)
    driver.wait_until_idle()
    live.set_speed(math.inf)
    enough = after(SECONDS)
    busy = Watch(
        driver,
        lambda: enough() if live.running else live.start(),
        lambda: shown.append(dict(live.histories)),
    )
    live.pause()
    driver.wait_until_idle()
    again = cycle(shown)
    with every(POLL_MS, lambda: live.restore(next(again))):
        return busy, Watch(driver, after(SECONDS))


def settling(driver: Driver) -> Watch:
    """The trajectory over and over, with a study behind it."""
    driver.workspace.training.finish_at_once()
    driver.open_page("settle")
    driver.workspace.studies.run()
    player, enough = driver.window.page.player, after(SECONDS)
    player.play_from_start()
    watch = Watch(driver, lambda: enough() if player.playing else player.toggle())
    driver.workspace.studies.cancel()
    return watch


def painting(driver: Driver) -> Watch:
    """Short strokes on the largest grid, each of which changes it, with a move every 4 ms."""
    driver.open_page("explore")
    driver.workspace.codes.add(drawn_code("Largest", np.eye(NUMBERS, MAX_UNITS)))
    driver.wait_until_idle()
    grid, moves, left = driver.window.page.editor.grid, count(), Qt.MouseButton.LeftButton

    def move() -> None:
        stroke, step = divmod(next(moves), MAX_UNITS - NUMBERS)
        point = grid.place_of(stroke % NUMBERS, NUMBERS + step).center().toPoint()
        if step == 0:
            QTest.mouseRelease(grid, left, pos=point)
            QTest.mousePress(grid, left, pos=point)
        else:
            QTest.mouseMove(grid, point)

    with every(4, move):
        watch = Watch(driver, after(SECONDS))
    QTest.mouseRelease(grid, left)
    return watch


def _rate(activity: str, watch: Watch, aim: int) -> Row:
    work, lag = f"{1000 * watch.work / watch.frames:.1f} ms of work each", watch.lag()
    return Row(
        f"frames {activity}", work, f"p99 lag {lag:.0f} ms", watch.rate, " a second", at_least=aim
    )


def measure() -> Iterator[Row]:
    with open_window(projector=True) as driver:
        busy, alone = training(driver)
        yield _rate("in live training", busy, 30)
        measured, beside = f"{busy.rate:.1f} a second", f"no worker, {alone.rate:.1f}"
        yield Row("their rate", measured, beside, busy.rate / alone.rate, at_least=0.9)
        measured, beside = f"longest {busy.lag(100):.0f} ms", f"no worker, {alone.lag():.0f} ms"
        yield Row("their p99 lag", measured, beside, busy.lag(), " ms", at_most=50)
        yield _rate("in settling, with a study behind it", settling(driver), 60)
        yield _rate(f"while painting {MAX_UNITS} units", painting(driver), 30)
