"""How long Explore keeps a hand waiting, beside the bare computation and one frame."""

from collections.abc import Callable, Iterator
from time import perf_counter

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop

from mentalbm.analysis.curves import Times
from mentalbm.model.codes import Code, get_code
from mentalbm.model.drawn import drawn_code, run_of_units
from mentalbm.model.families import create_network
from mentalbm.model.protocol import Network
from mentalbm.model.settings import resolve
from mentalbm.model.training import train_one
from scripts.benchmarks import Row
from scripts.benchmarks._window import Watch, after, open_window
from tests.ui.driver import Driver

FRAME = 1 / 60
REPEATS = 5


def _seconds(call: Callable[[], object]) -> float:
    start = perf_counter()
    call()
    return perf_counter() - start


def _measure(network: Network) -> object:
    """What the curve and its heading need."""
    return Times(network.task.operands, network.recall().times[None]).size_r()


def _bare_training(code: Code, **changes: object) -> float:
    network = create_network(code, resolve(changes=changes), 0)
    return _seconds(lambda: _measure(train_one(network)))


def _wait(driver: Driver, act: Callable[[], object], done: Callable[[], object]) -> float:
    """From the action until `done` holds and the page has been painted."""

    loop, changed = QEventLoop(), driver.workspace.exploring.changed

    def act_and_wait() -> None:
        act()
        while not done():
            loop.exec()
        driver.window.page.catch_up()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)

    changed.connect(loop.quit)
    return _seconds(act_and_wait)


def _row(what: str, waits: list[float], bare: list[float], aim: float) -> Row:
    """The target is 1.5 times the bare computation, plus one frame."""
    wait, least = np.median(waits), np.median(bare)
    measured, beside = (
        f"{1000 * wait:.0f} ms (aim {1000 * aim:.0f})",
        f"bare, {1000 * least:.0f} ms",
    )
    return Row(what, measured, beside, wait / (least + FRAME / 1.5), at_most=1.5)


def _recalling(driver: Driver) -> Iterator[Row]:
    exploring, state = driver.workspace.exploring, driver.workspace.state

    def wait(act: Callable[[], object]) -> float:
        driver.wait_until_idle()
        before = exploring.answers
        return _wait(driver, act, lambda: exploring.answers is not before)

    def bare(table: bool) -> float:
        network = exploring.answers.network.with_settings(state.settings)  # nothing remembered
        problems = [(*operands, None) for operands in exploring.problems]
        return _seconds(lambda: (table and _measure(network), [*map(network.settle, problems)]))

    drags = [wait(lambda n=n: exploring.set_operand(0, 0, 3 + n)) for n in range(REPEATS)]
    yield _row("from a drag to its picture", drags, [bare(False) for _ in drags], 0.05)
    levels = [{"start_activity": 0.1 * (1 + n)} for n in range(REPEATS)]
    slides = [wait(lambda level=level: state.change_settings(level)) for level in levels]
    yield _row("from a recall slider to its picture", slides, [bare(True) for _ in slides], 0.05)
    state.reset_settings()


def _painting(driver: Driver) -> Iterator[Row]:
    """Each stroke ends on a code of its own, so that none has been trained ahead."""
    exploring, codes = driver.workspace.exploring, driver.workspace.codes
    first, last, read, tutored = [], [], [], []

    def is_on_show(code: Code) -> bool:
        return exploring.answers.network.layout.code.matrix == code.matrix

    for width in range(1, REPEATS + 1):
        code = drawn_code("Painted", run_of_units(width)[:, ::-1])
        driver.wait_until_idle()
        first.append(
            _wait(driver, lambda c=code: codes.set_matrix(c.matrix), lambda c=code: is_on_show(c))
        )
        last.append(first[-1] + _wait(driver, list, lambda: exploring.answers.history.finished))
        read.append(_bare_training(code, tutor_epochs=0))
        tutored.append(_bare_training(code))
    yield _row("from a stroke to the first curve", first, read, 0.4)
    yield _row("from a stroke to a tutored curve", last, tutored, 1.5)


def measure() -> Iterator[Row]:
    with open_window() as driver:
        codes = driver.workspace.codes
        opening = _wait(driver, list, lambda: driver.workspace.exploring.answers)
        racing = Watch(driver, after(3))  # while the slider's stops are trained ahead
        driver.workspace.ready.likely_next = list  # from here on, nothing runs beside the clock
        driver.wait_until_idle()
        bare = _bare_training(get_code("numerosity"))
        yield _row("from the window to the first race", [opening], [bare], 1)
        yield from _recalling(driver)
        yield from _painting(driver)
        codes.set_matrix(run_of_units(7)[:, ::-1])
        tutoring = Watch(driver, lambda: not driver.workspace.ready.busy)
        for what, watch in (("in the first race", racing), ("in tutoring", tutoring)):
            measured, beside = f"{watch.rate:.0f} frames a second", f"p99 {watch.lag():.0f} ms"
            yield Row(
                f"the latest frame {what}", measured, beside, watch.lag(100), " ms", at_most=50
            )
