"""run an experiment on the model, or list the experiments"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mentalbm.code_files import read_code
from mentalbm.commands._outputs import LAB_TABLE, check_output
from mentalbm.commands._shared import (
    add_settings_arguments,
    print_paragraph,
    print_table,
    settings_from,
    with_progress,
)
from mentalbm.errors import InputError
from mentalbm.files import write_table
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import CODE_OPTIONS, split_items
from mentalbm.lab.registry import experiments
from mentalbm.lab.result import Result, Setup
from mentalbm.model.settings import show


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(code_file=None)
    listing = parser.add_subparsers(title="experiments", dest="experiment", metavar="NAME")
    for experiment in experiments().values():
        name, question, options = experiment.name, experiment.question, experiment.declared()
        about = f"{question} {experiment.method}"
        own = listing.add_parser(name, help=question, description=about, allow_abbrev=False)
        del options["seed"]  # which every command has
        for option in options.values():
            default = f" (default: {show(option.default)})" if option.default != "" else ""
            help = f"{option.help} Give {option.allowed}{default}."
            own.add_argument(f"--{option.name.replace('_', '-')}", metavar="VALUE", help=help)
        if options.keys() & CODE_OPTIONS:
            help = "use a code of your own, from a CSV or Excel sheet"
            own.add_argument("--code-file", action="append", type=Path, metavar="FILE", help=help)
        add_settings_arguments(own)
        own.add_argument("--csv", type=Path, metavar="FILE", help="write the plotted numbers")


def run(arguments: Namespace) -> None:
    if arguments.experiment is None:
        print_table([[name, experiment.question] for name, experiment in experiments().items()])
        print("\nRun one with: mentalbm lab NAME. Add --help for its method and options.")
        return
    experiment = experiments()[arguments.experiment]
    setup = _setup(experiment, arguments)
    check_output(arguments.csv, LAB_TABLE, arguments.code_file or ())
    result = Result(experiment.name, setup, with_progress("Running", experiment.work(setup)))
    try:
        if arguments.csv:
            write_table(arguments.csv, result.rows())
    finally:  # a full disk must not cost the user the table
        _report(experiment, result)


def _setup(experiment: Experiment, arguments: Namespace) -> Setup:
    given = {name: getattr(arguments, name) for name in experiment.declared()}
    options = {name: value for name, value in given.items() if value is not None}
    settings, drawn = settings_from(arguments), [*map(read_code, arguments.code_file or ())]
    names = [code.name for code in drawn]
    if drawn and "codes" in given:
        listed = (experiment.defaults(settings) | options)["codes"]
        options["codes"] = [*split_items(str(listed)), *names]
    elif drawn and [options.setdefault("code", names[0])] != names:
        raise InputError("This experiment takes one code: give one --code or one --code-file.")
    return experiment.setup(settings, options, drawn)


def _report(experiment: Experiment, result: Result) -> None:
    findings = result.findings
    print(experiment.question)
    print_paragraph(result.setup.describe())
    print()
    print_table([[str(cell) for cell in row] for row in findings.table])
    print()
    for note in findings.all_notes:
        print_paragraph(note)
    print()
    print_paragraph(" ".join(filter(None, [findings.headline, findings.detail, findings.caveat])))
