"""Brings the Lab's results of formats 2 and 3 up to format 4.

They had charts of their own kind, and tables of text. Their numbers and words stay as they were.
"""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from mentalbm.analysis.statistics import Cell, Estimate, Quantity
from mentalbm.charts import Axis, Plot, Rule, Series, code_colour, series_colour
from mentalbm.lab import plots
from mentalbm.lab.experiments.signatures import mark
from mentalbm.lab.result import Chart, Citation, Findings, Result, Setup
from mentalbm.storage import dataclass_json

Saved = dict[str, Any]
_CREDIT = re.compile(r" alone fits them at r = \S+\. (.+)\.$")  # format 2 has it only in a note
_NUMBER = r"([+-]?[\d,]+(?:\.\d+)?)"
_QUANTITY = re.compile(rf"{_NUMBER}(%?)(?: \[{_NUMBER}, {_NUMBER}\])?")


def upgrade_result(old: Saved) -> Saved:
    """May raise any error of a wrong type, key or value, if the result is damaged."""
    if old["setup"]["settings"]["preset"] == "humanlike-1":  # every value is spelt out
        old["setup"]["settings"]["preset"] = "humanlike"
    setup, found = dataclass_json.read(Setup, old["setup"], "result.setup"), old["findings"]
    marks = found.get("marks") or [None] * len(found["charts"])
    charts = [_chart(*pair, setup) for pair in zip(found["charts"], marks, strict=True)]
    sources = [Citation(**source) for source in found.get("sources", ())] or [
        Citation(credit[1], note) for note in found["notes"] if (credit := _CREDIT.search(note))
    ]
    notes = [note for note in found["notes"] if note not in (source.note for source in sources)]
    header, *body = found["table"]
    table = [header, *([name, *map(_cell, cells)] for name, *cells in body)]
    headline, stop, detail = found["sentence"].partition(". ")
    headline += stop.strip()
    findings = Findings(headline, detail, table, charts, notes, found.get("caveat", ""), sources)
    return dataclass_json.write(Result(old["experiment"], setup, findings, repeatable=False))


def _cell(text: str) -> Cell:
    """A percentage becomes a share, as in every other table."""
    if not (found := _QUANTITY.fullmatch(text)):
        return Quantity(text, math.nan) if text == "n/a" else text
    value, per_cent, *ends = found.groups()
    exponent = "e-2" if per_cent else ""
    return Quantity(text, *(float(n.replace(",", "") + exponent) for n in (value, *ends) if n))


def _chart(old: Saved, judged: Saved | None, setup: Setup) -> Chart:
    labels = [*dict.fromkeys(line["label"] for panel in old["panels"] for line in _lines(panel))]
    drawn = {code.name: code for code in setup.drawn}

    def colour(line: Saved) -> str:
        if line.get("people", line["label"] == "People (typed)"):
            return "text"
        if code := line["code"]:
            return code_colour(drawn.get(code) or code)
        # By label, so that a series looks the same in every plot.
        return "muted" if line["muted"] else series_colour(labels.index(line["label"]))

    new = [_plot(panel, colour) for panel in old["panels"]]
    if judged is None:
        return Chart(old["title"], new)
    tile = mark(old["title"], new[0], new[1], judged["result"], judged["caveat"])
    return Chart(old["title"], new, tile, judged["rule"])


def _lines(panel: Saved) -> list[Saved]:
    """Each row of a heat map becomes one."""
    blank: Saved = {"low": [], "high": [], "partial": [], "code": None, "muted": False}
    rows = zip(panel["y"]["categories"], panel["cells"], strict=False)
    return panel["series"] + [blank | {"label": n, "x": range(len(y)), "y": y} for n, y in rows]


def _axis(old: Saved) -> Axis:
    if old["categories"]:
        return plots.categories(old["label"], old["categories"])
    return Axis(old["label"], old["range"] and tuple(old["range"]), old["log"])


def _series(old: Saved, colour: str, kind: str) -> Series:
    columns = (old[name] for name in ("y", "low", "high") if old[name])
    points = ([math.nan if n is None else n for n in row] for row in zip(*columns, strict=True))
    values = [Estimate(*point) for point in points]
    series = plots.series(old["label"], values, colour, old["x"], old["partial"])
    if kind == "scatter":
        named = (old["label"],) if len(values) == 1 else ()
        return plots.scatter(replace(series, names=named))
    if kind == "columns":
        return replace(series, line="none", marker="none", bars="up", in_legend=False)
    return replace(series, line="dashed") if old["muted"] else series


def _plot(old: Saved, colour: Callable[[Saved], str]) -> Plot:
    kind, varied, measured = old["kind"], old["x"], old["colour"] or old["y"]
    turned = kind in ("bars", "dots", "heat map")
    across, up = (measured, varied) if turned else (varied, measured)
    rules = [Rule("x", across["reference"], across["reference_label"])]
    rules += [Rule("y", up["reference"], up["reference_label"])]
    series = [_series(saved, colour(saved), kind) for saved in _lines(old)]
    draw = plots.row_plot if turned else plots.line_plot
    plot = draw(old["title"], _axis(varied), _axis(measured), series)
    note = "\n".join(filter(None, [old.get("note"), old.get("detail")]))
    kept = [rule for rule in rules if rule.value is not None]
    return replace(plot, rules=kept, note=note, empty="" if series else note.replace("\n", ": "))
