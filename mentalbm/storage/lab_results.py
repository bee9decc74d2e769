"""The Lab's options and results, as they stand in lab.json."""

from collections.abc import Mapping
from typing import Any

from mentalbm.charts import Plot
from mentalbm.errors import InputError
from mentalbm.lab.options import named_codes
from mentalbm.lab.registry import experiments
from mentalbm.lab.result import Result
from mentalbm.model.drawn import MAX_DRAWN, drawn_code
from mentalbm.model.settings import Value
from mentalbm.storage import dataclass_json

Options = Mapping[str, Mapping[str, Value]]  # by experiment: those that differ from its defaults


def write_lab(options: Options, results: Mapping[str, Result]) -> dict[str, Any]:
    """Empty while there is nothing to keep."""
    parts = {"options": options, "results": results}
    return {name: dataclass_json.write(part) for name, part in parts.items() if part}


def read_lab(saved: Mapping[str, Any]) -> tuple[Options, dict[str, Result]]:
    """Experiments and options that this version lacks are passed over."""
    options, results = {}, {}
    try:
        chosen = dataclass_json.read(Options, saved.get("options", {}), "options")
        found = dataclass_json.read(Mapping[str, Result], saved.get("results", {}), "results")
        for name, experiment in experiments().items():
            if name in chosen:
                its = {
                    key: chosen[name][key] for key in experiment.declared() if key in chosen[name]
                }
                options[name] = experiment.checked(its, drawn=named_codes(its))  # as any may be
            if name in found:
                _require(found[name].experiment == name, f"{name} holds another's result")
                _check(found[name])
                results[name] = found[name]
    except InputError as error:
        raise InputError(f"Cannot read the saved Lab: {str(error).removesuffix('.')}.") from error
    return options, results


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise InputError(complaint)


def _check(result: Result) -> None:
    """What its types do not say, and drawing relies on."""
    for code in result.setup.drawn:
        sound = code == drawn_code(code.name, code.matrix) and code.place in range(MAX_DRAWN)
        _require(sound, f"its code “{code.name}” is damaged")
    findings = result.findings
    widths = {len(row) for row in findings.table}
    _require(len(widths) == 1 and 0 not in widths, "the table is empty or ragged")
    counts = {len(findings.marks)} if findings.marks else {1, 2}
    _require(len(findings.charts) in counts, "there must be one or two charts, or one a mark")
    for chart in findings.charts:
        _require(chart.plots, f"the chart {chart.title!r} has no plots")
        for plot in chart.plots:
            _check_plot(plot)


def _check_plot(plot: Plot) -> None:
    for series in plot.series:
        lists = (series.y, series.low, series.high)
        lengths = {len(values) for values in lists if values is not None}
        lengths |= {len(values) for values in (series.names, series.hollow, series.tags) if values}
        even = lengths == {len(series.x)} and (series.low is None) == (series.high is None)
        named = series.names or not series.show_names
        _require(even and named, f"the lists of the series {series.label!r} differ in length")
    for name, axis in (("x", plot.x), ("y", plot.y)):
        low, high = axis.span or (1, 2)
        _require(abs(high - low) > 0, f"the span of the axis {axis.label!r} is empty")
        values = [low, high, *(at for series in plot.series for at in getattr(series, name))]
        shown = not (axis.log and any(value <= 0 for value in values))
        _require(shown, f"the log axis {axis.label!r} cannot show all its values")
