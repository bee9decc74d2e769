"""Frames and lag while a worker runs, beside the same page redrawn with no worker."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import count, cycle

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks import Row
from benchmarks._window import Watch, after, every, open_window, train
from mentalbm.charts import Figure, alike, panels_of
from mentalbm.model.codes import CODES
from mentalbm.model.drawn import MAX_UNITS, NUMBERS, drawn_code
from ui.selftest.driver import Driver
from ui.workspace.worker import POLL_MS

SECONDS = 3


def playing(driver: Driver) -> Watch:
    """The Settle page's trajectory, over and over."""
    player, enough = driver.window.page.player, after(SECONDS)
    player.play_from_start()
    return Watch(driver, lambda: enough() if player.playing else player.toggle())


def settling(driver: Driver) -> tuple[Watch, Watch]:
    """Playing needs no worker of its own, so a study runs behind it."""
    train(driver)
    driver.open_page("settle")
    alone = playing(driver)
    driver.workspace.studies.run()
    busy = playing(driver)
    driver.workspace.studies.cancel()
    driver.wait_until_idle()
    return busy, alone


def training(driver: Driver) -> tuple[Watch, Watch]:
    """At the fastest speed, over and over, with the other four codes' curves beside it."""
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


def study(driver: Driver) -> tuple[Watch, Watch]:
    """Its figure changes only when networks arrive, so the last change is repeated at each poll."""
    driver.open_page("compare")
    view, studies = driver.window.page.figure, driver.workspace.studies
    figures, shown = [], []

    def draw(figure: Figure) -> None:
        view.display(figure)
        view.figure = studies.shown.figure  # or the page would put that one back

    def back_and_forth() -> None:
        if not alike(*([*panels_of(each.content)] for each in (studies.shown.figure, figures[-1]))):
            figures.append(studies.shown.figure)
        shown.append(figures[-2:][-(len(shown) % 2)])
        draw(shown[-1])

    studies.run()
    driver.wait_until(lambda: studies.shown.source.plan is studies.study.plan, "the study to show")
    figures.append(studies.shown.figure)
    driver.wait_until(lambda: studies.shown.source.groups, "a first curve")
    enough = after(2 * SECONDS)
    with every(POLL_MS, back_and_forth):
        busy = Watch(driver, lambda: not studies.running or enough())
    studies.cancel()
    driver.wait_until_idle()
    rest = deque(shown)
    with every(POLL_MS, lambda: rest and draw(rest.popleft())):
        return busy, Watch(driver, lambda: not rest)


def painting(driver: Driver) -> Watch:
    """Short strokes on the largest grid, each of which changes it, with a move every 4 ms."""
    driver.open_page("numbers")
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


def measure() -> Iterator[Row]:
    for theme in ("normal", "projector"):
        with open_window(theme == "projector") as driver:
            for name, activity, aim in (
                ("settling with a study behind it", settling, 60),
                ("live training", training, 30),
                ("a study", study, 30),
            ):
                busy, alone = activity(driver)
                yield Row(
                    f"frames in {name}, {theme} theme",
                    f"{busy.rate:.1f} a second",
                    f"no worker, {alone.rate:.1f}",
                    busy.rate / alone.rate,
                    at_least=0.9,
                )
                busy_ms, alone_ms = (1000 * each.work / each.frames for each in (busy, alone))
                yield Row(
                    "their rate",
                    f"{busy_ms:.1f} ms of work each",
                    f"no worker, {alone_ms:.1f} ms",
                    busy.rate,
                    " a second",
                    at_least=aim,
                )
                reference = f"no worker, {alone.lag():.0f} ms"
                longest = f"longest {busy.lag(100):.0f} ms"
                yield Row("their p99 lag", longest, reference, busy.lag(), " ms", at_most=50)
            painted = painting(driver)
            yield Row(
                f"frames while painting {MAX_UNITS} units, {theme} theme",
                f"{1000 * painted.work / painted.frames:.1f} ms of work each",
                f"p99 lag {painted.lag():.0f} ms",
                painted.rate,
                " a second",
                at_least=30,
            )
