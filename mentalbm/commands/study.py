"""train many networks of each code and compare them"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mentalbm.analysis.comparison import Comparison, remeasured, remeasuring_note
from mentalbm.analysis.runner import run_study
from mentalbm.analysis.study import make_plan
from mentalbm.analysis.summary import STRONG, WEAK, fact_rows, summary_tables, table_notes
from mentalbm.analysis.verdicts import caveats, control_for
from mentalbm.code_files import read_code
from mentalbm.commands._outputs import STUDY_TABLE, check_output
from mentalbm.commands._shared import (
    ProgressLine,
    add_settings_arguments,
    print_paragraph,
    print_table,
    settings_from,
)
from mentalbm.files import write_table
from mentalbm.human.builtin import COURSE, table_for
from mentalbm.jobs.steps import finish
from mentalbm.model.codes import CODES, Code
from mentalbm.model.drawn import likely_handicap
from mentalbm.model.families import codes_for
from mentalbm.model.settings import Settings, parse_assignments, show


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--codes", help=f"with commas between (default: {','.join(CODES)})")
    parser.add_argument(
        "--code-file",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="add a code of your own, as a CSV or Excel sheet; may be repeated",
    )
    parser.add_argument("--networks", default=20, metavar="N", help="of each code (default: 20)")
    parser.add_argument(
        "--trials",
        default=1,
        metavar="N",
        help="how often each fact is asked; trials differ under input_noise (default: 1)",
    )
    parser.add_argument(
        "--people",
        metavar="NAME",
        help=f"the built-in table to compare with (default for addition: {COURSE})",
    )
    add_settings_arguments(parser)
    parser.add_argument(
        "--remeasure",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a recall setting after training, and keep the weights; may be repeated",
    )
    parser.add_argument(
        "--csv", type=Path, metavar="FILE", help="write a row for each network, fact and trial"
    )


def run(arguments: Namespace) -> None:
    settings = settings_from(arguments)
    names = codes_for(settings) if arguments.codes is None else arguments.codes.split(",")
    codes: list[str | Code] = [
        *filter(None, map(str.strip, names)),
        *map(read_code, arguments.code_file),
    ]
    plan = make_plan(codes, settings, arguments.networks, arguments.seed, arguments.trials)
    people = table_for(settings.operation, arguments.people)
    afterwards = settings.with_recall(parse_assignments(arguments.remeasure))
    check_output(arguments.csv, STUDY_TABLE, arguments.code_file)
    with ProgressLine("Training") as line:
        study = finish(run_study(plan), line.show)
    if afterwards != settings:
        study = finish(remeasured(study, afterwards))
    try:
        if arguments.csv:
            write_table(arguments.csv, fact_rows(study))
    finally:  # a full disk must not cost the user the table
        _report(Comparison(study, people), settings)


def _report(comparison: Comparison, trained_under: Settings) -> None:
    study, summaries = comparison.study, list(comparison.summaries.values())
    settings = study.plan.settings
    print(f"Study of {settings.operation}: {study.plan.describe()}\n")
    for table in summary_tables(summaries):
        print_table([list(map(str, row)) for row in table])
        print()
    for note in table_notes(comparison.people, summaries):
        print_paragraph(note)
    print()
    for number, verdict in enumerate(comparison.verdicts, start=1):
        why = f"{verdict.reason} {verdict.evidence}"
        print_paragraph(f"{number}. {verdict.claim}: {verdict.result}. {why}", "   ")
    for code, summary in zip(map(study.code, study.groups), summaries, strict=True):
        failed = summary.partial or summary.size_word not in (STRONG, WEAK)
        if code.matrix and failed and (cause := likely_handicap(code)):
            print()
            print_paragraph(f"“{code.name}”: {cause}")
    for warning in filter(None, [remeasuring_note(trained_under, settings), *caveats(study.plan)]):
        print()
        print_paragraph(warning)
    if control := control_for(settings):
        changes = (f" --set {name}={show(value)}" for name, value in control.changes().items())
        print(f"\nTo run the control: --preset {control.preset}{''.join(changes)}")
