"""Frames and lag while a worker runs, beside the same page redrawn with no worker."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

from benchmarks import Row
from benchmarks._window import Watch, after, every, open_window, train
from mentalbm.model.settings import MAX_EPOCHS
from ui.figures.spec import Figure, Group, Panel
from ui.selftest.driver import Driver, expect
from ui.worker import POLL_MS

SECONDS = 3


def playing(d: Driver) -> Watch:
    """The Settle page's trajectory, over and over."""
    player, enough = d.window.page.player, after(SECONDS)
    player.play_from_start()
    return Watch(d, lambda: enough() if player.playing else player.toggle())


def settling(d: Driver) -> tuple[Watch, Watch]:
    """Playing needs no worker of its own, so a study runs behind it."""
    train(d)
    d.open_page("settle")
    alone = playing(d)
    d.workspace.studies.run()
    busy = playing(d)
    d.workspace.studies.cancel()
    d.wait_until_idle()
    return busy, alone


def training(d: Driver) -> tuple[Watch, Watch]:
    """At the fastest speed, at which the worker never rests."""
    live, shown = d.workspace.training, []
    d.open_page("train")
    d.workspace.change_settings({"stop_at_mastery": False, "max_epochs": MAX_EPOCHS})
    live.finish_at_once()
    busy = Watch(d, after(SECONDS), lambda: shown.append(live.histories))
    expect(live.running, "the training to outlast the measurement")
    live.pause()
    d.wait_until_idle()
    again = cycle(shown)
    with every(POLL_MS, lambda: live.restore(next(again))):
        alone = Watch(d, after(SECONDS))
    d.workspace.reset_settings()
    return busy, alone


def _copied(part: Panel | Group) -> Panel | Group:
    if isinstance(part, Group):
        return replace(part, parts=[_copied(each) for each in part.parts])
    return replace(part)


def study(d: Driver) -> tuple[Watch, Watch]:
    """Its figure changes only when a network arrives, so it is drawn anew at every poll."""
    d.open_page("compare")
    view, studies, shown = d.window.page.figure, d.workspace.studies, []

    def draw(figure: Figure) -> None:
        view.display(replace(figure, content=_copied(figure.content)))
        view.figure = figure  # or the page would draw it once more

    studies.run()
    with every(POLL_MS, lambda: draw(studies.shown.figure)):
        busy = Watch(d, lambda: not studies.running, lambda: shown.append(view.figure))
    d.wait_until_idle()
    again = cycle(shown[::3])  # from the first to the last, in a third of the time
    with every(POLL_MS, lambda: draw(next(again))):
        return busy, Watch(d, after(busy.seconds / 3))


def measure() -> Iterator[Row]:
    for theme in ("normal", "projector"):
        with open_window(theme == "projector") as d:
            for name, activity, aim in (
                ("settling with a study behind it", settling, 60),
                ("live training", training, 30),
                ("a study", study, 30),
            ):
                busy, alone = activity(d)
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
                beside = f"no worker, {alone.lag():.0f} ms"
                longest = f"longest {busy.lag(100):.0f} ms"
                yield Row("their p99 lag", longest, beside, busy.lag(), " ms", at_most=50)
