"""Keeps the random user's files in one folder, and its networks small."""

import re
import shutil
from pathlib import Path
from random import Random

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from mentalbm.model.presets import PRESETS

ROOT = Path(__file__).parents[2]
_SAMPLES = (
    "tests/storage/*.mbm",
    "resources/lessons/0[16]*.md",
    "mentalbm/human/tables/*_children.csv",
)


def shrink_presets() -> None:
    for values in (preset.values for preset in PRESETS.values()):
        values.update(hidden_units=6, max_epochs=12, max_steps=20)
        values["tutor_epochs"] = min(int(values.get("tutor_epochs", 0)), 4)


def _stock(folder: Path, random: Random) -> None:
    """Files of every kind that the app opens, and some that it must refuse."""
    for pattern in _SAMPLES:
        for sample in ROOT.glob(pattern):
            shutil.copy(sample, folder)
    for name in ("code & co", "code two"):
        rows = (",".join(random.choices("01", k=12)) for _ in range(18))
        (folder / f"{name}.csv").write_text("\n".join(rows))
    for person in "ab":
        trials = (
            f"{person},{a} + {b},{random.randrange(600, 900) + 20 * (a + b)},1"
            for a in range(1, 10)
            for b in range(1, 10)
        )
        (folder / f"trials-{person}.csv").write_text(
            "\n".join(["subject,item,rt,correct", *trials])
        )
    for ending in ("mbm", "csv", "md", "xlsx", "zip"):
        (folder / f"junk.{ending}").write_bytes(random.randbytes(300))


class Sandbox:
    """Stands in for the system's file dialogs and its file manager. All else is the real app."""

    def __init__(self, folder: Path, random: Random) -> None:
        self._folder, self._random = folder / "files", random
        self._folder.mkdir()
        _stock(self._folder, random)
        QStandardPaths.writableLocation = lambda _: str(folder)
        QDesktopServices.openUrl = lambda _: True
        QFileDialog.getSaveFileName = self._where_to_save
        QFileDialog.getOpenFileName = lambda *asked: (self.files(asked[-1])[0], "")
        QFileDialog.getOpenFileNames = lambda *asked: (self.files(asked[-1]), "")
        QFileDialog.getExistingDirectory = lambda *_: self._some_folder()

    def files(self, kinds: str = "") -> list[str]:
        """One to three, mostly of a kind that a dialog's filter names."""
        every = sorted(path for path in self._folder.iterdir() if path.is_file())
        endings = re.findall(r"\*(\.\w+)", kinds) or [self._random.choice(every).suffix]
        fitting = [path for path in every if path.suffix in endings]
        among = fitting if fitting and self._random.random() < 0.9 else every
        return [str(path) for path in self._random.choices(among, k=self._random.choice((1, 1, 3)))]

    def _some_folder(self) -> str:
        (self._folder / "folder").mkdir(exist_ok=True)
        return self._random.choice([str(self._folder / "folder")] * 3 + [str(self._folder), ""])

    def _where_to_save(self, parent: object, title: str, name: str, kinds: str) -> tuple[str, str]:
        stem = self._random.choice(["saved", "saved", "größer 1", "nowhere/saved", ""])
        return stem and str(self._folder / f"{stem}{Path(name).suffix}"), ""
