import pytest

from ui.selftest import runner


@pytest.fixture(autouse=True)
def two_checks(qapp, monkeypatch):
    monkeypatch.setattr(runner, "CHECKS", [lambda *_: None, lambda *_: 1 / 0])
    monkeypatch.setattr("sys.excepthook", None)  # so that it is put back


def test_a_failure_is_reported_and_the_folder_can_be_used_again(tmp_path):
    assert [runner.self_test(tmp_path), runner.self_test(tmp_path)] == [1, 1]
    report = (tmp_path / "report.txt").read_text(encoding="utf-8")
    assert "ZeroDivisionError" in report and report.endswith("1 passed, 1 failed\n")


@pytest.mark.parametrize("name", ["report.txt", "work.mbm"])
def test_a_folder_with_somebodys_files_is_refused(tmp_path, capsys, name):
    (tmp_path / name).write_text("MentalBM is what I report on.\n")
    assert runner.self_test(tmp_path) == 2
    assert str(tmp_path) in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["MentalBM is what I report on.\n"]
