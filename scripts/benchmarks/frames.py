"""Frames and lag in the projector theme, which is the slower to paint."""

import math
from collections.abc import Iterator

from scripts.benchmarks import Row
from scripts.benchmarks._window import Watch, after, open_window
from tests.ui.driver import Driver

SECONDS = 3


def training(driver: Driver) -> Watch:
    """At the fastest speed, over and over. A frame is a new picture of the network."""
    live = driver.workspace.training
    driver.open_page("train")
    live.finish_at_once()
    driver.wait_until_idle()
    live.set_speed(math.inf)
    enough = after(SECONDS)
    watch = Watch(driver, lambda: enough() if live.running else live.start())
    live.pause()
    return watch


def settling(driver: Driver) -> Watch:
    """The trajectory over and over, with a study behind it."""
    driver.workspace.training.finish_at_once()
    driver.open_page("settle")
    driver.workspace.studies.run()
    player, enough = driver.window.page.player, after(SECONDS)
    player.play_from_start()
    watch = Watch(driver, lambda: enough() if player.clock.playing else player.toggle())
    driver.workspace.studies.cancel()
    return watch


def _rate(activity: str, watch: Watch, aim: int) -> Row:
    work, lag = f"{1000 * watch.work / watch.frames:.1f} ms of work each", watch.lag()
    return Row(
        f"frames {activity}", work, f"p99 lag {lag:.0f} ms", watch.rate, " a second", at_least=aim
    )


def measure() -> Iterator[Row]:
    with open_window(projector=True) as driver:
        busy = training(driver)
        yield _rate("in live training", busy, 50)
        longest = f"longest {busy.lag(100):.0f} ms"
        yield Row("their p99 lag", longest, "", busy.lag(), " ms", at_most=50)
        yield _rate("in settling, with a study behind it", settling(driver), 60)
