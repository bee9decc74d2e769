"""The questions that wait for an answer. Tests replace what is here, and nothing else blocks."""

import re
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

_TABLE_ENDINGS = (".csv", ".xlsx")  # `write_table` goes by the name
# Several, since the system's dialog may add one to what was typed. In "week 1.2", .2 is none.
_ENDINGS = re.compile(r"(\.(csv|docx?|gif|html?|jpe?g|mbm|md|pdf|png|svg|txt|xlsx?))+$", re.I)
_last_folder: list[Path] = []


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return next(f for f in (*_last_folder, Path(documents), Path.home(), Path()) if f.is_dir())


def _remembered(paths: list[str]) -> list[Path]:
    chosen = [Path(path) for path in paths if path]
    if chosen:
        _last_folder[:] = [chosen[0] if chosen[0].is_dir() else chosen[0].parent]
    return chosen


def ask_where_to_save(
    parent: QWidget, name: str, kind: str, other_endings: Iterable[str] = ()
) -> Path | None:
    """The answer ends as the suggested name does, or in another ending that the caller writes."""
    ending = Path(name).suffix
    allowed = {ending, *other_endings, *(_TABLE_ENDINGS if ending in _TABLE_ENDINGS else ())}
    text, _ = QFileDialog.getSaveFileName(
        parent, "Save", str(_folder() / name), f"{kind} (*{ending})"
    )
    if not text:
        return None
    (typed,) = _remembered([text])
    stem = _ENDINGS.sub("", typed.name)
    endings = re.findall(r"\.\w+", typed.name[len(stem) :])
    path = typed.with_name(stem + next((e for e in endings if e.lower() in allowed), ending))
    # The dialog has only asked about replacing the name that it gave.
    if path == typed or not path.exists() or ask(parent, f"{path.name} exists.", replace="Replace"):
        return path
    return None


def ask_for_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    text, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)
    return next(iter(_remembered([text])), None)


def ask_for_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return _remembered(QFileDialog.getOpenFileNames(parent, title, str(_folder()), kinds)[0])


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    text = QFileDialog.getExistingDirectory(parent, title, str(_folder()))
    return next(iter(_remembered([text])), None)


def ask_for_text(parent: QWidget, question: str, text: str = "") -> str | None:
    answer, accepted = QInputDialog.getText(parent, "MentalBM", question, text=text)
    return answer if accepted else None


def ask(parent: QWidget, question: str, **answers: str) -> str | None:
    """The keyword of the button that was pressed, or None for Cancel. The first is the default."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "MentalBM", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(text, QMessageBox.ButtonRole.AcceptRole) for text in answers.values()]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return dict(zip(buttons, answers, strict=True)).get(box.clickedButton())  # type: ignore[call-overload]
