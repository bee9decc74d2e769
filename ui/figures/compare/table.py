"""A study as a table, with a row for each code."""

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.summary import PARTIAL_BELOW, summary_tables
from mentalbm.charts import Figure, Table

from ..size_effect import ONLY_PART
from .frame import Options, colour_of, intervals_are_over, label_of, study_figure, title_of

# For the terminal's short headings.
_PLAIN = {
    "right": "right in the end",
    "epochs": "epochs to mastery",
    "size r": "slows with size (r)",
    "size r over facts": "slows, over facts",
    "slope": "steps per unit of sum",
    "tie effect": "ties minus the rest",
    "r with people": "like people (r)",
    "people r over facts": "like people, over facts",
    "n": "shared facts",
}


def table_figure(c: Comparison, options: Options) -> Figure:
    learning, times = summary_tables(list(c.summaries.values()))
    header, *rows = (left + right[1:] for left, right in zip(learning, times, strict=True))
    for row, (code, summary) in zip(rows, c.summaries.items(), strict=True):
        row[0] = title_of(c, code) + f" [{ONLY_PART}]" * summary.partial
    note = "Brackets are 95% intervals over networks"
    if intervals_are_over(c) == "facts":
        note += ", which hardly differ, or over facts, which the verdicts use"
    note += ". Epochs are medians."
    if any(each.partial for each in c.summaries.values()):
        note += f" A code under {PARTIAL_BELOW:.0%} right has times only for the facts it knows."
    table = Table(
        "The study in numbers",
        [[_PLAIN.get(str(each), each) for each in header], *rows],
        [colour_of(c, code) for code in c.summaries],
        note,
    )
    findings = [f"{label_of(c, n)} {percent(s.accuracy)} right" for n, s in c.summaries.items()]
    return study_figure(c, "table", table.title, findings, table, True)
