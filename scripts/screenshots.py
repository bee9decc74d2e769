"""Make the pictures in docs/images from the real window: `python -m scripts.screenshots`."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from PIL import Image
from PySide6.QtCore import Qt

from tests.ui.driver import Driver
from ui.app import make_application
from ui.shell.window import Window

FOLDER = Path(__file__).parent.parent / "docs" / "images"


def photograph(driver: Driver) -> None:
    workspace = driver.workspace
    workspace.state.choose_code("symbolic")
    workspace.training.finish_at_once("numerosity")
    driver.open_page("train")
    driver.screenshot("train")

    workspace.state.choose_code("numerosity")
    driver.open_page("settle")
    driver.press(Qt.Key.Key_End)
    driver.screenshot("settle")

    workspace.settling.ask("9+8")
    driver.click("Why slower?")
    driver.wait_until_idle()
    driver.press(Qt.Key.Key_End)
    driver.screenshot("why")

    workspace.studies.run()
    driver.open_page("compare")
    driver.screenshot("compare")

    driver.open_page("explore")
    workspace.codes.add("numerosity", "Countdown")
    workspace.codes.mirror()
    driver.screenshot("own-code")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    _application = make_application()
    with TemporaryDirectory() as home:
        window = Window(Path(home))
        window.appearance.set_dark(False)
        window.resize(1280, 760)
        window.show()
        photograph(Driver(window, FOLDER))
        window.shut_down()
        window.dispose()
    for path in FOLDER.glob("*.png"):  # a third of the size, and no difference to the eye
        Image.open(path).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(path)


if __name__ == "__main__":
    main()
