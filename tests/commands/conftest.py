import pytest

from mentalbm import cli


@pytest.fixture
def call(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, which is quicker: (exit status, output, errors)."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = cli.run_command(cli.parse(list(map(str, arguments))))
        return status, *capsys.readouterr()

    return run
