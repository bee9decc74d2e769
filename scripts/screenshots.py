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


def photograph(d: Driver) -> None:
    w = d.workspace
    w.choose_code("symbolic")
    w.training.finish_at_once("numerosity")
    d.wait_until_idle()
    w.choose_code("numerosity")
    w.training.rewind(30)
    d.open_page("train")
    d.screenshot("train")

    w.training.rewind(w.training.history.network.epoch)
    d.open_page("settle")
    d.press(Qt.Key.Key_End)
    d.screenshot("settle")

    w.studies.run()
    d.open_page("compare")
    d.screenshot("compare")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    _application = make_application()
    with TemporaryDirectory() as home:
        window = Window(Path(home))
        window.look.set_dark(False)
        window.resize(1280, 760)
        window.show()
        photograph(Driver(window, FOLDER))
        window.shut_down()
        window.dispose()
    for path in FOLDER.glob("*.png"):  # a third of the size, and no difference to the eye
        Image.open(path).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(path)


if __name__ == "__main__":
    main()
