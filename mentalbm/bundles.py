"""What a class hands in: single files, folders and zip files, as one list of files."""

import io
import os
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, Steps, part

MOST_ENTRIES = 20_000  # searched in one folder or zip file
_DEEPEST = 2  # a student's zip inside the course site's
_IGNORED = (".", "~$", "__MACOSX")
# What zipfile raises on bytes that are not what it expects.
_UNREADABLE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_MEGABYTE = 1_000_000


@dataclass(frozen=True, eq=False)
class Source:
    path: Path  # inside a zip file, as if that were a folder
    found: bool = False  # in a folder or a zip file, and not named by the user
    size: int = 0  # unpacked
    error: str = ""  # why it cannot be opened
    packed: tuple[ZipFile, ZipInfo] | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        """With its folder, since a course site names that after the student."""
        return f"{self.path.parent.name}/" * self.found + self.path.name

    def open(self) -> BinaryIO:
        """Or InputError. Nothing is ever unpacked onto the disk."""
        if self.error:
            raise InputError(self.error)
        if self.packed is None:
            try:
                return self.path.open("rb")
            except OSError as error:
                raise InputError(cause(error)) from error
        archive, member = self.packed
        # Other methods would be unpacked in one piece, whatever size they declare.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.flag_bits & 1:
            raise InputError("It has a password, or is packed unusually. Unzip it first.")
        try:
            with archive.open(member) as file:
                return io.BytesIO(file.read(member.file_size))
        except _UNREADABLE as error:
            raise InputError("It is damaged inside its zip file.") from error


def cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"It cannot be read: {error.strerror or error}."
    return str(error)


def gather(
    paths: Iterable[str | Path], suffixes: tuple[str, ...], most_files: int, most_bytes: int
) -> Steps[list[Source]]:
    """Each file once. Folders and zips give those with these suffixes, from subfolders too.

    A bad file or zip carries its error. Too many files or bytes in all raise InputError.
    """
    sources: dict[str, Source] = {}
    total = 0
    for path in map(Path, paths):
        is_folder = os.path.isdir(path)
        for each in (yield from part(_search(path, suffixes), 0, 0)) if is_folder else [path]:
            for source in _unzipped(_on_disk(each, is_folder, most_bytes), suffixes, most_bytes):
                if sources.setdefault(os.path.realpath(source.path), source) is source:
                    total += source.size
            if len(sources) > most_files:
                raise InputError(f"There are more than {most_files:,} files, which is the limit.")
            if total > most_bytes:
                raise InputError(_too_large("Together, the files have at least", total, most_bytes))
            yield Progress(0.0)
    return list(sources.values())


def _too_large(subject: str, size: int, limit: int) -> str:
    return f"{subject} {size / _MEGABYTE:,.1f} MB, and the limit is {limit // _MEGABYTE:,} MB."


def _wanted(name: str, suffixes: tuple[str, ...]) -> bool:
    hidden = any(each.startswith(_IGNORED) for each in PurePosixPath(name).parts)
    return name.lower().endswith((*suffixes, ".zip")) and not hidden


def _none_of(suffixes: tuple[str, ...]) -> str:
    return f"holds no file that ends in {', '.join(suffixes)}."


def _search(folder: Path, suffixes: tuple[str, ...]) -> Steps[list[Path]]:
    found, entries = [], 0
    shut: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=shut.append):
        entries += len(folders) + len(names)
        if entries > MOST_ENTRIES:
            raise InputError(
                f"There are more than {MOST_ENTRIES:,} entries in the folder {folder}, "
                "which is the limit."
            )
        folders[:] = sorted(name for name in folders if not name.startswith(_IGNORED))
        found += [Path(parent, name) for name in sorted(names) if _wanted(name, suffixes)]
        yield Progress(0.0)
    if shut:
        raise InputError(f"{shut[0].filename}: {cause(shut[0])}")
    if not found:
        raise InputError(f"The folder {folder} {_none_of(suffixes)}")
    return found


def _on_disk(path: Path, found: bool, most_bytes: int) -> Source:
    try:
        size = path.stat().st_size
    except OSError as error:
        return Source(path, found, error=cause(error))
    if not path.is_file():
        return Source(path, found, error="It is not an ordinary file.")
    if size > most_bytes:
        return Source(path, found, error=_too_large("The file has", size, most_bytes))
    return Source(path, found, size)


def _unzipped(source: Source, suffixes: tuple[str, ...], room: int, depth: int = 1) -> list[Source]:
    """The files in a zip, if they fit into `room` bytes; any other file as it is."""

    def refused(why: str) -> list[Source]:
        return [Source(source.path, source.found, error=why)]

    if source.error or source.path.suffix.lower() != ".zip":
        return [source]
    if depth > _DEEPEST:
        return refused("It is a zip file inside two others. Unzip it first.")
    try:
        # The archive closes itself when the last of its sources is dropped.
        archive = ZipFile(source.open() if source.packed else source.path)
    except InputError as error:
        return refused(str(error))
    except _UNREADABLE:
        return refused("It is damaged, or not a zip file.")
    if len(archive.infolist()) > MOST_ENTRIES:
        return refused(f"It has more than {MOST_ENTRIES:,} entries, which is the limit.")
    members: dict[str, ZipInfo] = {}
    for member in archive.infolist():
        name = member.filename.replace("\\", "/").replace("\0", "")
        name = "/".join(each for each in name.split("/") if each not in ("", ".", ".."))
        if _wanted(name, suffixes) and not member.is_dir():
            # Two students' files may be packed under one name.
            members[f"{len(members)}/{name}" if name in members else name] = member
    size = sum(member.file_size for member in members.values())
    sources: list[Source] = []
    for name, member in sorted(members.items()):
        if size > room or len(sources) > MOST_ENTRIES:
            break
        inner = Source(source.path / name, True, member.file_size, packed=(archive, member))
        unpacked = _unzipped(inner, suffixes, room, depth + 1)
        size += sum(each.size for each in unpacked if each is not inner)
        sources += unpacked
    if size > room:
        return refused(_too_large("Unpacked, it has", size, room))
    if len(sources) > MOST_ENTRIES:
        return refused(f"It has more than {MOST_ENTRIES:,} entries, which is the limit.")
    return sources or refused(f"It {_none_of(suffixes)}")
