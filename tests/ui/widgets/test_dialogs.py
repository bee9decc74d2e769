import pytest
from PySide6.QtWidgets import QFileDialog

from ui.widgets import dialogs


@pytest.mark.parametrize(
    ("suggested", "typed", "saved"),
    [
        ("answers.xlsx", "answers.csv", "answers.csv"),
        ("answers.xlsx", "answers.csv.xlsx", "answers.csv"),
        ("means.csv", "means.XLSX", "means.XLSX"),
        ("answers.xlsx", "answers.xls", "answers.xlsx"),
        ("handout.pdf", "handout.docx", "handout.pdf"),
        ("work.mbm", "work.mbm.mbm", "work.mbm"),
        ("work.mbm", "week 1.2", "week 1.2.mbm"),
        ("work.mbm", "ann.c.mbm", "ann.c.mbm"),
        ("work.mbm", "ann.c", "ann.c.mbm"),
        ("work.mbm", "taken", None),
        ("work.mbm", "taken.mbm", "taken.mbm"),
    ],
)
def test_a_saved_file_has_one_ending(qapp, monkeypatch, tmp_path, suggested, typed, saved):
    (tmp_path / "taken.mbm").touch()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / typed), ""))
    monkeypatch.setattr(dialogs, "ask", lambda *_, **__: None)  # do not replace
    assert dialogs.ask_where_to_save(None, suggested, "Kind") == (saved and tmp_path / saved)
