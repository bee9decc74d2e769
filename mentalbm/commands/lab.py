"""run an experiment on the model, or list the experiments"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mentalbm.commands._shared import (
    ProgressLine,
    add_settings_arguments,
    print_paragraph,
    print_table,
    settings_from,
)
from mentalbm.files import check_writable, csv_text, write_atomically
from mentalbm.jobs.steps import finish
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.registry import experiments
from mentalbm.lab.result import Result
from mentalbm.model.settings import show

_OPTION = "option_"  # keeps the experiments' names apart from the command's own


def configure(parser: ArgumentParser) -> None:
    listing = parser.add_subparsers(title="experiments", dest="experiment", metavar="NAME")
    for each in experiments().values():
        about = f"{each.question} {each.method}"
        own = listing.add_parser(
            each.name, help=_literal(each.question), description=about, allow_abbrev=False
        )
        for option in each.options:
            default = f" (default: {show(option.default)})" if option.default != "" else ""
            own.add_argument(
                f"--{option.name.replace('_', '-')}",
                dest=_OPTION + option.name,
                default=option.default,
                metavar="VALUE",
                help=_literal(f"{option.help} Give {option.allowed}{default}."),
            )
        add_settings_arguments(own)
        own.add_argument("--csv", type=Path, metavar="FILE", help="write the plotted numbers")


def _literal(help: str) -> str:
    return help.replace("%", "%%")


def run(arguments: Namespace) -> None:
    if arguments.experiment is None:
        print_table([[each.name, each.question] for each in experiments().values()])
        print("\nRun one with: mentalbm lab NAME. Add --help for its method and options.")
        return
    experiment = experiments()[arguments.experiment]
    options = {each.name: getattr(arguments, _OPTION + each.name) for each in experiment.options}
    setup = experiment.setup(settings_from(arguments), arguments.seed, options)
    if arguments.csv:
        check_writable(arguments.csv)
    with ProgressLine("Running") as line:
        result = finish(experiment.reports(setup), line.show)
    try:
        if arguments.csv:
            write_atomically(arguments.csv, csv_text(result.rows()).encode())
    finally:  # a full disk must not cost the user the table
        _report(experiment, result)


def _report(experiment: Experiment, result: Result) -> None:
    print(experiment.title)
    print_paragraph(result.caption)
    print()
    print_table(result.findings.table)
    print()
    for note in result.findings.notes:
        print_paragraph(note)
    print()
    print_paragraph(f"{experiment.question} {result.findings.sentence}")
