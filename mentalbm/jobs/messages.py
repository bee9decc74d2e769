"""Messages between a pool and its child processes, as plain data: a line of JSON, then raw arrays.

JSON's own values stand for themselves. Anything else is a list of a tag and its parts. A class or a
function is named by its key in a fixed table, so a message can import or reach nothing else.
"""

import io
import json
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from functools import partial
from itertools import chain
from types import MappingProxyType
from typing import IO, Any

import numpy as np

from mentalbm.arrays import Array

_NUMBERS = {name: np.dtype(name) for name in map(str, map(np.dtype, "?bhiqBHIQfd"))}


def _paired(*parts: Any) -> dict[Any, Any]:
    return dict(zip(parts[::2], parts[1::2], strict=True))


_CONTAINERS: dict[str, Callable[..., Any]] = {
    "list": lambda *parts: list(parts),
    "tuple": lambda *parts: parts,
    "range": range,
    "dict": _paired,
    "mappingproxy": lambda *parts: MappingProxyType(_paired(*parts)),
}


class NotListedError(TypeError):
    """Something that is neither plain data nor in the table."""


class Messages:
    """Writes and reads plain data, the listed records, and `partial`s of the listed functions."""

    def __init__(self, records: Iterable[type], functions: Iterable[Callable[..., Any]]) -> None:
        """A record is a dataclass, a named tuple or an exception."""
        self._tags: dict[Any, str] = {kind: kind.__name__ for kind in (list, tuple, range, dict)}
        self._tags[MappingProxyType] = "mappingproxy"
        self._builders = dict(_CONTAINERS)
        listed = {kind: kind for kind in records} | {f: partial(partial, f) for f in functions}
        for each, builder in listed.items():
            self._tags[each] = tag = f"{each.__module__}.{each.__qualname__}"
            self._builders[tag] = builder

    def write(self, pipe: IO[bytes], message: object) -> None:
        arrays: list[Array] = []
        # What occurs twice is sent once, as a stack's settings are. Holding it keeps its id taken.
        sent: dict[int, tuple[int, object]] = {}

        def plain(thing: Any) -> Any:
            if isinstance(thing, np.generic):
                thing = thing.item()
            if thing is None or type(thing) in (bool, int, float, str):
                return thing
            if id(thing) in sent:
                return ["again", sent[id(thing)][0]]
            if type(thing) is np.ndarray and (number := str(thing.dtype)) in _NUMBERS:
                arrays.append(thing)
                entry = ["array", number, thing.shape, thing.flags.writeable]
            else:
                entry = [self._tag(thing), *map(plain, _parts(thing))]
            sent[id(thing)] = len(sent), thing
            return entry

        pipe.write(json.dumps(plain(message)).encode() + b"\n")
        for array in arrays:
            pipe.write(array.tobytes())
        pipe.flush()

    def read(self, pipe: IO[bytes]) -> Any:
        """The next message. Raises EOFError if the pipe ends first or holds something else."""
        built: list[Any] = []

        def rebuilt(entry: Any) -> Any:
            if not isinstance(entry, list):
                return entry
            tag, *parts = entry
            if tag == "again":
                return built[parts[0]]
            if tag == "array":
                thing = _read_array(pipe, *parts)
            else:
                thing = self._builders[tag](*map(rebuilt, parts))
            built.append(thing)
            return thing

        try:
            return rebuilt(json.loads(pipe.readline()))
        except (ValueError, LookupError, TypeError) as cause:
            raise EOFError("The pipe does not hold a whole message.") from cause

    def can_carry(self, message: object) -> bool:
        try:
            self.write(io.BytesIO(), message)
        except NotListedError:
            return False
        return True

    def _tag(self, thing: object) -> str:
        kind = thing.func if isinstance(thing, partial) and not thing.keywords else type(thing)
        if kind not in self._tags:
            raise NotListedError(f"{kind!r} is not listed in the pool.")
        return self._tags[kind]


def _parts(thing: Any) -> Iterable[Any]:
    """The arguments from which its builder makes it again."""
    if is_dataclass(thing):
        return [getattr(thing, each.name) for each in fields(thing)]
    if isinstance(thing, dict | MappingProxyType):
        return chain.from_iterable(thing.items())
    if isinstance(thing, range):
        return thing.start, thing.stop, thing.step
    return thing.args if isinstance(thing, partial | Exception) else thing


def _read_array(pipe: IO[bytes], number: str, shape: list[int], writeable: bool) -> Array:
    array = np.empty(shape, _NUMBERS[number])
    array[...] = np.frombuffer(pipe.read(array.nbytes), array.dtype).reshape(shape)
    array.flags.writeable = writeable
    return array
