"""Networks with one kind, code and settings, stored together: arrays have a row for each."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import unknown_name
from mentalbm.model.codes import Code, get_code
from mentalbm.model.drawn import MAX_DRAWN, NUMBERS, drawn_code
from mentalbm.model.dual.settling import Design
from mentalbm.model.families import SAVED_KINDS, blank_network
from mentalbm.model.layout import Field, Layout
from mentalbm.model.protocol import NO_ANSWER, Network, Recall
from mentalbm.model.settings import LAST_EPOCH, MAX_SEED, SETTINGS, Settings, resolve
from mentalbm.model.task import FIRST, RESULT
from mentalbm.storage.record import Record

MAX_ROWS = 1000  # networks stored together: the checkpoints of one, or one code of a study
MAX_VISIBLE_UNITS = 1000
_LARGEST = 1e12  # far past divergence, yet sums of such values cannot overflow
_WORD = 2**64


def settings_entry(settings: Settings) -> dict[str, Any]:
    return {"preset": settings.preset, "values": settings.values()}


def read_settings(parent: Record) -> Settings:
    record = parent.record("settings")
    return resolve(record.value("preset", str), record.value("values", dict))


def read_name(record: Record, key: str, known: Collection[str]) -> str:
    if (name := record.value(key, str)) not in known:
        raise unknown_name(key, name[:40], known)
    return name


def code_entry(code: Code) -> str | dict[str, Any]:
    """A built-in code's name, or all of a drawn one."""
    drawn = {"name": code.name, "matrix": np.array(code.matrix, np.float32), "place": code.place}
    return drawn if code.matrix else code.name


def read_code(record: Record, entry: object) -> Code:
    if not isinstance(entry, dict):
        return get_code(str(entry)[:40])
    drawn = Record(record.archive, entry, f"{record.place}code.")
    matrix = drawn.array("matrix", np.float32, [NUMBERS, None], (0, 1))
    return drawn_code(drawn.value("name", str), matrix, drawn.whole("place", 0, MAX_DRAWN - 1))


def networks_entry(networks: Sequence[Network]) -> dict[str, Any]:
    last, states = networks[-1], [network.state() for network in networks]
    design = getattr(last, "design", None)
    # Only the later checkpoints of a tutored network have the tutor's averages.
    blank = {name: np.zeros_like(array) for name, array in states[-1].items()}
    return {
        "kind": last.kind,
        "from_old_file": last.from_old_file,
        "code": code_entry(last.number_code),
        "settings": settings_entry(last.settings),
        "operation": last.task.operation,
        "facts": last.task.facts,
        "frequencies": np.array([network.task.frequencies for network in networks], np.float64),
        "fields": [
            {"name": field.name, "slot": field.slot, "patterns": field.patterns[None]}
            for field in last.layout.fields
        ],
        "design": asdict(design) if design else None,
        "seeds": np.array([network.seed for network in networks], np.int64),
        "epochs": np.array([network.epoch for network in networks], np.int64),
        "tutored_epochs": np.array([network.tutored_epochs for network in networks], np.int64),
        "generators": np.array([_words(n.generator_state) for n in networks], np.uint64),
        "state": {n: np.array([s.get(n, blank[n]) for s in states], np.float32) for n in blank},
    }


def read_networks(record: Record) -> list[Network]:
    blank = _read_blank(record)
    seeds = record.array("seeds", np.int64, [None], (0, MAX_SEED))
    count, task = len(seeds), blank.task
    record.require(count <= MAX_ROWS, "seeds", f"must be at most {MAX_ROWS:,}")
    epochs = record.array("epochs", np.int64, [count], (0, LAST_EPOCH))
    tutored = np.zeros_like(epochs)  # before format 3 there was no tutor
    if record.has("tutored_epochs"):
        tutored = record.array("tutored_epochs", np.int64, [count], (0, LAST_EPOCH))
    in_step = (tutored == 0) | (tutored == epochs - blank.settings.max_epochs)
    record.require(in_step.all(), "tutored_epochs", "must be the epochs after reading")
    frequencies = record.array("frequencies", np.float64, [count, len(task.facts)], (0, _LARGEST))
    record.require(frequencies.any(axis=1).all(), "frequencies", "must leave a fact to train")
    words = record.array("generators", np.uint64, [count, 6], (0, float(_WORD)))
    sound = (words[:, 3] % 2 == 1) & (words[:, 4] <= 1) & (words[:, 5] < 2**32)
    record.require(sound.all(), "generators", "must be states of PCG64")
    state = _read_state(record, blank, count)
    return [
        replace(
            blank,
            seed=int(seeds[row]),
            epoch=int(epochs[row]),
            task=replace(task, frequencies=frequencies[row]),
            generator_state=_generator_state(*words[row].tolist()),
            tutored_epochs=int(tutored[row]),
            from_old_file=bool(record.data.get("from_old_file")),
        ).with_state({name: array[row] for name, array in state.items()})
        for row in range(count)
    ]


def _read_blank(record: Record) -> Network:
    """An untrained network with all that the stored ones share."""
    kind = read_name(record, "kind", SAVED_KINDS)
    code, settings = read_code(record, record.data.get("code")), read_settings(record)
    fields = []
    for entry in record.records("fields"):
        (patterns,) = entry.array("patterns", np.float32, [1, None, None], (0, 1))
        shown = code.matrix or patterns.any(axis=1).all()  # a drawn number may have no unit on
        entry.require(shown, "patterns", "must show every number")
        fields.append(Field(entry.value("name", str), entry.whole("slot", FIRST, RESULT), patterns))
    units = sum(field.size for field in fields)
    record.require(units <= MAX_VISIBLE_UNITS, "fields", f"exceed {MAX_VISIBLE_UNITS:,} units")
    design = record.value("design", Design) if record.has("design") else None
    if design:
        amounts = design.learning_boost, abs(design.resting_bias), design.rivalry, design.ten_first
        record.require(all(0 <= n <= 100 for n in amounts), "design", "must lie from 0 to 100")
    blank = blank_network(kind, code.name, settings, Layout(tuple(fields), code), design)
    if blank is None:
        raise record.fault("fields", f"do not fit a {kind} network of this code and preset")
    operation, facts = settings.operation, blank.task.facts
    record.require(record.value("operation", str) == operation, "operation", f"must be {operation}")
    stored = record.array("facts", np.int64, facts.shape, (1, np.inf))
    record.require((stored == facts).all(), "facts", f"are not those of {operation}")
    return blank


def _read_state(record: Record, blank: Network, count: int) -> dict[str, Array]:
    listed = record.record("state")
    like = blank if listed.has("velocity_W") else blank.without_training_state()
    shapes = {name: (count, *array.shape) for name, array in like.state().items()}
    if listed.has("tutor_averages"):
        shapes["tutor_averages"] = (count, 2, *blank.parameters.packed.shape[1:])
    record.require(listed.data.keys() == shapes.keys(), "state", "does not fit the settings")
    state = {n: listed.array(n, np.float32, shapes[n], (-_LARGEST, _LARGEST)) for n in shapes}
    sound = "tutor_averages" not in state or state["tutor_averages"][:, 1].min() >= 0
    listed.require(sound, "tutor_averages", "has a negative mean square")
    return state


def _words(generator_state: Mapping[str, Any]) -> list[int]:
    """NumPy's PCG64 state, with its two 128-bit numbers in halves."""
    core, spare = generator_state["state"], (generator_state[k] for k in ("has_uint32", "uinteger"))
    return [*divmod(core["state"], _WORD), *divmod(core["inc"], _WORD), *spare]


def _generator_state(*words: int) -> dict[str, Any]:
    core = {"state": words[0] * _WORD + words[1], "inc": words[2] * _WORD + words[3]}
    return {"bit_generator": "PCG64", "state": core, "has_uint32": words[4], "uinteger": words[5]}


def recalls_entry(recalls: Sequence[Recall]) -> dict[str, Array]:
    return {
        "answers": np.array([recall.answers for recall in recalls], np.int64),
        "steps": np.array([recall.steps for recall in recalls], np.int64),
    }


def read_recalls(record: Record, networks: Sequence[Network]) -> list[Recall]:
    results = networks[0].task.facts[:, RESULT]
    shape = [len(networks), len(results)]
    answers = record.array("answers", np.int64, shape, (0, results.max()))
    steps = record.array("steps", np.int64, shape, (0, SETTINGS["max_steps"].limits[1]))
    agree = ((answers == NO_ANSWER) == (steps == NO_ANSWER)).all()
    record.require(agree, "steps", "must be 0 exactly where there is no answer")
    return list(map(Recall, answers, steps, frozen(answers == results)))
