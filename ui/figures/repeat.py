"""A result as a command line and as Python, either of which computes it again.

The `of_` functions put the work off until someone asks, since figures are made for every frame.
"""

import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from mentalbm.analysis.study import Plan
from mentalbm.charts import Repeat
from mentalbm.errors import InputError
from mentalbm.model.codes import Code
from mentalbm.model.noise import known_facts
from mentalbm.model.protocol import Inspectable, Network
from mentalbm.model.settings import Settings, Value, show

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


def of_study(plan: Plan, measured_under: Settings | None = None) -> Callable[[], Repeat]:
    def repeat() -> Repeat:
        later = measured_under.changes(plan.settings) if measured_under else {}
        counts = {"networks": plan.networks} | ({"trials": plan.trials} if plan.trials > 1 else {})
        flags = [text for name, count in counts.items() for text in (f"--{name}", str(count))]
        flags += settings_flags(plan.settings, plan.seed) + _assignments("--remeasure", later)
        command = _command(["study", *_study_codes(plan.codes), *flags])
        definitions, names = _in_python(plan.codes)
        keywords = _keywords(plan.settings, plan.seed, **counts)
        again = f"study = study.remeasured({_as_keywords(later)})\n" if later else ""
        python = (
            f"{definitions}study = mentalbm.study([{', '.join(names)}], {keywords})\n{again}"
            "for name, summary in study.summaries.items():\n"
            "    print(name, summary.accuracy, summary.size_r)\n"
        )
        return Repeat(command, python, _drawn(plan.codes))

    return repeat


def of_network(network: Network, *problems: str) -> Callable[[], Repeat]:
    """Train it again, and ask it the problems."""

    def repeat() -> Repeat:
        code, settings = network.layout.code, _ending_at(network)
        if code is None or network.traits.title:
            raise InputError("This model runs only in the Lab. Copy its experiment there.")
        flags, sheets = settings_flags(settings, network.seed), _drawn([code])
        definitions, (name,) = _in_python([code])
        python = f"{definitions}network = mentalbm.train({name}, "
        python += f"{_keywords(settings, network.seed)})\n"
        if isinstance(network, Inspectable):
            which = _code_files(sheets) or ["--code", code.name]
            commands = [["train", *which, *flags, "--out", _SAVED_NETWORK]]
            commands += [["ask", _SAVED_NETWORK, _typed(each)] for each in problems]
        else:  # `train` takes only networks that can be watched
            commands = [["study", *_study_codes([code]), "--networks", "1", *flags]]
        for problem in problems:
            python += f"trajectory = mentalbm.ask(network, {_typed(problem)!r})\n"
            python += "print(trajectory.answer, trajectory.steps)\n"
        if not problems:
            python += "print(network.epoch, network.recall().accuracy)\n"
        return Repeat("\n".join(map(_command, commands)), python, sheets)

    return repeat


def of_race(asked: Sequence[tuple[Network, str]]) -> Callable[[], Repeat]:
    """Each network with its problem. One that races itself is trained once."""

    def repeat() -> Repeat:
        networks = dict.fromkeys(network for network, _ in asked)
        parts = [of_network(n, *(p for its, p in asked if its is n))() for n in networks]
        return Repeat(
            "\n".join(each.command for each in parts),
            "\n".join(each.python for each in parts),
            tuple(code for each in parts for code in each.sheets),
        )

    return repeat


def _ending_at(network: Network) -> Settings:
    """Settings that end training where this network is, though it was paused or trained on."""
    settings, tutored = network.settings, network.tutored_epochs
    if network.epoch == 0:
        raise InputError("This network is untrained, so there is nothing to repeat.")
    if not tutored:
        settings = settings.updated({"max_epochs": network.epoch, "stop_at_mastery": False})
        if settings.forced_tutor_epochs or not known_facts(network).all():
            return settings.updated({"tutor_epochs": 0, "forced_tutor_epochs": 0})
        return settings
    if tutored == settings.longest_tutoring:  # it may have gone back to its best weights
        return settings
    if tutored > settings.longest_tutoring:
        raise InputError(
            "No command trains on after the tutor has given up. Save the file instead."
        )
    return settings.updated({"tutor_epochs": 0, "forced_tutor_epochs": tutored})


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


def _keywords(settings: Settings, seed: int, **more: int) -> str:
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
