"""What a class hands in: single files, folders and zip files, as one list of files."""

import io
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, Steps

MOST_ENTRIES = 20_000  # of one folder or zip file
_DEEPEST = 2  # a student's zip inside the course site's
# What systems and editors leave in folders. Any other name may be somebody's work.
_LITTER = re.compile(
    r"(\._|~\$|\.~lock\.|\.trash|\.mentalbm-).*|__macosx|thumbs\.db|desktop\.ini|icon\r"
    r"|\.(ds_store|localized|directory|fseventsd|spotlight-v100|git|ipynb_checkpoints)"
    r"|\$recycle\.bin|system volume information",
    re.IGNORECASE,
)
# What zipfile raises on bytes that are not what it expects.
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True, eq=False)
class Source:
    path: Path  # inside a zip file, as if that were a folder
    found: bool = False  # in a folder or a zip file, and not named by the user
    size: int = 0  # unpacked
    error: str = ""  # why it cannot be opened
    packed: Callable[[], bytes] | None = field(default=None, repr=False)  # if not on the disk

    @property
    def name(self) -> str:
        """With its folder, since a course site names that after the student."""
        return f"{self.path.parent.name}/{self.path.name}" if self.found else self.path.name

    @property
    def suffix(self) -> str:
        """In lower case, and without what marks a copy, as in "work.mbm (1)"."""
        return re.sub(r"[ (].*", "", self.path.suffix.lower())

    def refused(self, why: str) -> "Source":
        return replace(self, size=0, error=why)

    def open(self) -> BinaryIO:
        """Or InputError. Nothing is ever unpacked onto the disk."""
        if self.error:
            raise InputError(self.error)
        if self.packed is None:
            try:
                return self.path.open("rb")
            except OSError as error:
                raise InputError(cause(error)) from error
        return io.BytesIO(self.packed())


def pasted(name: str, content: bytes) -> Source:
    """What never was a file, such as the clipboard's text."""
    return Source(Path(name), size=len(content), packed=lambda: content)


def unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    """No more than the size that the member declares, or InputError."""
    # Other methods would be unpacked in one piece, whatever size they declare.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.flag_bits & 1:
        raise InputError("It has a password, or is packed unusually. Unzip it first.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except ZIP_ERRORS as error:
        raise InputError("It is damaged inside its zip file.") from error


def cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"It cannot be read: {error.strerror or error}."
    return str(error)


def hand_in_count(handed_in: int, read: int) -> str:
    unread = handed_in - read
    need = "needs" if unread == 1 else "need"
    return f"{handed_in:,} handed in, {read:,} read, {unread:,} {need} a look."


def gather(
    paths: Iterable[str | Path | Source],
    suffixes: tuple[str, ...],
    most_files: int,
    most_bytes: int,
) -> Steps[list[Source]]:
    """Every file once, from subfolders too. Too many readable files or bytes raise InputError.

    A bad file carries its error, and so does one in a folder or zip that has none of the suffixes.
    """
    sources: dict[str, Source] = {}
    files = size = 0
    for path in paths:
        given = path if isinstance(path, Source) else Source(Path(path))
        waiting = [(given, 0)]  # each with the number of zips around it
        entries = 0
        while waiting:
            yield Progress(0.0)
            source, zips = waiting.pop()
            try:
                source, inside = _examine(source, zips, suffixes, most_bytes)
            except (InputError, OSError) as error:
                source, inside = source.refused(cause(error)), []
            waiting += [(inner, zips + bool(inner.packed)) for inner in reversed(inside)]
            entries += len(inside)
            if inside:
                size += source.size if source.packed else 0  # an inner zip stays in memory
            elif sources.setdefault(os.path.realpath(source.path), source) is source:
                files, size = files + (not source.error), size + source.size
            if entries > MOST_ENTRIES:
                raise InputError(f"{path} has more than {MOST_ENTRIES:,} entries, the limit.")
            if files > most_files:
                raise InputError(f"There are more than {most_files:,} files, which is the limit.")
            check_bytes(size, most_bytes, "Together, the files have at least")
    return list(sources.values())


def _examine(
    source: Source, zips: int, suffixes: tuple[str, ...], most_bytes: int
) -> tuple[Source, list[Source]]:
    """A file with its size, or a folder or zip with what it holds. InputError says why not."""
    path = source.path
    if not source.packed and path.is_dir():
        if source.found and path.is_symlink():
            raise InputError("It is a link to another folder.")
        names = sorted(name for name in os.listdir(path) if not _LITTER.fullmatch(name))
        if not names:
            raise InputError("The folder is empty.")
        return source, [Source(path / name, found=True) for name in names]
    if source.found and source.suffix not in (*suffixes, ".zip"):
        kind = f"It is a {source.suffix} file" if source.suffix else "Its name has no ending"
        raise InputError(f"{kind}, and only these are read: {', '.join(suffixes)}.")
    if not source.packed:
        source = replace(source, size=path.stat().st_size)
        if not path.is_file():
            raise InputError("It is not an ordinary file.")
    check_bytes(source.size, most_bytes, "Unpacked, it has" if source.packed else "The file has")
    if source.suffix != ".zip":
        return source, []
    if zips == _DEEPEST:
        raise InputError("It is a zip file inside two others. Unzip it first.")
    if not (members := list(_members(source))):
        raise InputError("The zip file is empty.")
    return source, sorted(members, key=lambda member: member.path)


def _members(source: Source) -> Iterator[Source]:
    file = source.open() if source.packed else source.path
    try:
        archive = ZipFile(file)  # it closes itself when the last of its sources is dropped
    except ZIP_ERRORS as error:
        raise InputError("It is damaged, or not a zip file.") from error
    taken: set[Path] = set()
    if len(archive.infolist()) > MOST_ENTRIES:
        raise InputError(f"It has more than {MOST_ENTRIES:,} entries, which is the limit.")
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 without setting this flag
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if parts and not name.endswith("/") and not any(map(_LITTER.fullmatch, parts)):
            path = source.path / "/".join(parts)
            while path in taken:  # two students' files may be packed under one name
                path = path.parent / str(len(taken)) / path.name
            taken.add(path)
            yield Source(path, True, member.file_size, packed=partial(unpack, archive, member))


def check_bytes(size: int, limit: int, subject: str) -> None:
    if size > limit:
        raise InputError(f"{subject} {size / 1e6:,.1f} MB, and the limit is {limit / 1e6:,.0f} MB.")
