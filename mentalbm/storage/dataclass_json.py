"""Frozen dataclasses to and from JSON's types, checked against their annotations."""

import math
import sys
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import MappingProxyType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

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
    if is_dataclass(value):
        return {each.name: write(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return {name: write(each) for name, each in value.items()}
    if isinstance(value, tuple):
        return [write(each) for each in value]
    return None if isinstance(value, float) and math.isnan(value) else value


def read(kind: Any, data: Any, where: str) -> Any:
    """`data` as a value of the type `kind`. `where` names it in complaints."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Settings:
        changes = dict(_expect(dict, data, where))
        return resolve(_expect(str, changes.pop("preset", None), f"{where}.preset"), changes)
    if is_dataclass(kind):
        return _read_fields(kind, _expect(dict, data, where), where)
    if origin is UnionType:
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
    if origin is tuple:
        items = _expect(list, data, where)
        if parts[-1] is not ... and len(items) != len(parts):
            raise InputError(f"{where} must have {len(parts)} entries")
        return tuple(read(parts[0], item, f"{where}[{i}]") for i, item in enumerate(items))
    if kind is float:
        return _read_number(data, where)
    return _expect(kind, data, where)


def _read_fields(kind: Any, data: dict[str, Any], where: str) -> Any:
    """Unknown names are skipped and defaults fill gaps, so that fields can be added later."""
    values = {}
    for each in fields(kind):
        place = f"{where}.{each.name}"
        if each.name in data:
            values[each.name] = read(_annotations(kind)[each.name], data[each.name], place)
        elif each.default is MISSING:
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
        raise InputError(f"{where} must be {_NAMES[kind]}")
    return data
