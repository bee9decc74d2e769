"""For the experiments that set networks beside people."""

import math
from collections.abc import Sequence

from mentalbm.analysis.curves import Times
from mentalbm.analysis.statistics import signed
from mentalbm.analysis.study import Group
from mentalbm.analysis.summary import describe_people
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.table import HumanTable
from mentalbm.lab.charts import r_axis
from mentalbm.lab.conditions import Condition
from mentalbm.lab.result import Source

PEOPLE_AXIS = r_axis("Fit to people (r)")


def default_people(group: Group) -> HumanTable:
    return builtin_tables(group.task.operation)[0]


def source(people: HumanTable) -> Source:
    """Who they are, and how well the plain sum fits them: the figure for a model to beat."""
    size_r = Times.of_people(people).size_r().value
    return Source(
        people.credit,
        f"{people.title}, {people.operation}: {describe_people(people)} The sum of the operands "
        f"alone fits them at r = {signed(size_r)}. {people.credit}.",
    )


def best_fit(rows: Sequence[Condition]) -> str:
    """For a sentence: which fits people best, of those that learnt the table."""
    fair = [m for m in rows if not m.summary.partial and not math.isnan(m.summary.people_r.value)]
    if not fair:
        return "none learnt enough of the table for a fair comparison with people"
    best = max(fair, key=lambda each: each.summary.people_r.value)
    sum_r = Times.of_people(default_people(best.group)).size_r().value
    return (
        f"the highest r with people is {signed(best.summary.people_r.value)} for {best.label}; "
        f"the sum of the operands alone gives {signed(sum_r)}"
    )
