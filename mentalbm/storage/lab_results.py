"""A Lab result as it stands in lab.json."""

import re
from dataclasses import replace
from typing import Any

from mentalbm.errors import InputError
from mentalbm.lab.charts import Axis, Panel, require
from mentalbm.lab.result import Findings, Result, Source
from mentalbm.model.drawn import MAX_DRAWN, drawn_code
from mentalbm.storage import dataclass_json

# Release 0.2.0 saved no units, sources or marks, so they are read from the words that it used.
_OLD_CREDIT = re.compile(r" alone fits them at r = \S+\. (.+)\.$")
_OLD_PEOPLE = "People (typed)"


def result_to_json(result: Result) -> dict[str, Any]:
    """Dicts, lists, text and numbers for `json.dumps`; NaN is None."""
    return dict(dataclass_json.write(result))


def result_from_json(data: Any) -> Result:
    """The inverse of `result_to_json`, in this release or an earlier one. Or else InputError."""
    try:
        result: Result = dataclass_json.read(Result, data, "result")
        for code in result.setup.drawn:
            sound = code == drawn_code(code.name, code.matrix) and code.place in range(MAX_DRAWN)
            require(sound, f"its code “{code.name}” is damaged")
    except InputError as error:
        cause = str(error).removesuffix(".")
        raise InputError(f"Cannot read a saved Lab result: {cause}.") from error
    if "sources" in data["findings"]:
        return result
    return replace(result, findings=_upgraded(result.findings))


def _upgraded(old: Findings) -> Findings:
    notes = sorted(old.notes, key=lambda note: ", multiplication: " in note)  # addition first
    return replace(
        old,
        charts=tuple(replace(c, panels=tuple(map(_upgraded_panel, c.panels))) for c in old.charts),
        sources=tuple(Source(found[1], n) for n in notes if (found := _OLD_CREDIT.search(n))),
        warning_column=old.table[0][-1] == "note",
    )


def _upgraded_panel(old: Panel) -> Panel:
    series = tuple(replace(each, people=each.label == _OLD_PEOPLE) for each in old.series)
    colour = old.colour and _with_unit(old.colour)
    return replace(old, x=_with_unit(old.x), y=_with_unit(old.y), series=series, colour=colour)


def _with_unit(old: Axis) -> Axis:
    if old.label.endswith("(%)"):
        return replace(old, unit="percent")
    return replace(old, unit="r") if old.range == (-1, 1) else old
