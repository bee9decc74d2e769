import pytest

from mentalbm.human.reading.choices import Choices
from mentalbm.human.reading.importing import interpret
from mentalbm.human.reading.sheets import read_files
from mentalbm.jobs.steps import finish


@pytest.fixture
def save(tmp_path):
    def write(content, name="data.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def preview(save):
    """The preview of paths, or of a file's text."""

    def make(*sources, **changes):
        paths = [
            save(source, f"data{place}.csv") if isinstance(source, str) else source
            for place, source in enumerate(sources)
        ]
        return finish(interpret(finish(read_files(paths)), Choices().changed(**changes)))

    return make


@pytest.fixture
def means(preview):
    """{(a, b): mean time} of the one table."""

    def make(*sources, **changes):
        (table,) = preview(*sources, **changes).require_tables()
        times = table.rt_ms.round(3).tolist()
        return dict(zip(map(tuple, table.operands.tolist()), times, strict=True))

    return make
