"""Make the pictures in docs/images from the real window: `python -m scripts.screenshots`."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from tests.ui.driver import Driver
from ui.app import make_application
from ui.export.animation import gif
from ui.shell.window import Window

FOLDER = Path(__file__).parent.parent / "docs" / "images"
FRAME_MS = 100


def film_explore(driver: Driver) -> None:
    """The first race, a drag, and a slide toward a place, at the pace at which they happen."""
    workspace, frames, times = driver.workspace, [], []

    def record(seconds: float) -> None:
        end = monotonic() + seconds
        while (now := monotonic()) < end:
            frames.append(driver.window.grab().toImage())
            times.append(now)
            driver.wait_until(lambda: monotonic() > now + FRAME_MS / 1000, "the next frame")

    driver.wait_until(lambda: driver.window.page.race.clock.playing, "the first race")
    record(4.2)
    for number in range(3, 8):
        workspace.exploring.set_operand(0, 0, number)
        record(0.45)
    record(0.8)
    workspace.exploring.set_operand(0, 0, 2)
    for width in (16, 14, 12, 10, 7, 4):
        workspace.codes.set_width(width)
        record(0.5)
    record(3.5)
    pictures = [
        Image.frombytes("RGB", frame.size().toTuple(), bytes(frame.constBits()), "raw", "BGRX")
        for frame in frames
    ]
    durations = [*(10 * round(100 * gap) for gap in np.diff(times)), 2000]
    (FOLDER / "explore.gif").write_bytes(gif(pictures, durations, "MentalBM", 2e6))
    workspace.document.new()


def photograph(driver: Driver) -> None:
    driver.open_page("train")
    driver.screenshot("train")
    driver.open_page("settle")
    driver.press(Qt.Key.Key_End)
    driver.screenshot("settle")
    driver.open_page("compare")
    driver.screenshot("compare")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    application = make_application()
    application.setFont(QFont("Inter"))  # Debian's fonts-inter
    with TemporaryDirectory() as home:
        window = Window(Path(home))
        window.appearance.set_dark(False)
        window.resize(1280, 720)
        window.show()
        driver = Driver(window, FOLDER)
        film_explore(driver)
        photograph(driver)
        window.shut_down()
        window.dispose()
    for path in FOLDER.glob("*.png"):  # a third of the size, and no difference to the eye
        Image.open(path).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(path)


if __name__ == "__main__":
    main()
