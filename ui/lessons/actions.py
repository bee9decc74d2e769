"""All that a lesson can do. A lesson is data: it names these actions, and can run nothing else."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from mentalbm.analysis.history import EXTRA_EPOCHS
from mentalbm.analysis.statistics import PREDICTORS
from mentalbm.analysis.study import MAX_NETWORKS
from mentalbm.errors import InputError, unknown_name
from mentalbm.lab.registry import get_experiment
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
from ..workspace.notebook import Call
from ..workspace.state import PAGES


@dataclass(frozen=True)
class Action:
    read: Callable[[str], Any]  # checks the rest of the line when the lesson is opened
    do: Callable[[Workspace, Any], object]
    waits: bool = False  # for the training that an earlier action began


def _nothing(text: str) -> None:
    if text:
        raise InputError(f"This action takes nothing after it, not {text!r}.")


def _one_of(kind: str, names: Collection[str]) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text not in names:
            raise unknown_name(kind, text, names)
        return text

    return read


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
        KINDS[_one_of("kind of damage", KINDS)(kind)].check(amount)
    return amounts


def _experiment(text: str) -> tuple[str, dict[str, str]]:
    name, _, rest = text.partition(" ")
    options = _assignments(rest)
    get_experiment(name).setup(resolve(), 0, options)
    return name, options


def _choose_experiment(workspace: Workspace, chosen: tuple[str, dict[str, str]]) -> None:
    workspace.lab.select(chosen[0])
    workspace.lab.reset_options()
    workspace.lab.set_options(chosen[1])


def _reset(workspace: Workspace, _: None) -> None:
    workspace.state.choose_preset("standard")
    workspace.state.reset_settings()
    workspace.state.choose_code(next(iter(CODES)))
    workspace.state.set_seed(0)
    workspace.training.set_speed(1)
    workspace.training.show_view("progress")
    workspace.settling.start_over()
    workspace.studies.choose_codes(CODES)
    workspace.studies.show(**vars(Options()))
    workspace.tables.choose(workspace.tables.offered("addition")[0].name)
    workspace.people.show(**vars(PeopleOptions()))


def _train(workspace: Workspace, _: None) -> None:
    workspace.training.restart()
    workspace.training.start()


def _show_only(workspace: Workspace, shown: list[str]) -> None:
    workspace.studies.show(hidden=frozenset({*CODES, PEOPLE} - set(shown) if shown else ()))


_CODE = _one_of("code", CODES)
_PHASES = ["wake", "reconstruct", "sleep", "difference"]  # in the order of the epoch
_SPEEDS = {"0.25": 0.25, "0.5": 0.5, "1": 1, "2": 2, "4": 4, "fastest": math.inf}
_PRESET = _one_of("preset", PRESETS)
_EPOCH = _whole("The epoch", 0, MAX_EPOCHS)

ACTIONS = {
    "reset": Action(_nothing, _reset),
    "page": Action(_one_of("page", PAGES), lambda workspace, page: workspace.state.show_page(page)),
    "code": Action(_CODE, lambda workspace, code: workspace.state.choose_code(code)),
    "number": Action(
        _whole("The number", 1, LARGEST_NUMBER), lambda workspace, n: workspace.state.show_number(n)
    ),
    "seed": Action(check_seed, lambda workspace, seed: workspace.state.set_seed(seed)),
    "preset": Action(_PRESET, lambda workspace, name: workspace.state.choose_preset(name)),
    "set": Action(_settings, lambda workspace, changes: workspace.state.change_settings(changes)),
    # Train
    "speed": Action(
        _one_of("speed", _SPEEDS),
        lambda workspace, name: workspace.training.set_speed(_SPEEDS[name]),
    ),
    "restart": Action(_nothing, lambda workspace, _: workspace.training.restart()),
    "train": Action(_nothing, _train),
    "trained": Action(
        _several(_CODE), lambda workspace, also: workspace.training.finish_afresh(*also)
    ),
    "keep-training": Action(
        _optional(_EPOCH),
        lambda workspace, n: workspace.training.keep_training(n or EXTRA_EPOCHS),
        waits=True,
    ),
    "rewind": Action(_EPOCH, lambda workspace, epoch: workspace.training.rewind(epoch), waits=True),
    "phase": Action(
        _one_of("phase", _PHASES),
        lambda workspace, name: workspace.training.show_view("epoch", _PHASES.index(name)),
    ),
    # Settle
    "ask": Action(_problem, lambda workspace, problem: workspace.settling.ask(problem), waits=True),
    "race": Action(_rival, lambda workspace, rival: workspace.settling.race(rival), waits=True),
    "damage": Action(
        _damage, lambda workspace, amounts: workspace.settling.damage(**amounts), waits=True
    ),
    "heal": Action(_nothing, lambda workspace, _: workspace.settling.heal()),
    # People
    "people": Action(
        _one_of("view", ("data", "test")), lambda workspace, view: workspace.people.show_view(view)
    ),
    # Lab
    "lab": Action(_experiment, _choose_experiment),
    "run": Action(_nothing, lambda workspace, _: workspace.lab.ensure()),
    "result": Action(
        _one_of("view of a result", LAB_VIEWS), lambda workspace, view: workspace.lab.show(view)
    ),
    # Compare
    "codes": Action(
        _several(_CODE), lambda workspace, codes: workspace.studies.choose_codes(codes)
    ),
    "networks": Action(
        _whole("The count", 1, MAX_NETWORKS), lambda workspace, n: workspace.studies.set_networks(n)
    ),
    "study": Action(_optional(_PRESET), lambda workspace, name: workspace.studies.ensure(name)),
    "view": Action(
        _one_of("view", VIEWS), lambda workspace, view: workspace.studies.show(view=view)
    ),
    "show": Action(_several(_one_of("code", [*CODES, PEOPLE])), _show_only),
    "size": Action(
        _one_of("measure", PREDICTORS),
        lambda workspace, name: workspace.studies.show(predictor=name),
    ),
    "ties": Action(
        _one_of("choice", ("in", "out")),
        lambda workspace, how: workspace.studies.show(leave_out_ties=how == "out"),
    ),
}


def read_call(line: str) -> Call:
    name, *rest = line.lower().split()
    return Call(name, ACTIONS[_one_of("action", ACTIONS)(name)].read(" ".join(rest)))
