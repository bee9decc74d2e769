"""A run of "Take the test" as a table, made from memory so that a failed disk loses nothing."""

from collections import Counter

import numpy as np

from mentalbm.human.reading.averaging import average
from mentalbm.human.reading.cleaning import SLOWEST_MS, Cleaning
from mentalbm.human.reading.records import RECORD
from mentalbm.human.table import HumanTable
from mentalbm.human.timed_test.run import Run
from mentalbm.jobs.steps import finish


def run_table(run: Run) -> HumanTable | None:
    """What an import of the run's file gives; None if no trial is left."""
    rows = [
        (0, each.item.a, each.item.b, 0, round(each.rt_ms, 1), not each.correct, 0, SLOWEST_MS)
        for each in run.trials
        if each.item.true and round(each.rt_ms, 1) > 0 and not (each.practice or each.discarded)
    ]
    averages = finish(average(np.array(rows, RECORD), Cleaning(), False, Counter()))
    if averages is None:
        return None
    name = run.nickname
    return averages.table(name, name, "addition", ["verified answers"], False, run.path.name)
