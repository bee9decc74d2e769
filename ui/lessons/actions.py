"""All that a lesson can do. A lesson is data: it names these actions, and can run nothing else."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from mentalbm.analysis.history import EXTRA_EPOCHS
from mentalbm.analysis.statistics import PREDICTORS
from mentalbm.analysis.study import MAX_NETWORKS
from mentalbm.errors import InputError
from mentalbm.lab.registry import get_experiment
from mentalbm.lessons.script import Call
from mentalbm.model.codes import CODES
from mentalbm.model.damage import KINDS
from mentalbm.model.settings import (
    MAX_EPOCHS,
    PRESETS,
    check_seed,
    parse_assignments,
    resolve,
    whole_number,
)
from mentalbm.model.task import full_table

from ..figures.compare import PEOPLE, VIEWS, Options
from ..figures.numbers import LARGEST_NUMBER
from ..figures.people import Options as PeopleOptions
from ..workspace import Workspace
from ..workspace.lab import VIEWS as LAB_VIEWS

from ..workspace.state import PAGES, known


@dataclass(frozen=True)
class Action:
    read: Callable[[str], Any]  # checks the rest of the line when the lesson is opened
    do: Callable[[Workspace, Any], object]
    waits: bool = False  # for the training that an earlier action began


def _nothing(text: str) -> None:
    if text:
        raise InputError(f"This action takes nothing after it, not {text!r}.")


def _one_of(kind: str, names: Collection[str]) -> Callable[[str], str]:
    return lambda text: known(kind, text, names)


def _optional(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: read(text) if text else None


def _several(read: Callable[[str], str]) -> Callable[[str], list[str]]:
    return lambda text: [read(word) for word in text.replace(",", " ").split()]


def _whole(name: str, lowest: int, highest: int) -> Callable[[str], int]:
    return lambda text: whole_number(name, text, lowest, highest)


def _assignments(text: str) -> dict[str, str]:
    return parse_assignments("=".join(part.strip() for part in text.split("=")).split())


def _settings(text: str) -> dict[str, str]:
    changes = _assignments(text)
    resolve("standard", changes)
    return changes


def _problem(text: str) -> str:
    full_table("addition" if "+" in text else "multiplication").parse(text)
    return text


def _rival(text: str) -> str | None:
    return None if text == "off" else _CODE(text) if text.isalpha() else _problem(text)


def _damage(text: str) -> dict[str, str]:
    amounts = _assignments(text)
    for kind, amount in amounts.items():
        KINDS[known("kind of damage", kind, KINDS)].check(amount)
    return amounts


def _experiment(text: str) -> tuple[str, dict[str, str]]:
    name, _, rest = text.partition(" ")
    options = _assignments(rest)
    get_experiment(name).setup(resolve(), 0, options)
    return name, options


def _choose_experiment(app: Workspace, chosen: tuple[str, dict[str, str]]) -> None:
    app.lab.select(chosen[0])
    app.lab.reset_options()
    app.lab.set_options(chosen[1])


def _reset(app: Workspace, _: None) -> None:
    app.state.choose_preset("standard")
    app.state.reset_settings()
    app.state.choose_code(next(iter(CODES)))
    app.state.set_seed(0)
    app.training.set_speed(1)
    app.training.show_view("progress")
    app.settling.start_over()
    app.studies.choose_codes(CODES)
    app.studies.show(**vars(Options()))
    app.tables.choose(app.tables.offered("addition")[0].name)
    app.people.show(**vars(PeopleOptions()))


def _train(app: Workspace, _: None) -> None:
    app.training.restart()
    app.training.start()


def _show_only(app: Workspace, shown: list[str]) -> None:
    app.studies.show(hidden=frozenset({*CODES, PEOPLE} - set(shown) if shown else ()))


_CODE = _one_of("code", CODES)
_PHASES = ["wake", "reconstruct", "sleep", "difference"]  # in the order of the epoch
_SPEEDS = {"0.25": 0.25, "0.5": 0.5, "1": 1, "2": 2, "4": 4, "fastest": math.inf}
_PRESET = _one_of("preset", PRESETS)
_EPOCH = _whole("The epoch", 0, MAX_EPOCHS)

ACTIONS = {
    "reset": Action(_nothing, _reset),
    "page": Action(_one_of("page", PAGES), lambda app, page: app.state.show_page(page)),
    "code": Action(_CODE, lambda app, code: app.state.choose_code(code)),
    "number": Action(
        _whole("The number", 1, LARGEST_NUMBER), lambda app, n: app.state.show_number(n)
    ),
    "seed": Action(check_seed, lambda app, seed: app.state.set_seed(seed)),
    "preset": Action(_PRESET, lambda app, name: app.state.choose_preset(name)),
    "set": Action(_settings, lambda app, changes: app.state.change_settings(changes)),
    # Train
    "speed": Action(
        _one_of("speed", _SPEEDS), lambda app, name: app.training.set_speed(_SPEEDS[name])
    ),
    "restart": Action(_nothing, lambda app, _: app.training.restart()),
    "train": Action(_nothing, _train),
    "trained": Action(_several(_CODE), lambda app, also: app.training.finish_afresh(*also)),
    "keep-training": Action(
        _optional(_EPOCH), lambda app, n: app.training.keep_training(n or EXTRA_EPOCHS), waits=True
    ),
    "rewind": Action(_EPOCH, lambda app, epoch: app.training.rewind(epoch), waits=True),
    "phase": Action(
        _one_of("phase", _PHASES),
        lambda app, name: app.training.show_view("epoch", _PHASES.index(name)),
    ),
    # Settle
    "ask": Action(_problem, lambda app, problem: app.settling.ask(problem), waits=True),
    "race": Action(_rival, lambda app, rival: app.settling.race(rival), waits=True),
    "damage": Action(_damage, lambda app, amounts: app.settling.damage(**amounts), waits=True),
    "heal": Action(_nothing, lambda app, _: app.settling.heal()),
    # People
    "people": Action(
        _one_of("view", ("data", "test")), lambda app, view: app.people.show_view(view)
    ),
    # Lab
    "lab": Action(_experiment, _choose_experiment),
    "run": Action(_nothing, lambda app, _: app.lab.ensure()),
    "result": Action(_one_of("view of a result", LAB_VIEWS), lambda app, view: app.lab.show(view)),
    # Compare
    "codes": Action(_several(_CODE), lambda app, codes: app.studies.choose_codes(codes)),
    "networks": Action(
        _whole("The count", 1, MAX_NETWORKS), lambda app, n: app.studies.set_networks(n)
    ),
    "study": Action(_optional(_PRESET), lambda app, name: app.studies.ensure(name)),
    "view": Action(_one_of("view", VIEWS), lambda app, view: app.studies.show(view=view)),
    "show": Action(_several(_one_of("code", [*CODES, PEOPLE])), _show_only),
    "size": Action(
        _one_of("measure", PREDICTORS), lambda app, name: app.studies.show(predictor=name)
    ),
    "ties": Action(
        _one_of("choice", ("in", "out")),
        lambda app, how: app.studies.show(leave_out_ties=how == "out"),
    ),
}


def read_call(line: str) -> Call:
    name, *rest = line.lower().split()
    return Call(name, ACTIONS[known("action", name, ACTIONS)].read(" ".join(rest)))
