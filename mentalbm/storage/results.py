"""Live networks and studies: each as an entry of the index, and back."""

from dataclasses import replace
from types import MappingProxyType
from typing import Any, cast

import numpy as np

from mentalbm.analysis.history import EpochMeasure, History
from mentalbm.analysis.study import MAX_NETWORKS, CodeGroup, Outcome, Plan, Study, make_plan
from mentalbm.model.protocol import Inspectable
from mentalbm.model.settings import LAST_EPOCH, MAX_SEED
from mentalbm.storage import networks as stored
from mentalbm.storage.record import Record

_MOST_POINTS = 2000  # of a curve over epochs
_ROUNDING = 1e-6
_FLAGS = ("tutoring", "tutor_succeeded", "outdated")  # of a history
_LANDMARKS = ("mastered_at", "best_epoch")  # epochs that it has passed, or None
# The measures after the epoch, with their limits. Only a correlation can be unknown.
_MEASURES = {
    "accuracy": (0, 1),
    "reconstruction_error": (0, 1 + _ROUNDING),
    "size_r": (-1 - _ROUNDING, 1 + _ROUNDING),
}


def _read_epochs(record: Record, last: int) -> list[int]:
    epochs = record.array("epochs", np.int64, [None], (0, last))
    record.require(len(epochs) <= _MOST_POINTS, "epochs", f"must be at most {_MOST_POINTS:,}")
    record.require((np.diff(epochs) > 0).all(), "epochs", "must rise")
    return epochs.tolist()


def history_entry(history: History) -> dict[str, Any]:
    measures = {n: np.array([getattr(m, n) for m in history.measures], float) for n in _MEASURES}
    epochs = np.array([measure.epoch for measure in history.measures], np.int64)
    return {
        "networks": stored.networks_entry(history.checkpoints),
        **stored.recalls_entry([history.recall]),
        "measures": {"epochs": epochs, **measures},
        **{name: getattr(history, name) for name in (*_LANDMARKS, *_FLAGS, "extended_to")},
    }


def read_history(record: Record) -> History:
    checkpoints = cast(list[Inspectable], stored.read_networks(record.record("networks")))
    network = checkpoints[-1]
    record.require(isinstance(network, Inspectable), "networks", "must be mean-field")
    in_order = (np.diff([checkpoint.epoch for checkpoint in checkpoints]) > 0).all()
    record.require(in_order, "networks.epochs", "must rise")
    tutoring = record.value("tutoring", bool)
    has_read = network.epoch - network.tutored_epochs == network.settings.max_epochs
    record.require(has_read if tutoring else not network.tutored_epochs, "tutoring", "must fit")
    measures = record.record("measures")
    epochs = _read_epochs(measures, network.epoch)
    columns = [
        measures.array(name, np.float64, [len(epochs)], limits, gaps=name == "size_r").tolist()
        for name, limits in _MEASURES.items()
    ]
    progress: dict[str, Any] = {name: record.value(name, bool) for name in _FLAGS}
    progress |= {name: record.whole_or_none(name, 1, network.epoch) for name in _LANDMARKS}
    progress["extended_to"] = record.whole_or_none("extended_to", 1, LAST_EPOCH)
    (recall,) = stored.read_recalls(record, [network])
    points = tuple(map(EpochMeasure, epochs, *columns))
    return History(network, recall, points, tuple(checkpoints), **progress)


def study_entry(study: Study) -> dict[str, Any]:
    plan = study.plan
    return {
        "codes": [stored.code_entry(code) for code in plan.codes],
        "settings": stored.settings_entry(plan.settings),
        "networks": plan.networks,
        "seed": plan.seed,
        "outdated": plan.outdated,
        "groups": [_group_entry(group) for group in study.groups.values()],
    }


def read_study(record: Record) -> Study:
    codes = [stored.read_code(record, entry) for entry in record.value("codes", list)]
    networks, seed = record.whole("networks", 1, MAX_NETWORKS), record.whole("seed", 0, MAX_SEED)
    plan = make_plan(codes, stored.read_settings(record), networks, seed)
    plan = replace(plan, outdated=record.value("outdated", bool))
    outcomes = [
        outcome for group in record.records("groups") for outcome in _read_group(group, plan)
    ]
    distinct = {(outcome.network.code, outcome.network.seed) for outcome in outcomes}
    record.require(len(distinct) == len(outcomes), "groups", "must hold each network once")
    return Study.collect(plan, outcomes)


def _group_entry(group: CodeGroup) -> dict[str, Any]:
    outcomes = group.outcomes
    epochs = sorted({epoch for outcome in outcomes for epoch in outcome.learning})
    accuracy = [[outcome.learning.get(epoch, np.nan) for epoch in epochs] for outcome in outcomes]
    return {
        "networks": stored.networks_entry(group.networks),
        **stored.recalls_entry([outcome.recall for outcome in outcomes]),
        "mastered_at": np.array([outcome.mastered_at or 0 for outcome in outcomes], np.int64),
        "learning": {"epochs": np.array(epochs, np.int64), "accuracy": np.array(accuracy, float)},
    }


def _read_group(record: Record, plan: Plan) -> list[Outcome]:
    networks = stored.read_networks(record.record("networks"))
    planned = all(
        network.layout.code in plan.codes
        and network.seed in plan.seeds
        and network.task.operation == plan.settings.operation
        for network in networks
    )
    record.require(planned, "networks", "must have the study's codes, seeds and operation")
    mastered_at = record.array("mastered_at", np.int64, [len(networks)], (0, LAST_EPOCH)).tolist()
    learning = record.record("learning")
    epochs = np.array(_read_epochs(learning, LAST_EPOCH))
    rows = learning.array("accuracy", np.float64, [len(networks), len(epochs)], (0, 1), gaps=True)
    known = ~np.isnan(rows)
    record.require(epochs[0] == 0 and known[:, 0].all(), "learning", "must start at epoch 0")
    curves = (
        MappingProxyType(dict(zip(epochs[has].tolist(), row[has].tolist(), strict=True)))
        for row, has in zip(rows, known, strict=True)
    )
    recalls = stored.read_recalls(record, networks)
    return list(map(Outcome, networks, recalls, [epoch or None for epoch in mastered_at], curves))
