"""Whether memory grows over a long day of training, settling and exporting."""

from collections.abc import Iterator

from scripts.benchmarks import Row
from scripts.benchmarks._measure import megabytes
from scripts.benchmarks._window import open_window, train
from tests.ui.driver import Driver, expect
from ui.export.dialog import ExportDialog
from ui.export.formats import FORMATS

FEW, MANY = 20, 200
EPOCHS = 20


def one_round(driver: Driver, number: int) -> None:
    """The codes and the formats take turns, and every pair of them comes once in FEW rounds."""
    driver.workspace.state.step_code(1)
    driver.workspace.state.set_seed(number + 1)
    train(driver)
    expect(driver.workspace.training.network.epoch == EPOCHS, "a trained network")
    driver.workspace.settling.ask((1 + number % 9, 1 + number // 9 % 9, None))
    driver.open_page("settle")
    driver.window.page.player.clock.stop_at(driver.window.page.player.clock.end)
    path = driver.folder / f"round.{list(FORMATS)[number % len(FORMATS)]}"
    driver.window.commands["export"].trigger()
    driver.window.findChildren(ExportDialog)[-1].save_to(path)
    driver.wait_until_idle()
    path.unlink()


def measure() -> Iterator[Row]:
    sizes = []
    with open_window() as driver:
        driver.workspace.state.change_settings({"max_epochs": EPOCHS, "tutor_epochs": 0})
        for number in range(MANY):
            one_round(driver, number)
            sizes.append(megabytes())
    few, many = sizes[FEW - 1], sizes[-1]
    yield Row(
        f"memory after {MANY} rounds of train, settle, export",
        f"{many:.0f} MB",
        f"after {FEW}, {few:.0f} MB (after {MANY // 2}, {sizes[MANY // 2 - 1]:.0f})",
        many / few,
        at_most=1.1,
    )
