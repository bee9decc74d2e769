"""Make the pictures in docs/images from the real window: `python -m scripts.screenshots`."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from PIL import Image
from PySide6.QtCore import Qt

from ui.app import make_application
from ui.selftest.driver import Driver
from ui.shell.window import Window

FOLDER = Path(__file__).parent.parent / "docs" / "images"


def photograph(driver: Driver) -> None:
    workspace = driver.workspace
    workspace.state.choose_code("symbolic")
    workspace.training.finish_at_once("numerosity")
    driver.wait_until_idle()
    workspace.state.choose_code("numerosity")
    workspace.training.rewind(30)
    driver.open_page("train")
    driver.screenshot("train")

    workspace.training.rewind(workspace.training.history.network.epoch)
    driver.open_page("settle")
    driver.press(Qt.Key.Key_End)
    driver.screenshot("settle")

    workspace.studies.run()
    driver.open_page("compare")
    driver.screenshot("compare")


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
