"""A result as a command line and as Python, either of which computes it again.

The `of_` functions give None for a result that no command would repeat exactly. Otherwise they put
the work off until someone asks, since figures are made for every frame.
"""

import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.study import Study
from mentalbm.charts import Repeat
from mentalbm.errors import InputError
from mentalbm.human.builtin import builtin_tables
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.codes import Code
from mentalbm.model.drawn import NUMBERS
from mentalbm.model.families import create_network
from mentalbm.model.protocol import Inspectable, Network
from mentalbm.model.settings import Settings, Value
from mentalbm.model.training import train_fully

_SAVED = "network.mbm"
_PRINT_STUDY = """\
for name, summary in study.summaries.items():
    print(name, summary.accuracy, summary.size_r)
for verdict in study.verdicts:
    print(verdict.claim, verdict.result)
"""


def file_name(text: str) -> str:
    """The text without what some system forbids in a file's name, or would take for a flag."""
    return re.sub(r'[\\/:*?"<>|%$`\x00-\x1f]|^[-. ]', "_", text)


def sheet_name(code: Code) -> str:
    safe = file_name(code.name)
    return f"{safe}.csv" if safe == code.name else f"{safe[:30]}_{code.place + 1}.csv"


def settings_flags(settings: Settings, seed: int) -> list[str]:
    changes = _assignments("--set", settings.changes())
    return ["--preset", settings.preset, "--seed", str(seed), *changes]


def of_command(arguments: Sequence[str], codes: Iterable[Code] = ()) -> Callable[[], Repeat]:
    """For a result that the Python API lacks: its Python runs the command."""
    sheets = _drawn(codes)
    whole = [*arguments, *_code_files(sheets)]
    python = f"import subprocess\n\nsubprocess.run({['mentalbm', *whole]!r}, check=True)\n"
    return partial(Repeat, _command(*whole), python, sheets, python_reads_sheets=True)


def of_study(comparison: Comparison) -> Callable[[], Repeat] | None:
    """The command knows only whole studies, built-in people and all the facts."""
    study, people = comparison.study, comparison.people
    whole = study.complete and not comparison.leave_out_ties
    if not whole or study.outcomes[0].network.from_old_file or people not in builtin_tables():
        return None
    return partial(_of_study, study, people.name)


def of_networks(asked: Mapping[Network, Sequence[str]]) -> Callable[[], Repeat] | None:
    """Train each network again, and ask it its problems."""
    if any(n.from_old_file or not (n.epoch and isinstance(n, Inspectable)) for n in asked):
        return None
    codes = {network.number_code for network in asked}
    if len(codes) > len({code.name for code in codes}):  # two drawings would share one sheet
        return None
    return partial(_of_networks, asked)


def _of_study(study: Study, people: str) -> Repeat:
    plan = (study.original or study).plan
    sheets, later = _drawn(plan.codes), study.plan.settings.changes(plan.settings)
    built_in = ",".join(code.name for code in plan.codes if not code.matrix)
    flags = [f"--codes={built_in}", *_code_files(sheets), f"--networks={plan.networks}"]
    flags += [f"--people={people}", *settings_flags(plan.settings, plan.seed)]
    command = _command("study", *flags, *_assignments("--remeasure", later))
    keywords = _keywords(networks=plan.networks, people=people, **_run(plan.settings, plan.seed))
    call = f"mentalbm.study([{', '.join(map(_in_python, plan.codes))}], {keywords})"
    if later:
        call += f".remeasured({_keywords(**later)})"
    python = f"import mentalbm\n\nstudy = {call}\n{_PRINT_STUDY}"
    # Whatever makes training differ shows in any network that went through both phases.
    networks = [outcome.network for outcome in study.outcomes]
    quickest = min(networks, key=lambda network: (not network.tutored_epochs, network.epoch))
    return Repeat(command, python, sheets, check=partial(_train_again, {quickest: plan.settings}))


def _of_networks(asked: Mapping[Network, Sequence[str]]) -> Repeat:
    endings = {network: _ending_at(network) for network in asked}
    commands, python = [], ["import mentalbm"]
    for network, settings in endings.items():
        code, seed = network.number_code, network.seed
        which = _code_files(_drawn([code])) or ["--code", code.name]
        commands.append(_command("train", *which, *settings_flags(settings, seed), "--out", _SAVED))
        call = f"mentalbm.train({_in_python(code)}, {_keywords(**_run(settings, seed))})"
        python += ["", f"network = {call}", "print(network.recall().accuracy)"]
        for problem in asked[network]:
            typed = problem.replace(" ", "").replace("−", "-").replace("×", "x")
            commands.append(_command("ask", _SAVED, typed))
            python.append(f"trajectory = mentalbm.ask(network, {typed!r})")
            python.append("print(trajectory.answer, trajectory.steps)")
    sheets = _drawn(network.number_code for network in asked)
    check = partial(_train_again, endings)
    return Repeat("\n".join(commands), "\n".join(python) + "\n", sheets, check=check)


def _ending_at(network: Network) -> Settings:
    """Settings that end training where this network is, though it was paused or trained on."""
    settings, tutored = network.settings, network.tutored_epochs
    if 0 < tutored == settings.longest_tutoring:  # it may have gone back to its best weights
        return settings
    reading = {"max_epochs": network.epoch - tutored, "stop_at_mastery": False}
    no_tutor_came = not (tutored or settings.forced_tutor_epochs) and network.known_facts().all()
    tutoring = {} if no_tutor_came else {"tutor_epochs": 0, "forced_tutor_epochs": tutored}
    return settings.updated(reading | tutoring)


def _train_again(networks: Mapping[Network, Settings]) -> Steps[None]:
    """Refuses unless these settings give each network's very weights.

    Nothing short of trying tells: it may come from another computer, have been trained
    on after its tutor gave up, or have had its best weights chosen under other recall settings.
    """
    for network, settings in networks.items():
        again = create_network(network.number_code, settings, network.seed)
        for epoch, snapshots in enumerate(train_fully([again])):
            again = snapshots[0].network if snapshots else again
            yield Progress(min(epoch / network.epoch, 1))
        if not all(map(np.array_equal, again.links(), network.links())):
            raise InputError(
                "Nothing was copied: training again gives other weights than those on show. They "
                "come from another computer, or the tutor gave up and the network or "
                "its settings changed afterwards. Save the file to pass this result on."
            )


def _drawn(codes: Iterable[Code]) -> tuple[Code, ...]:
    return tuple(code for code in codes if code.matrix)


def _command(*arguments: str) -> str:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["mentalbm", *arguments])


def _code_files(sheets: Iterable[Code]) -> list[str]:
    return [f"--code-file={sheet_name(code)}" for code in sheets]


def _assignments(flag: str, changes: Mapping[str, Value]) -> list[str]:
    pairs = ((flag, f"{name}={str(value).lower()}") for name, value in changes.items())
    return [word for pair in pairs for word in pair]


def _run(settings: Settings, seed: int) -> dict[str, Value]:
    return {"preset": settings.preset, "seed": seed, **settings.changes()}


def _keywords(**values: Value) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def _in_python(code: Code) -> str:
    """A built-in code's name, or the call that makes a drawn one."""
    if not code.matrix:
        return repr(code.name)
    rows = "".join(f"    [{', '.join(map(str, row))}],\n" for row in code.patterns(NUMBERS))
    return f"mentalbm.code({code.name!r}, [\n{rows}])"
