"""All that a lesson can do. A lesson is data: it names these actions, and can run nothing else."""

import math
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from mentalbm.analysis.history import EXTRA_EPOCHS
from mentalbm.analysis.study import MAX_NETWORKS
from mentalbm.errors import InputError
from mentalbm.human.builtin import COURSE, builtin_tables
from mentalbm.lessons.goals import YOURS
from mentalbm.lessons.script import Call
from mentalbm.model.codes import CODES, Code
from mentalbm.model.presets import PRESETS
from mentalbm.model.settings import MAX_EPOCHS, check_seed, resolve
from mentalbm.model.task import PREDICTORS

from ..figures.compare import PEOPLE, VIEWS, CompareOptions
from ..figures.numbers import LARGEST_NUMBER
from ..figures.people import NETWORKS
from ..figures.people import Options as PeopleOptions
from ..workspace import Workspace
from ..workspace.exploring import VIEWS as EXPLORE_VIEWS
from ..workspace.lab import VIEWS as LAB_VIEWS
from ..workspace.state import LIVE_PRESETS, PAGES, known
from ..workspace.training import VIEWS as TRAIN_VIEWS
from ..workspace.work import FIRST_CODE
from . import arguments
from .arguments import Drawn, nothing, one_of, optional, whole, with_names


class Action(NamedTuple):
    read: Callable[[str], Any]  # the rest of the line
    do: Callable[[Workspace, Any], object]
    waits: bool = False  # for the training that an earlier action began


def _name_of(app: Workspace, code: Drawn) -> str:
    if code.name:
        return known("code", code.name, app.state.codes)
    if not app.codes.own:
        raise InputError("This step needs a code of your own. Draw one on the Explore page.")
    chosen = [own for own in app.codes.own if own.name == app.state.code]
    yours = app.codes.editing or (chosen or app.codes.own)[-1]
    if cause := app.codes.why_untrainable(yours):
        raise InputError(f"“{yours.name}” cannot be trained yet. {cause}")
    return yours.name


def perform(app: Workspace, call: Call) -> None:
    ACTIONS[call.action].do(app, with_names(call.argument, partial(_name_of, app)))


def check_ready(app: Workspace, calls: list[Call]) -> None:
    """Refuses a run that would fail for want of a drawn code, before anything is locked."""
    for call in takewhile(lambda call: call.action != "draw", calls):
        with_names(call.argument, partial(_name_of, app))


def _draw(app: Workspace, code: Code | None) -> None:
    """Coming back to a step must not overwrite what the student has painted since."""
    if code is None:
        app.codes.open_editor()
    elif code.name in app.state.drawn_names:
        app.codes.choose(code.name)
    else:
        app.codes.add(code, code.name)


def _page_and_view(text: str) -> tuple[str, str]:
    """Explore and Train may be followed by one of their views. `numbers` is Explore's Details."""
    page, _, view = ("explore details" if text == "numbers" else text).partition(" ")
    if view and page in _PAGE_VIEWS:
        return page, known(f"view of {PAGES[page]}", view, _PAGE_VIEWS[page])
    return known("page", text, PAGES), ""


def _show_page(app: Workspace, page_and_view: tuple[str, str]) -> None:
    page, view = page_and_view
    if page == "explore":
        app.exploring.show_view(view or EXPLORE_VIEWS[0])
    elif view:
        app.training.show_view(view)
    app.state.show_page(page)


def _sketch(app: Workspace, code: str | None) -> None:
    if now := app.notebook.current:
        title = f"{now.lesson.title[:80]}, step {now.place + 1}"
        app.compare.predictions.begin(title, code or FIRST_CODE)


def _choose_experiment(app: Workspace, chosen: list[Any]) -> None:
    name, options = chosen
    app.lab.select(name)
    app.lab.reset_options()
    app.lab.set_options(options)


def _reset(app: Workspace, preset: str | None) -> None:
    app.state.choose_preset(preset or resolve().preset)
    app.state.reset_settings()
    app.codes.close_editor()
    app.state.choose_code(FIRST_CODE)
    app.state.set_seed(0)
    app.training.set_speed(1)
    app.training.show_view("progress")
    app.settling.start_over()
    app.exploring.start_over()
    app.studies.selection.choose_codes(CODES)
    app.studies.selection.set_networks(None)
    app.compare.show(**vars(CompareOptions()))
    app.tables.choose(COURSE)
    app.people.show(**vars(PeopleOptions()))


def _train(app: Workspace, _: None) -> None:
    app.training.restart()
    app.training.start()


def _show_view(app: Workspace, view: str) -> None:
    if view == PEOPLE:
        app.people.show(arrangement="fit", against=NETWORKS)
        app.people.show_view("data")
        app.state.show_page("people")
    else:
        app.compare.show(view=_IN_DETAILS.get(view, view), details=view in _IN_DETAILS)
        if app.state.page == "people":  # as after `view people`
            app.state.show_page("compare")


def _choose_table(app: Workspace, name: str) -> None:
    """`yours` is the user's last table of addition. A class that has none sees the adults'."""
    own = [table.name for table in app.tables.own if table.operation == "addition"]
    app.tables.choose([COURSE, *own][-1] if name == YOURS else name)


def _ties(app: Workspace, how: str) -> None:
    """Also on the People page, which has the fit to people."""
    app.compare.show(leave_out_ties=how == "out")
    app.people.show(leave_out_ties=how == "out")


def _show_only(app: Workspace, shown: list[str]) -> None:
    others = {*app.state.codes, PEOPLE} - {*shown}
    app.compare.show(hidden=frozenset(others if shown else ()))


_IN_DETAILS = {"errors": "maps", "table": "verdict"}  # and of which view
_PAGE_VIEWS = {"explore": EXPLORE_VIEWS, "train": TRAIN_VIEWS}
_PEOPLE_VIEWS = ("data", "same", "test")
_TABLES = [table.name for table in builtin_tables()]
_PHASES = ["wake", "reconstruct", "sleep", "difference"]  # in the order of the epoch
_SPEEDS = {"0.25": 0.25, "0.5": 0.5, "1": 1, "2": 2, "4": 4, "fastest": math.inf}
_PRESET, _EPOCH = one_of("preset", PRESETS), whole("The epoch", 0, MAX_EPOCHS)
_NUMBER, _PERCENT = whole("The number", 1, LARGEST_NUMBER), whole("The percentage", 1, 100)
_COUNT = whole("The count", 1, MAX_NETWORKS)
_RACE = Action(arguments.rival, lambda app, rival: app.settling.race(rival), waits=True)

ACTIONS = {
    "reset": Action(optional(one_of("preset", LIVE_PRESETS)), _reset),
    "page": Action(_page_and_view, _show_page),
    "code": Action(arguments.code, lambda app, code: app.state.choose_code(code)),
    "number": Action(_NUMBER, lambda app, number: app.state.show_number(number)),
    "seed": Action(check_seed, lambda app, seed: app.state.set_seed(seed)),
    "preset": Action(_PRESET, lambda app, name: app.state.choose_preset(name)),
    "set": Action(arguments.assignments, lambda app, changes: app.state.change_settings(changes)),
    "draw": Action(optional(arguments.drawing), _draw),
    "width": Action(_NUMBER, lambda app, width: app.codes.set_width(width)),
    "brightness": Action(_PERCENT, lambda app, percent: app.codes.set_brightness(percent / 100)),
    # Train
    "speed": Action(one_of("speed", _SPEEDS), lambda app, n: app.training.set_speed(_SPEEDS[n])),
    "restart": Action(nothing, lambda app, _: app.training.restart()),
    "train": Action(nothing, _train),
    "trained": Action(arguments.codes, lambda app, also: app.training.finish_afresh(*also)),
    "keep-training": Action(
        optional(_EPOCH), lambda app, n: app.training.keep_training(n or EXTRA_EPOCHS), waits=True
    ),
    "rewind": Action(_EPOCH, lambda app, epoch: app.training.rewind(epoch), waits=True),
    "phase": Action(
        one_of("phase", _PHASES),
        lambda app, name: app.training.show_view("epoch", _PHASES.index(name)),
    ),
    # Settle
    "ask": Action(str, lambda app, problem: app.settling.ask(problem), waits=True),
    "race": _RACE,
    "why": _RACE,
    "ask-many": Action(nothing, lambda app, _: app.settling.show_view("trials"), waits=True),
    "damage": Action(arguments.damage, lambda app, how: app.settling.damage(**how), waits=True),
    "heal": Action(nothing, lambda app, _: app.settling.heal()),
    # People
    "people": Action(one_of("view", _PEOPLE_VIEWS), lambda app, view: app.people.show_view(view)),
    "table": Action(one_of("table", [*_TABLES, YOURS]), _choose_table),
    # Lab
    "lab": Action(arguments.experiment, _choose_experiment),
    "run": Action(nothing, lambda app, _: app.lab.ensure()),
    "result": Action(one_of("view of a result", LAB_VIEWS), lambda app, view: app.lab.show(view)),
    # Compare
    "codes": Action(arguments.codes, lambda app, codes: app.studies.selection.choose_codes(codes)),
    "networks": Action(_COUNT, lambda app, count: app.studies.selection.set_networks(count)),
    "study": Action(optional(_PRESET), lambda app, name: app.studies.ensure(name)),
    "control": Action(nothing, lambda app, _: app.studies.run_control()),
    "sketch": Action(optional(one_of("code", CODES)), _sketch),
    "view": Action(one_of("view", [*VIEWS, *_IN_DETAILS, PEOPLE]), _show_view),
    "show": Action(lambda text: arguments.codes(text, PEOPLE), _show_only),
    "size": Action(one_of("measure", PREDICTORS), lambda app, by: app.compare.show(predictor=by)),
    "ties": Action(one_of("choice", ("in", "out")), _ties),
}


def read_call(line: str) -> Call:
    name, rest = arguments.split_line(line)
    return Call(name, ACTIONS[known("action", name, ACTIONS)].read(rest))
