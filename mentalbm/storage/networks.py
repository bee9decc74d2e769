"""Networks with one kind, code and settings, stored together: arrays have a row for each."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError, unknown_name
from mentalbm.model.codes import Code, get_code
from mentalbm.model.drawn import MAX_DRAWN, NUMBERS, drawn_code
from mentalbm.model.dual_design import Design
from mentalbm.model.families import SAVED_KINDS, blank_network
from mentalbm.model.layout import Field, Layout
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.protocol import NO_ANSWER, Network, Recall
from mentalbm.model.settings import LAST_EPOCH, MAX_SEED, SETTINGS, Settings, resolve
from mentalbm.model.task import FIRST, RESULT, Task, full_table
from mentalbm.storage import dataclass_json
from mentalbm.storage.archive import damaged
from mentalbm.storage.record import Record, known_names

MAX_ROWS = 1000  # networks stored together: the checkpoints of one, or one code of a study
MAX_VISIBLE_UNITS = 1000
_LARGEST_VALUE = 1e12  # far past divergence, yet sums of such values cannot overflow
_WORD = 2**64


def settings_entry(settings: Settings) -> dict[str, Any]:
    return {"preset": settings.preset, "values": settings.values()}


def read_settings(parent: Record) -> Settings:
    record = parent.record("settings")
    with known_names():
        return resolve(record.value("preset", str), record.value("values", dict))


def read_name(record: Record, key: str, known: Sequence[str] | Mapping[str, Any]) -> str:
    name = record.value(key, str)
    with known_names():
        if name not in known:
            raise unknown_name(key, name[:40], known)
    return name


def code_entry(code: Code) -> str | dict[str, Any]:
    """A built-in code's name, or all of a drawn one."""
    if not code.matrix:
        return code.name
    return {"name": code.name, "matrix": np.array(code.matrix, np.float32), "place": code.place}


def read_code(record: Record, key: str, entry: object) -> Code:
    """`entry` is the record's value under this key, or one item of it."""
    record.require(isinstance(entry, str | dict), key, "must be text or a drawn code")
    with known_names():
        if not isinstance(entry, dict):
            return get_code(str(entry)[:40])
        drawn = Record(record.archive, entry, f"{record.place}{key}.")
        matrix = drawn.array("matrix", np.float32, [NUMBERS, None], (0, 1))
        return drawn_code(drawn.value("name", str), matrix, drawn.whole("place", 0, MAX_DRAWN - 1))


def read_codes(record: Record) -> list[Code]:
    return [read_code(record, "codes", entry) for entry in record.value("codes", list)]


def networks_entry(networks: Sequence[Network]) -> dict[str, Any]:
    last, states = networks[-1], [network.state() for network in networks]
    design = getattr(last, "design", None)
    # Only the later checkpoints of a tutored network have the tutor's averages.
    blank = {name: np.zeros_like(array) for name, array in states[-1].items()}
    return {
        "kind": last.kind,
        "code": code_entry(last.number_code),
        "settings": settings_entry(last.settings),
        "operation": last.task.operation,
        "facts": last.task.facts.astype(np.int64),
        "frequencies": np.array([network.task.frequencies for network in networks], np.float64),
        "fields": [
            {"name": field.name, "slot": field.slot, "patterns": field.patterns[None]}
            for field in last.layout.fields
        ],
        "design": asdict(design) if design else None,
        "seeds": np.array([network.seed for network in networks], np.int64),
        "epochs": np.array([network.epoch for network in networks], np.int64),
        "tutored_epochs": np.array([network.tutored_epochs for network in networks], np.int64),
        "generators": np.array(
            [_words(network.generator_state) for network in networks], np.uint64
        ),
        "state": {n: np.array([s.get(n, blank[n]) for s in states], np.float32) for n in blank},
    }


def read_networks(record: Record) -> list[Network]:
    kind = read_name(record, "kind", SAVED_KINDS)
    code, settings = read_code(record, "code", record.data.get("code")), read_settings(record)
    seeds = record.array("seeds", np.int64, [None], (0, MAX_SEED)).tolist()
    count = len(seeds)
    record.require(count <= MAX_ROWS, "seeds", f"must be at most {MAX_ROWS:,}")
    epochs = record.array("epochs", np.int64, [count], (0, LAST_EPOCH)).tolist()
    tutored = [0] * count  # before format 3 there was no tutor
    if record.has("tutored_epochs"):
        tutored = record.array("tutored_epochs", np.int64, [count], (0, LAST_EPOCH)).tolist()
    in_step = all(t in (0, e - settings.max_epochs) for e, t in zip(epochs, tutored, strict=True))
    record.require(in_step, "tutored_epochs", "must be the epochs after reading")
    tasks = _read_tasks(record, count, settings)
    layout = _read_layout(record, code)
    generators = _read_generators(record, count)
    listed = record.record("state")
    limits = (-_LARGEST_VALUE, _LARGEST_VALUE)
    state = {name: listed.array(name, np.float32, None, limits) for name in listed.data}
    complete = all(array.shape[:1] == (count,) for array in state.values())
    record.require(complete, "state", "must have a row for each network")
    try:
        design = _read_design(record.data["design"]) if record.has("design") else None
        blank = blank_network(kind, code.name, settings, layout, design)
        return [
            replace(
                blank,
                seed=seeds[row],
                epoch=epochs[row],
                task=tasks[row],
                generator_state=generators[row],
                tutored_epochs=tutored[row],
            ).with_state({name: array[row] for name, array in state.items()})
            for row in range(count)
        ]
    except InputError as misfit:
        raise damaged(str(misfit)) from misfit


def _read_design(data: object) -> Design:
    design: Design = dataclass_json.read(Design, data, "design")
    amounts = design.learning_boost, abs(design.resting_bias), design.rivalry, design.ten_first
    if not all(0 <= amount <= 100 for amount in amounts):
        raise InputError("a constant of the design is negative or over 100")
    return design


def _read_tasks(record: Record, count: int, settings: Settings) -> list[Task]:
    operation = read_name(record, "operation", OPERATIONS)
    record.require(operation == settings.operation, "operation", "must be that of the settings")
    facts, table = record.array("facts", np.int64, None, (1, np.inf)), full_table(operation)
    record.require(np.array_equal(facts, table.facts), "facts", f"are not those of {operation}")
    rows = record.array("frequencies", np.float64, [count, len(facts)], (0, _LARGEST_VALUE))
    record.require(rows.any(axis=1).all(), "frequencies", "must leave a fact to train")
    return [replace(table, frequencies=row) for row in rows]


def _read_layout(record: Record, code: Code) -> Layout:
    fields = []
    for entry in record.records("fields"):
        (patterns,) = entry.array("patterns", np.float32, [1, None, None], (-1, 1))
        shown = code.matrix or patterns.any(axis=1).all()  # a drawn number may have no unit on
        entry.require(shown, "patterns", "must show every number")
        fields.append(Field(entry.value("name", str), entry.whole("slot", FIRST, RESULT), patterns))
    units = sum(field.size for field in fields)
    record.require(units <= MAX_VISIBLE_UNITS, "fields", f"exceed {MAX_VISIBLE_UNITS:,} units")
    return Layout(tuple(fields), code)


def _words(generator_state: Mapping[str, Any]) -> list[int]:
    """NumPy's PCG64 state, with its two 128-bit numbers in halves."""
    core, spare = generator_state["state"], (generator_state[k] for k in ("has_uint32", "uinteger"))
    return [*divmod(core["state"], _WORD), *divmod(core["inc"], _WORD), *spare]


def _read_generators(record: Record, count: int) -> list[dict[str, Any]]:
    words = record.array("generators", np.uint64, [count, 6], (0, float(_WORD)))
    sound = (words[:, 3] % 2 == 1) & (words[:, 4] <= 1) & (words[:, 5] < 2**32)
    record.require(sound.all(), "generators", "must be states of PCG64")
    return [
        {
            "bit_generator": "PCG64",
            "state": {"state": high * _WORD + low, "inc": inc_high * _WORD + inc_low},
            "has_uint32": has_spare,
            "uinteger": spare,
        }
        for high, low, inc_high, inc_low, has_spare, spare in words.tolist()
    ]


def recalls_entry(recalls: Sequence[Recall]) -> dict[str, Array]:
    return {
        "answers": np.array([recall.answers for recall in recalls], np.int64),
        "steps": np.array([recall.steps for recall in recalls], np.int64),
    }


def read_recalls(record: Record, networks: Sequence[Network]) -> list[Recall]:
    results = networks[0].task.facts[:, RESULT]
    top = max(len(field.patterns) for field in networks[0].layout.fields if field.slot == RESULT)
    shape = [len(networks), len(results)]
    answers = record.array("answers", np.int64, shape, (0, top))
    steps = record.array("steps", np.int64, shape, (0, SETTINGS["max_steps"].limits[1]))
    agree = ((answers == NO_ANSWER) == (steps == NO_ANSWER)).all()
    record.require(agree, "steps", "must be 0 exactly where there is no answer")
    return list(map(Recall, answers, steps, frozen(answers == results)))
