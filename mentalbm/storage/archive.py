"""The container: a zip of JSON and .npy arrays, whose limits are checked before it is unpacked."""

import io
import json
import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo, is_zipfile

import numpy as np

from mentalbm.arrays import Array
from mentalbm.bundles import ZIP_ERRORS, unpack
from mentalbm.errors import InputError
from mentalbm.storage import dataclass_json

FORMAT = "mentalbm"
INDEX = "mentalbm.json"
MAX_BYTES = 1_000_000_000  # of the file, and of its parts unpacked
MAX_JSON_BYTES = 50_000_000  # of all its JSON parts
MAX_PARTS = 20_000
_ZIP_START = b"PK\x03\x04"
# What zipfile, json and NumPy raise on bytes that are not what they expect.
_UNREADABLE = (*ZIP_ERRORS, OverflowError, SyntaxError, TokenError, TypeError)


class Refusal(InputError):
    """Why a file cannot be used, worded to follow "Cannot open FILE: "."""


def damaged(detail: str) -> Refusal:
    return Refusal(f"it is damaged ({detail}).")


def _foreign() -> Refusal:
    return Refusal("it is not a MentalBM file.")


def pack(index: Mapping[str, Any], notes: Mapping[str, Mapping[str, Any]]) -> bytes:
    """Each array in the index becomes a part of its own, whose name takes its place."""
    arrays: dict[str, Array] = {}

    def name_of(array: Array) -> str:
        name = f"arrays/{len(arrays)}.npy"
        arrays[name] = array
        return name

    texts = {INDEX: json.dumps(index, default=name_of, allow_nan=False)}
    for name, note in notes.items():
        try:
            texts[name] = json.dumps(note, default=dataclass_json.write, allow_nan=False)
        except (TypeError, ValueError, RecursionError) as error:
            raise Refusal(f"{name} would not be plain JSON ({error}).") from error
    _check_size(sum(array.nbytes for array in arrays.values()), MAX_BYTES, "in all")

    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, text in texts.items():
            archive.writestr(ZipInfo(name), text, ZIP_DEFLATED)
        for name, array in arrays.items():
            part = ZipInfo(name)
            # Weights hardly shrink, and trying takes most of the time of a save.
            part.compress_type = ZIP_STORED if array.dtype == np.float32 else ZIP_DEFLATED
            with archive.open(part, "w") as file:
                np.lib.format.write_array(file, np.ascontiguousarray(array), (1, 0), False)
    return content.getvalue()


def _check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Refusal(
            f"it is too large ({math.ceil(size / 1e6):,} MB {what}; the limit is "
            f"{limit / 1e6:,.0f} MB)."
        )


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except _UNREADABLE as error:
        raise damaged(f"{what} cannot be read") from error


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text} is not finite")
    return number


class Archive:
    """An open file. Each part can be taken once, so that the limits bound the memory too."""

    def __init__(self, file: BinaryIO) -> None:
        if not (size := file.seek(0, os.SEEK_END)):
            raise Refusal("the file is empty.")
        _check_size(size, MAX_BYTES, "in all")
        file.seek(0)
        if not _ZIP_START.startswith(file.read(len(_ZIP_START))):
            raise _foreign()
        with _reading("its list of parts"):
            if not is_zipfile(file):
                raise Refusal("it is cut short. Was it copied or downloaded to the end?")
            self._zip = ZipFile(file)
        self._parts = {part.filename: part for part in self._zip.infolist()}
        if INDEX not in self._parts:
            raise _foreign()
        if len(self._parts) > MAX_PARTS:
            raise Refusal(f"it is too large (the limit is {MAX_PARTS:,} parts).")
        _check_size(sum(part.file_size for part in self._parts.values()), MAX_BYTES, "unpacked")
        texts = (part for name, part in self._parts.items() if name.endswith(".json"))
        _check_size(sum(part.file_size for part in texts), MAX_JSON_BYTES, "of JSON")
        self.index = self.json(INDEX)
        if self.index.get("format") != FORMAT:
            raise _foreign()

    def _take(self, name: str) -> bytes:
        part = self._parts.pop(name, None)
        if part is None:
            raise damaged(f"the part {name[:40]!r} is missing")
        return unpack(self._zip, part)

    def json(self, name: str) -> dict[str, Any]:
        with _reading(name):
            data = json.loads(self._take(name), parse_float=_finite, parse_constant=_finite)
        if not isinstance(data, dict):
            raise damaged(f"{name} is not a JSON object")
        return data

    def array(self, name: str, dtype: np.dtype[Any]) -> Array:
        """Read-only, and laid over the part's own bytes: a header cannot claim more memory."""
        with _reading(name):
            content = self._take(name)
            file = io.BytesIO(content)
            np.lib.format.read_magic(file)
            shape, by_column, found = np.lib.format.read_array_header_1_0(file)
            if found != dtype or by_column:
                raise damaged(f"{name} must hold {dtype} in C order")
            return np.frombuffer(content, dtype, offset=file.tell()).reshape(shape)
