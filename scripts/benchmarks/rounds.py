"""Whether memory grows over a long day of training, settling and exporting."""

from collections.abc import Iterator

import psutil

from benchmarks import Row
from benchmarks._measure import megabytes
from benchmarks._window import open_window, train
from ui.export.dialog import ExportDialog
from ui.export.formats import FORMATS
from ui.selftest.driver import Driver, expect

FEW, MANY = 20, 200
EPOCHS = 20


def one_round(d: Driver, number: int) -> None:
    """The codes and the formats take turns, and every pair of them comes once in FEW rounds."""
    d.workspace.step_code(1)
    d.workspace.set_seed(number + 1)
    train(d)
    expect(d.workspace.training.network.epoch == EPOCHS, "a trained network")
    d.workspace.settling.ask((1 + number % 9, 1 + number // 9 % 9, None))
    d.open_page("settle")
    d.window.page.player.seek(d.window.page.player.last_frame)
    path = d.folder / f"round.{list(FORMATS)[number % len(FORMATS)]}"
    d.window.commands["export"].trigger()
    d.window.findChildren(ExportDialog)[-1].save_to(path)
    d.wait_until_idle()
    path.unlink()


def measure() -> Iterator[Row]:
    sizes = []
    with open_window() as d:
        d.workspace.change_settings({"max_epochs": EPOCHS})
        for number in range(MANY):
            one_round(d, number)
            sizes.append(megabytes(psutil.Process()))
    few, many = sizes[FEW - 1], sizes[-1]
    yield Row(
        f"memory after {MANY} rounds of train, settle, export",
        f"{many:.0f} MB",
        f"after {FEW}, {few:.0f} MB (after {MANY // 2}, {sizes[MANY // 2 - 1]:.0f})",
        many / few,
        at_most=1.1,
    )
