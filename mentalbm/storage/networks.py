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
from mentalbm.model.families import FAMILIES
from mentalbm.model.layout import Field, Layout
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.protocol import NO_ANSWER, Network, Recall, Stored
from mentalbm.model.settings import LAST_EPOCH, MAX_SEED, SETTINGS, Settings, resolve
from mentalbm.model.task import FIRST, RESULT, SECOND, Task
from mentalbm.storage.archive import damaged
from mentalbm.storage.record import Record, known_names

MAX_ROWS = 1000  # networks stored together: the checkpoints of one, or one code of a study
MAX_VISIBLE_UNITS = 1000
_LARGEST_VALUE = 1e12  # far past divergence, yet sums of such values cannot overflow
_LARGEST_NUMBER = 10_000  # in a fact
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
    last, states = networks[-1], [each.state() for each in networks]
    design, stored_fields = getattr(last, "design", None), []
    for index, field in enumerate(last.layout.fields):
        patterns = np.array([each.layout.fields[index].patterns for each in networks], np.float32)
        shared = (patterns == patterns[0]).all()
        rows = patterns[:1] if shared else patterns
        stored_fields.append({"name": field.name, "slot": field.slot, "patterns": rows})
    # Only the later checkpoints of a tutored network have the tutor's averages.
    blank = {name: np.zeros_like(array) for name, array in states[-1].items()}
    return {
        "kind": last.kind,
        "code": code_entry(last.layout.code or get_code(last.code)),
        "settings": settings_entry(last.settings),
        "operation": last.task.operation,
        "facts": last.task.facts.astype(np.int64),
        "frequencies": np.array([each.task.frequencies for each in networks], np.float64),
        "fields": stored_fields,
        "design": asdict(design) if design else None,
        "seeds": np.array([each.seed for each in networks], np.int64),
        "epochs": np.array([each.epoch for each in networks], np.int64),
        "tutored_epochs": np.array([each.tutored_epochs for each in networks], np.int64),
        "generators": np.array([_words(each.generator_state) for each in networks], np.uint64),
        "state": {n: np.array([s.get(n, blank[n]) for s in states], np.float32) for n in blank},
    }


def read_networks(record: Record) -> list[Network]:
    restore = FAMILIES[read_name(record, "kind", FAMILIES)].restore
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
    layouts = _read_layouts(record, count, tasks[0], code)
    generators = _read_generators(record, count)
    listed = record.record("state")
    limits = (-_LARGEST_VALUE, _LARGEST_VALUE)
    state = {name: listed.array(name, np.float32, None, limits) for name in listed.data}
    complete = all(array.shape[:1] == (count,) for array in state.values())
    record.require(complete, "state", "must have a row for each network")
    states = ({name: array[i] for name, array in state.items()} for i in range(count))
    rows = zip(seeds, epochs, tasks, layouts, states, generators, tutored, strict=True)
    design = _read_design(record.record("design")) if record.has("design") else None
    try:
        return [
            restore(replace(Stored(code.name, seed, epoch, settings, *more), design=design))
            for seed, epoch, *more in rows
        ]
    except InputError as misfit:
        raise damaged(str(misfit)) from misfit


def _read_design(record: Record) -> Design:
    def number(key: str, lowest: float = 0) -> float:
        value = record.data.get(key)
        within = isinstance(value, int | float) and lowest <= value <= 100
        record.require(within, key, f"must be a number from {lowest} to 100")
        return record.data[key]

    return Design(
        learning_boost=number("learning_boost"),
        resting_bias=number("resting_bias", -100),
        rivalry=number("rivalry"),
        by_ratio=record.value("by_ratio", bool),
        slows_retrieval=record.value("slows_retrieval", bool),
        ten_first=number("ten_first"),
    )


def _read_tasks(record: Record, count: int, settings: Settings) -> list[Task]:
    operation = read_name(record, "operation", OPERATIONS)
    record.require(operation == settings.operation, "operation", "must be that of the settings")
    facts = record.array("facts", np.int64, [None, 3], (1, _LARGEST_NUMBER))
    rows = record.array("frequencies", np.float64, [count, len(facts)], (0, _LARGEST_VALUE))
    record.require(rows.any(axis=1).all(), "frequencies", "must leave a fact to train")
    return [Task(operation, facts, row) for row in rows]


def _read_layouts(record: Record, count: int, task: Task, code: Code) -> list[Layout]:
    fields = []
    for each in record.records("fields"):
        name, slot = each.value("name", str), each.whole("slot", FIRST, RESULT)
        rows = each.array("patterns", np.float32, [None, None, None], (-1, 1))
        fits = len(rows) in (1, count) and rows.shape[1] >= task.span(slot)[1]
        shown = code.matrix or rows.any(axis=2).all()  # a user may draw a number with no unit on
        each.require(fits and shown, "patterns", "must show every number")
        fields.append([Field(name, slot, patterns) for patterns in rows])
    slots, units = {each[0].slot for each in fields}, sum(each[0].size for each in fields)
    record.require(slots == {FIRST, SECOND, RESULT}, "fields", "must show a whole fact")
    record.require(units <= MAX_VISIBLE_UNITS, "fields", f"exceed {MAX_VISIBLE_UNITS:,} units")
    distinct = max(map(len, fields))
    layouts = [Layout(tuple(each[i % len(each)] for each in fields), code) for i in range(distinct)]
    return layouts * (count // distinct)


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
        "answers": np.array([each.answers for each in recalls], np.int64),
        "steps": np.array([each.steps for each in recalls], np.int64),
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
