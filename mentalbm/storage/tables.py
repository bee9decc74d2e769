"""A table of people, with its roster, as an entry of the index, and back."""

from dataclasses import replace
from typing import Any

import numpy as np

from mentalbm.arrays import frozen
from mentalbm.human.false_trials import NO_FALSE_TRIALS, FalseTrials
from mentalbm.human.roster import FLAGS, LONGEST_GROUP, MOST_GROUPS, Roster
from mentalbm.human.table import HumanTable, estimated_roster
from mentalbm.model.operations import OPERATIONS
from mentalbm.storage.networks import read_name
from mentalbm.storage.record import Record

_LARGEST = 10**9  # of any figure about people
_TEXTS = ("name", "title", "task", "credit", "format")
_FIGURES = {"trials": _LARGEST, "accuracy": 1, "median_ms": _LARGEST}


def table_entry(table: HumanTable) -> dict[str, Any]:
    """Its fields as they are. The false trials are everyone's, also of those who do not count."""
    false = (table.roster or table).false_trials
    return vars(table) | {
        "roster": _roster_entry(table.roster) if table.roster else None,
        "false_trials": vars(false) if false else None,
    }


def _roster_entry(roster: Roster) -> dict[str, Any]:
    plain = "operands", "times", "tallies", "counted", "groups", *_FIGURES
    return {name: getattr(roster, name) for name in plain} | {
        "flags": dict(zip(FLAGS, roster.flags.T, strict=True)),
        "names": roster.names if roster.save_names else None,
        "columns": [{"name": n, "values": v} for n, v in roster.columns_to_save().items()],
    }


def read_table(record: Record) -> HumanTable:
    texts: dict[str, Any] = {name: record.value(name, str) for name in _TEXTS}
    operands = record.array("operands", np.int64, [None, 2], (-_LARGEST, _LARGEST))
    count, by_person = len(operands), None
    if record.has("by_person"):
        by_person = record.array("by_person", np.float64, [None, count], (0, _LARGEST), gaps=True)
        record.require(not np.isnan(by_person).all(), "by_person", "must hold a time")
    table = HumanTable(
        operation=read_name(record, "operation", OPERATIONS),
        tasks=record.value("tasks", tuple[str, ...]),
        pooled=record.value("pooled", bool),
        added_later=record.value("added_later", bool),
        people=record.whole_or_none("people", 0, _LARGEST),
        operands=operands,
        rt_ms=record.array("rt_ms", np.float64, [count], (0, _LARGEST)),
        error_rate=record.array("error_rate", np.float64, [count], (0, 1), gaps=True),
        n=record.array("n", np.int64, [count], (0, _LARGEST)),
        by_person=by_person,
        **texts,
    )
    if record.has("roster"):
        roster = _read_roster(record.record("roster"))
        roster = replace(roster, false_trials=_read_false(record, len(roster)))
        return replace(table, roster=roster, false_trials=roster.false_trials.of(roster.counted))
    if by_person is None:
        return replace(table, false_trials=_read_false(record, _LARGEST))
    return replace(table, roster=estimated_roster(table, by_person))


def _read_false(table: Record, people: int) -> FalseTrials:
    """No table before format 4 has any."""
    if not table.has("false_trials"):
        return NO_FALSE_TRIALS
    record = table.record("false_trials")
    person = record.array("person", np.int64, [None], (0, people - 1))
    return FalseTrials(
        person,
        record.array("equations", np.int64, [len(person), 3], (-_LARGEST, _LARGEST)),
        record.array("rt_ms", np.float64, [len(person)], (0, _LARGEST), gaps=True),
        record.array("accepted", np.float64, [len(person)], (0, 1), gaps=True),
    )


def _read_roster(record: Record) -> Roster:
    operands = record.array("operands", np.int64, [None, 2], (-_LARGEST, _LARGEST))
    times = record.array("times", np.float64, [None, len(operands)], (0, _LARGEST), gaps=True)
    count, flags = len(times), record.record("flags")
    figures: dict[str, Any] = {
        name: record.array(name, np.float64, [count], (0, highest), gaps=True)
        for name, highest in _FIGURES.items()
    }
    roster = Roster(
        operands,
        times,
        record.array("tallies", np.float64, [count, 3, len(operands)], (0, _LARGEST**1.5)),
        flags=frozen(np.transpose([flags.array(flag, bool, [count], (0, 1)) for flag in FLAGS])),
        counted=record.array("counted", bool, [count], (0, 1)),
        names=_read_texts(record, "names", count) if record.has("names") else ("",) * count,
        groups=_read_texts(record, "groups", count),
        columns={
            column.value("name", str): _read_texts(column, "values", count)
            for column in record.records("columns")
        },
        save_names=record.has("names"),
        **figures,
    )
    record.require(roster.in_table.any(), "counted", "must include someone with a time")
    groups = set(roster.groups) - {""}
    fit = len(groups) <= MOST_GROUPS and all(len(group) <= LONGEST_GROUP for group in groups)
    record.require(fit, "groups", f"must be at most {MOST_GROUPS} short names")
    return roster


def _read_texts(record: Record, key: str, people: int) -> tuple[str, ...]:
    texts = record.value(key, tuple[str, ...])
    record.require(len(texts) == people, key, "must have an entry for each person")
    return texts
