"""Everything that a user would miss, and saving and loading it as one file."""

import io
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any, BinaryIO, TypeVar

from mentalbm.analysis.history import History
from mentalbm.analysis.study import Study
from mentalbm.errors import InputError
from mentalbm.files import write_atomically
from mentalbm.human.table import HumanTable
from mentalbm.model.codes import BUILT_IN_CODES, Code
from mentalbm.model.drawn import MAX_DRAWN
from mentalbm.model.settings import MAX_SEED, Settings, resolve
from mentalbm.storage import networks as stored
from mentalbm.storage import results
from mentalbm.storage.archive import FORMAT, Archive, Refusal, damaged, pack
from mentalbm.storage.migration import upgrade, upgrade_view
from mentalbm.storage.record import Record
from mentalbm.storage.tables import read_table, table_entry
from mentalbm.version import __version__

SUFFIX = ".mbm"
VERSION = 4
_NOTES = ("lab", "lesson", "view")

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Work:
    settings: Settings = field(default_factory=resolve)
    code: str = "numerosity"  # the selected one
    seed: int = 0
    histories: Mapping[str, History] = field(default_factory=dict)  # by code
    studies: Mapping[str, Study] = field(default_factory=dict)  # by the user's name for it
    tables: tuple[HumanTable, ...] = ()  # imported by the user
    # Plain JSON data, which storage keeps without looking inside: their owners must check them.
    lab: Mapping[str, Any] = field(default_factory=dict)
    lesson: Mapping[str, Any] = field(default_factory=dict)
    view: Mapping[str, Any] = field(default_factory=dict)
    codes: tuple[Code, ...] = ()  # drawn by the user


def save(path: str | Path, work: Work) -> None:
    """Write the file, or raise InputError and leave any old one as it was."""
    index = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": __version__,
        "settings": stored.settings_entry(work.settings),
        "code": work.code,
        "codes": [stored.code_entry(code) for code in work.codes],
        "seed": int(work.seed),
        "histories": [results.history_entry(history) for history in work.histories.values()],
        "studies": [{"name": n, **results.study_entry(study)} for n, study in work.studies.items()],
        "tables": [table_entry(table) for table in work.tables],
    }
    try:
        content = pack(index, {f"{name}.json": getattr(work, name) for name in _NOTES})
        del index  # its copy of all the weights
        _read(io.BytesIO(content))  # the one sure way never to write what would not open
    except InputError as error:
        raise InputError(f"Cannot save {path}: {_cause(error)}") from error
    write_atomically(Path(path), content)


def load(path: str | Path) -> Work:
    """Read the whole file, or raise InputError with the cause."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe would block
            raise Refusal("it is a folder." if os.path.isdir(path) else "it is not a plain file.")
        with open(path, "rb") as file:
            return _read(file)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror or error}.") from error
    except InputError as error:
        raise InputError(f"Cannot open {path}: {_cause(error)}") from error


def _cause(error: InputError) -> str:
    """What the model itself refuses, such as an unknown setting, a later version may have added."""
    by_model = not isinstance(error, Refusal)
    return f"it needs a newer MentalBM, or is damaged. {error}" if by_model else str(error)


def _read(file: BinaryIO) -> Work:
    archive = Archive(file)
    index = Record(archive, archive.index)
    version = index.value("version", int)
    if version > VERSION:
        raise Refusal(
            f"it was saved by a newer MentalBM (format {version}; this one reads up to "
            f"{VERSION}). Update MentalBM to open it."
        )
    index.require(version >= 1, "version", "must be at least 1")
    notes = {name: archive.json(f"{name}.json") for name in _NOTES}
    upgrade(index, notes["lab"], version)
    settings = stored.read_settings(index)
    upgrade_view(notes["view"], settings, version)
    histories = map(results.read_history, index.records("histories"))
    studies = ((r.value("name", str), results.read_study(r)) for r in index.records("studies"))
    tables = map(read_table, index.records("tables"))
    drawn = (stored.read_code(index, entry) for entry in index.value("codes", list))
    codes = _by_name("codes", ((code.name, code) for code in drawn))
    fit = len(codes) <= MAX_DRAWN and all(code.matrix for code in codes.values())
    index.require(fit, "codes", f"must be at most {MAX_DRAWN} drawn codes")
    return Work(
        settings=settings,
        code=stored.read_name(index, "code", [*BUILT_IN_CODES, *codes]),
        codes=tuple(codes.values()),
        seed=index.whole("seed", 0, MAX_SEED),
        histories=_by_name("live networks", ((live.network.code, live) for live in histories)),
        studies=_by_name("studies", studies),
        tables=tuple(_by_name("tables", ((table.name, table) for table in tables)).values()),
        **notes,
    )


def _by_name(what: str, pairs: Iterable[tuple[str, T]]) -> Mapping[str, T]:
    found: dict[str, T] = {}
    for name, item in pairs:
        if name in found:
            raise damaged(f"two {what} are called {name[:40]!r}")
        found[name] = item
    return MappingProxyType(found)
