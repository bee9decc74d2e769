"""A Lab result as it stands in lab.json."""

from typing import Any

from mentalbm.charts import Plot
from mentalbm.errors import InputError
from mentalbm.lab.result import Result
from mentalbm.model.drawn import MAX_DRAWN, drawn_code
from mentalbm.storage import dataclass_json


def result_to_json(result: Result) -> dict[str, Any]:
    """Dicts, lists, text and numbers for `json.dumps`; NaN is None."""
    return dict(dataclass_json.write(result))


def result_from_json(data: Any) -> Result:
    """The inverse of `result_to_json`, or else InputError."""
    try:
        result: Result = dataclass_json.read(Result, data, "result")
        _check(result)
    except InputError as error:
        cause = str(error).removesuffix(".")
        raise InputError(f"Cannot read a saved Lab result: {cause}.") from error
    return result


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
