"""give a saved network a problem; prints its answer and the steps it took"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mentalbm.api import ask
from mentalbm.errors import InputError
from mentalbm.model.protocol import Network
from mentalbm.storage import load


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="from `train` or the window")
    parser.add_argument(
        "problem", nargs="+", metavar="PROBLEM", help='such as "7+8", "15-7", "3+?=8" or "7+8=16"'
    )
    parser.add_argument("--code", help="whose network to ask (default: the file's selected code)")


def run(arguments: Namespace) -> None:
    network = _network(arguments.file, arguments.code)
    trajectory = ask(network, " ".join(arguments.problem))  # unquoted, 7 + 8 comes in pieces
    problem = network.task.describe(trajectory.question)
    if trajectory.steps is None:
        print(f"{problem}: no answer (not settled after {network.settings.max_steps} steps)")
    elif trajectory.proposed is not None:
        says, mark = str(trajectory.says).lower(), "right" if trajectory.correct else "wrong"
        print(f"{problem}: says {says} in {trajectory.steps} steps ({mark})")
    else:
        mark = "right" if trajectory.correct else f"wrong; it is {trajectory.right_answer}"
        print(f"{problem}: answer {trajectory.answer} in {trajectory.steps} steps ({mark})")


def _network(path: Path, code: str | None) -> Network:
    work = load(path)
    codes = list(work.histories)
    if not codes:
        raise InputError(f"{path} has no network to ask. Make one with `mentalbm train`.")
    if code is None:
        code = codes[0] if len(codes) == 1 else work.code
    if code not in codes:
        raise InputError(
            f"{path} has no network for the code {code!r}. Choose with --code from: "
            f"{', '.join(codes)}."
        )
    return work.histories[code].network
