"""train one network and save it, for `ask` or the window"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mentalbm.analysis.history import History, train_watched
from mentalbm.code_files import read_code
from mentalbm.commands._outputs import NETWORK, check_output
from mentalbm.commands._shared import add_settings_arguments, settings_from, with_progress
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.codes import CODES, get_code
from mentalbm.model.drawn import likely_handicap
from mentalbm.model.families import create_inspectable
from mentalbm.storage import Work, save


def configure(parser: ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--code", default="numerosity", help=f"{', '.join(CODES)} (default: %(default)s)"
    )
    which.add_argument(
        "--code-file", type=Path, metavar="FILE", help="a code of your own, as a CSV or Excel sheet"
    )
    add_settings_arguments(parser, seed_help="the network's seed")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the .mbm to write")


def run(arguments: Namespace) -> None:
    settings = settings_from(arguments)
    code = read_code(arguments.code_file) if arguments.code_file else get_code(arguments.code)
    network = create_inspectable(code, settings, arguments.seed)
    check_output(arguments.out, NETWORK, [arguments.code_file])
    history = with_progress("Training", _train(History.begin(network)))
    drawn = (code,) if code.matrix else ()
    save(arguments.out, Work(settings, code.name, network.seed, {code.name: history}, codes=drawn))

    correct = history.recall.correct
    mastery = f"mastered at epoch {history.mastered_at}" if history.mastered_at else "not mastered"
    print(f"{network.code} ({settings.describe()}; seed {network.seed}): {mastery}.")
    print(f"{correct.sum()} of {len(correct)} facts right after epoch {history.network.epoch}.")
    if tutored := history.network.tutored_epochs:
        print(f"The last {tutored} epochs were tutored.")
    if code.matrix and not history.mastered_at and (cause := likely_handicap(code)):
        print(cause)
    print(f"Saved to {arguments.out}")


def _train(history: History) -> Steps[History]:
    settings = history.network.settings
    for shown in filter(None, train_watched(history)):
        history = shown
        yield Progress(history.network.epoch / (settings.max_epochs + settings.longest_tutoring))
    return history
