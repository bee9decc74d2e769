"""Frozen dataclasses to and from JSON's types, checked against their annotations."""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from types import MappingProxyType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.model.settings import Settings, resolve

_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "a set of named values",
}
_annotations = cache(get_type_hints)


def write(value: Any) -> Any:
    """A field that still has its default is left out."""
    if is_dataclass(value):
        whole = isinstance(value, Settings)  # where a gap would be filled from the preset
        kept = (field.name for field in fields(value) if whole or _differs(value, field))
        return {name: write(getattr(value, name)) for name in kept}
    if isinstance(value, Mapping):
        return {name: write(item) for name, item in value.items()}
    if isinstance(value, tuple | list | np.ndarray):
        return [write(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _differs(owner: Any, field: Field[Any]) -> bool:
    return field.default is MISSING or write(getattr(owner, field.name)) != write(field.default)


def read(kind: Any, data: Any, where: str) -> Any:
    """`data` as a value of the type `kind`. `where` names it in complaints."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Settings:
        changes = dict(_expect(dict, data, where))
        return resolve(_expect(str, changes.pop("preset", None), f"{where}.preset"), changes)
    if is_dataclass(kind):
        return _read_fields(kind, _expect(dict, data, where), where)
    if kind == Array:
        return np.array(read(tuple[float, ...], data, where), float)
    if origin in (UnionType, Union):
        if data is None and type(None) in parts:
            return None
        return read(type(data) if type(data) in parts else parts[0], data, where)
    if origin is Literal:
        if data not in parts:
            raise InputError(f"{where} must be one of {', '.join(parts)}")
        return data
    if origin is Mapping:
        named = _expect(dict, data, where).items()
        return MappingProxyType({k: read(parts[1], v, f"{where}.{k}") for k, v in named})
    if origin in (tuple, Sequence):
        items = _expect(list, data, where)
        kinds = parts if origin is tuple and parts[-1] is not ... else parts[:1] * len(items)
        if len(items) != len(kinds):
            raise InputError(f"{where} must have {len(kinds)} entries")
        return tuple(read(kinds[i], item, f"{where}[{i}]") for i, item in enumerate(items))
    if kind is float:
        return _read_number(data, where)
    return _expect(kind, data, where)


def _read_fields(kind: Any, data: dict[str, Any], where: str) -> Any:
    """Unknown names are skipped and defaults fill gaps, so that fields can be added later."""
    values = {}
    for field in fields(kind):
        place = f"{where}.{field.name}"
        if field.name in data:
            values[field.name] = read(_annotations(kind)[field.name], data[field.name], place)
        elif field.default is MISSING:
            raise InputError(f"{place} is missing")
    return kind(**values)


def _read_number(data: Any, where: str) -> float:
    if data is None:
        return math.nan
    if type(data) not in (int, float) or not abs(data) <= sys.float_info.max:
        raise InputError(f"{where} must be a number")
    return float(data)


def _expect(kind: type, data: Any, where: str) -> Any:
    if type(data) is not kind:
        raise InputError(f"{where} must be {_NAMES.get(kind, 'left out')}")
    return data
