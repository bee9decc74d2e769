"""All that a lesson can do. A lesson is data: it names these actions, and can run nothing else."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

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
from ..figures.epoch import PHASES
from ..figures.numbers import LARGEST_NUMBER
from ..figures.people import Options as PeopleOptions
from ..pages import PAGES
from .lab import VIEWS as LAB_VIEWS
from .training import SPEEDS

if TYPE_CHECKING:
    from .core import Workspace


@dataclass(frozen=True)
class Action:
    read: Callable[[str], Any]  # checks the rest of the line when the lesson is opened
    do: Callable[["Workspace", Any], object]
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


def _choose_experiment(w: "Workspace", chosen: tuple[str, dict[str, str]]) -> None:
    w.lab.select(chosen[0])
    w.lab.reset_options()
    w.lab.set_options(chosen[1])


def _reset(w: "Workspace", _: None) -> None:
    w.choose_preset("standard")
    w.reset_settings()
    w.choose_code(next(iter(CODES)))
    w.set_seed(0)
    w.training.set_speed("1×")
    w.training.show_view("progress")
    w.settling.start_over()
    w.studies.choose_codes(CODES)
    w.studies.show(**vars(Options()))
    w.people.choose(w.people.tables("addition")[0].name)
    w.people.show(**vars(PeopleOptions()))


def _train(w: "Workspace", _: None) -> None:
    w.training.restart()
    w.training.start()


def _show_only(w: "Workspace", shown: list[str]) -> None:
    w.studies.show(hidden=frozenset({*CODES, PEOPLE} - set(shown) if shown else ()))


_CODE = _one_of("code", CODES)
_PHASES = [phase.lower() for phase in PHASES]
_SPEEDS = dict(zip(("0.25", "0.5", "1", "2", "4", "fastest"), SPEEDS, strict=True))
_PRESET = _one_of("preset", PRESETS)
_EPOCH = _whole("The epoch", 0, MAX_EPOCHS)

ACTIONS = {
    "reset": Action(_nothing, _reset),
    "page": Action(_one_of("page", PAGES), lambda w, page: w.show_page(page)),
    "code": Action(_CODE, lambda w, code: w.choose_code(code)),
    "number": Action(_whole("The number", 1, LARGEST_NUMBER), lambda w, n: w.show_number(n)),
    "seed": Action(check_seed, lambda w, seed: w.set_seed(seed)),
    "preset": Action(_PRESET, lambda w, name: w.choose_preset(name)),
    "set": Action(_settings, lambda w, changes: w.change_settings(changes)),
    # Train
    "speed": Action(_one_of("speed", _SPEEDS), lambda w, name: w.training.set_speed(_SPEEDS[name])),
    "restart": Action(_nothing, lambda w, _: w.training.restart()),
    "train": Action(_nothing, _train),
    "trained": Action(_several(_CODE), lambda w, also: w.training.finish_afresh(*also)),
    "keep-training": Action(
        _optional(_EPOCH), lambda w, n: w.training.keep_training(n or EXTRA_EPOCHS), waits=True
    ),
    "rewind": Action(_EPOCH, lambda w, epoch: w.training.rewind(epoch), waits=True),
    "phase": Action(
        _one_of("phase", _PHASES),
        lambda w, name: w.training.show_view("epoch", _PHASES.index(name)),
    ),
    # Settle
    "ask": Action(_problem, lambda w, problem: w.settling.ask(problem), waits=True),
    "race": Action(_rival, lambda w, rival: w.settling.race(rival), waits=True),
    "damage": Action(_damage, lambda w, amounts: w.settling.damage(**amounts), waits=True),
    "heal": Action(_nothing, lambda w, _: w.settling.heal()),
    # People
    "people": Action(_one_of("view", ("data", "test")), lambda w, view: w.people.show_view(view)),
    # Lab
    "lab": Action(_experiment, _choose_experiment),
    "run": Action(_nothing, lambda w, _: w.lab.ensure()),
    "result": Action(_one_of("view of a result", LAB_VIEWS), lambda w, view: w.lab.show(view)),
    # Compare
    "codes": Action(_several(_CODE), lambda w, codes: w.studies.choose_codes(codes)),
    "networks": Action(
        _whole("The count", 1, MAX_NETWORKS), lambda w, n: w.studies.set_networks(n)
    ),
    "study": Action(_optional(_PRESET), lambda w, name: w.studies.ensure(name)),
    "view": Action(_one_of("view", VIEWS), lambda w, view: w.studies.show(view=view)),
    "show": Action(_several(_one_of("code", [*CODES, PEOPLE])), _show_only),
    "size": Action(_one_of("measure", PREDICTORS), lambda w, name: w.studies.show(predictor=name)),
    "ties": Action(
        _one_of("choice", ("in", "out")), lambda w, how: w.studies.show(leave_out_ties=how == "out")
    ),
}


@dataclass(frozen=True)
class Call:
    name: str
    argument: Any

    @staticmethod
    def read(line: str) -> "Call":
        name, *rest = line.lower().split()
        if name not in ACTIONS:
            raise unknown_name("action", name, ACTIONS)
        return Call(name, ACTIONS[name].read(" ".join(rest)))

    @property
    def action(self) -> Action:
        return ACTIONS[self.name]
