"""A result as a command line and as Python, either of which computes it again.

The `of_` functions give None for a result that no command would repeat exactly. Otherwise they put
the work off until someone asks, since figures are made for every frame.
"""

import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.charts import Repeat
from mentalbm.errors import InputError
from mentalbm.human.builtin import builtin_tables
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.codes import Code, get_code
from mentalbm.model.families import create_network
from mentalbm.model.noise import known_facts
from mentalbm.model.protocol import Inspectable, Network
from mentalbm.model.settings import Settings, Value, show
from mentalbm.model.training import train_fully

_SAVED_NETWORK = "network.mbm"


def file_name(text: str) -> str:
    """The text without what some system forbids in a file's name, or would take for a flag."""
    return re.sub(r'[\\/:*?"<>|%$`\x00-\x1f]|^[-. ]', "_", text)


def sheet_name(code: Code) -> str:
    safe = file_name(code.name)
    return f"{safe}.csv" if safe == code.name else f"{safe[:30]}_{code.place + 1}.csv"


def settings_flags(settings: Settings, seed: int) -> list[str]:
    changes = _assignments("--set", settings.changes())
    return ["--preset", settings.preset, "--seed", str(seed), *changes]


def _assignments(flag: str, changes: Mapping[str, Value]) -> list[str]:
    flags = []
    for name, value in changes.items():
        # `show` rounds to ten places, which is not always exact.
        flags += [flag, f"{name}={value if isinstance(value, float) else show(value)}"]
    return flags


def of_command(arguments: Sequence[str], codes: Iterable[Code] = ()) -> Callable[[], Repeat]:
    """For a result that the Python API lacks: its Python runs the command."""
    sheets = _drawn(codes)

    def repeat() -> Repeat:
        whole = [*arguments, *_code_files(sheets)]
        python = f"import subprocess\n\nsubprocess.run({['mentalbm', *whole]!r}, check=True)\n"
        return Repeat(_command(whole), python, sheets, python_reads_sheets=True)

    return repeat


def of_study(comparison: Comparison) -> Callable[[], Repeat] | None:
    """The command knows only whole studies, built-in people and all the facts."""
    study, people = comparison.study, comparison.people
    whole = study.complete and not comparison.leave_out_ties
    if not whole or study.plan.outdated or people not in builtin_tables():
        return None
    plan = replace(study.plan, settings=comparison.trained_under or study.plan.settings)

    def repeat() -> Repeat:
        later = study.plan.settings.changes(plan.settings)
        counts = {"networks": plan.networks} | ({"trials": plan.trials} if plan.trials > 1 else {})
        options: dict[str, Value] = {**counts, "people": people.name}
        flags = [text for name, value in options.items() for text in (f"--{name}", str(value))]
        flags += settings_flags(plan.settings, plan.seed) + _assignments("--remeasure", later)
        command = _command(["study", *_study_codes(plan.codes), *flags])
        definitions, names = _in_python(plan.codes)
        keywords = _keywords(plan.settings, plan.seed, **options)
        again = f"study = study.remeasured({_as_keywords(later)})\n" if later else ""
        python = (
            f"{definitions}study = mentalbm.study([{', '.join(names)}], {keywords})\n{again}"
            "for name, summary in study.summaries.items():\n"
            "    print(name, summary.accuracy, summary.size_r)\n"
            "for verdict in study.verdicts:\n"
            "    print(verdict.claim, verdict.result)\n"
        )
        # Whatever makes training differ shows in any network that went through both phases.
        networks = [outcome.network for outcome in study.outcomes]
        quickest = min(networks, key=lambda network: (not network.tutored_epochs, network.epoch))
        check = partial(_train_again, {quickest: plan.settings})
        return Repeat(command, python, _drawn(plan.codes), check=check)

    return repeat


def of_networks(asked: Mapping[Network, Sequence[str]]) -> Callable[[], Repeat] | None:
    """Train each network again, and ask it its problems."""
    if not all(network.epoch and isinstance(network, Inspectable) for network in asked):
        return None
    drawings = set(_drawn(filter(None, (network.layout.code for network in asked))))
    if len(drawings) > len({code.name for code in drawings}):  # they would share one sheet
        return None

    def repeat() -> Repeat:
        endings = {network: _ending_at(network) for network in asked}
        parts = [_of_network(network, endings[network], asked[network]) for network in asked]
        return Repeat(
            "\n".join(part.command for part in parts),
            "\n".join(part.python for part in parts),
            tuple(code for part in parts for code in part.sheets),
            check=partial(_train_again, endings),
        )

    return repeat


def of_network(network: Network) -> Callable[[], Repeat] | None:
    return of_networks({network: ()})


def _of_network(network: Network, settings: Settings, problems: Sequence[str]) -> Repeat:
    code = get_code(network.layout.code or network.code)
    sheets, (definitions, (name,)) = _drawn([code]), _in_python([code])
    which = _code_files(sheets) or ["--code", code.name]
    commands = [["train", *which, *settings_flags(settings, network.seed), "--out", _SAVED_NETWORK]]
    python = f"{definitions}network = mentalbm.train({name}, {_keywords(settings, network.seed)})\n"
    python += "print(network.recall().accuracy)\n"
    for problem in map(_typed, problems):
        commands.append(["ask", _SAVED_NETWORK, problem])
        python += f"trajectory = mentalbm.ask(network, {problem!r})\n"
        python += "print(trajectory.answer, trajectory.steps)\n"
    return Repeat("\n".join(map(_command, commands)), python, sheets)


def _ending_at(network: Network) -> Settings:
    """Settings that end training where this network is, though it was paused or trained on."""
    settings, tutored = network.settings, network.tutored_epochs
    if (
        tutored and tutored == settings.longest_tutoring
    ):  # it may have gone back to its best weights
        return settings
    reading = {"max_epochs": network.epoch - tutored, "stop_at_mastery": False}
    no_tutor_came = not (tutored or settings.forced_tutor_epochs) and known_facts(network).all()
    tutoring = {} if no_tutor_came else {"tutor_epochs": 0, "forced_tutor_epochs": tutored}
    return settings.updated(reading | tutoring)


def _train_again(networks: Mapping[Network, Settings]) -> Steps[None]:
    """Refuses unless these settings give each network's very weights.

    Nothing short of trying tells: it may come from another version or computer, have been trained
    on after its tutor gave up, or have had its best weights chosen under other recall settings.
    """
    for network, settings in networks.items():
        again = create_network(network.layout.code or network.code, settings, network.seed)
        for epoch, snapshots in enumerate(train_fully([again])):
            again = snapshots[0].network if snapshots else again
            yield Progress(min(epoch / network.epoch, 1))
        if not all(map(np.array_equal, again.links(), network.links())):
            raise InputError(
                "Nothing was copied: training again gives other weights than those on show. They "
                "come from another version or computer, or the tutor gave up and the network or "
                "its settings changed afterwards. Save the file to pass this result on."
            )


def _typed(problem: str) -> str:
    return problem.replace(" ", "").replace("−", "-").replace("×", "x")


def _drawn(codes: Iterable[Code]) -> tuple[Code, ...]:
    return tuple(code for code in codes if code.matrix)


def _code_files(sheets: Iterable[Code]) -> list[str]:
    return [text for code in sheets for text in ("--code-file", sheet_name(code))]


def _study_codes(codes: Sequence[Code]) -> list[str]:
    built_in = ",".join(code.name for code in codes if not code.matrix)
    return [f"--codes={built_in}", *_code_files(_drawn(codes))]


def _command(arguments: Sequence[str]) -> str:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["mentalbm", *arguments])


def _keywords(settings: Settings, seed: int, **more: Value) -> str:
    return _as_keywords({"preset": settings.preset, **more, "seed": seed, **settings.changes()})


def _as_keywords(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def _in_python(codes: Sequence[Code]) -> tuple[str, list[str]]:
    """The lines that come first, and what stands for each code after them."""
    lines, variables = ["import mentalbm", ""], {}
    for number, code in enumerate(_drawn(codes), start=1):
        variables[code] = f"code_{number}"
        lines.append(f"{variables[code]} = mentalbm.code({code.name!r}, [")
        for row in np.array(code.matrix, np.float32):
            lines.append(
                f"    [{', '.join(np.format_float_positional(v, trim='-') for v in row)}],"
            )
        lines.append("])")
    return "\n".join([*lines, ""]), [variables.get(code, repr(code.name)) for code in codes]
