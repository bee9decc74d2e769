"""train many networks of each code and compare them"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.runner import run_study
from mentalbm.analysis.study import describe_seeds, make_plan
from mentalbm.analysis.summary import INTERVALS, PARTIAL, PARTIAL_BELOW, describe_people
from mentalbm.analysis.verdicts import caveats, control_for
from mentalbm.code_files import read_code
from mentalbm.commands._outputs import STUDY_TABLE, check_output
from mentalbm.commands._shared import (
    add_repeatable,
    add_settings_arguments,
    print_paragraph,
    print_table,
    settings_from,
    with_progress,
)
from mentalbm.human.builtin import COURSE, table_for
from mentalbm.model.codes import CODES, get_code
from mentalbm.model.families import codes_for
from mentalbm.model.settings import parse_assignments, show

_LEGEND = (
    f"{INTERVALS} Epochs: median of those that mastered. Epochs of tutoring: median of all. "
    "Slope: steps per unit of the sum. Tie effect: steps for ties minus the rest. "
    "n: problems that both the networks and the people have."
)
_ON_TIMES = 5  # the last so many columns, which get a table of their own


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--codes", help=f"with commas between (default: {','.join(CODES)})")
    add_repeatable(parser, "--code-file", "FILE", "add your own code, from CSV or Excel", Path)
    add("--networks", default=20, metavar="N", help="of each code (default: 20)")
    add("--trials", default=1, metavar="N", help="of each fact, under input_noise (default: 1)")
    add("--people", metavar="NAME", help=f"a built-in table (default for addition: {COURSE})")
    add_settings_arguments(parser)
    add_repeatable(parser, "--remeasure", "NAME=VALUE", "change a recall setting after training")
    add("--csv", type=Path, metavar="FILE", help="write a row for each network, fact and trial")


def run(arguments: Namespace) -> None:
    settings, afterwards = settings_from(arguments), parse_assignments(arguments.remeasure)
    settings.with_recall(afterwards)  # or a refusal, before any training
    names = codes_for(settings) if arguments.codes is None else arguments.codes.split(",")
    codes = [get_code(name.strip()) for name in names if name.strip()]
    codes += map(read_code, arguments.code_file)
    plan = make_plan(codes, settings, arguments.networks, arguments.seed, arguments.trials)
    people = table_for(settings.operation, arguments.people)
    check_output(arguments.csv, STUDY_TABLE, arguments.code_file)
    comparison = Comparison(with_progress("Training", run_study(plan)), people)
    if afterwards:
        comparison = comparison.remeasured(**afterwards)
    try:
        if arguments.csv:
            comparison.to_csv(arguments.csv)
    finally:  # a full disk must not cost the user the table
        _print_numbers(comparison)
        _print_verdicts(comparison)


def _print_numbers(comparison: Comparison) -> None:
    plan, people, summaries = comparison.study.plan, comparison.people, comparison.summaries
    settings = plan.settings
    print(f"Study of {settings.operation}: {settings.describe()}; {describe_seeds(plan.seeds)}\n")
    cells = {code: summary.cells() for code, summary in summaries.items()}
    headings = list(cells[plan.names[0]])
    for columns in (headings[:-_ON_TIMES], headings[-_ON_TIMES:]):
        rows = ([code, *(str(cells[code][heading]) for heading in columns)] for code in cells)
        print_table([["code", *columns], *rows])
        print()
    print_paragraph(f"{_LEGEND} {describe_people(people)} {people.credit}.")
    if partial := [code for code, summary in summaries.items() if summary.partial]:
        print_paragraph(
            f"A {PARTIAL} (under {PARTIAL_BELOW:.0%} right) has times only for the facts that it "
            f"got right: {', '.join(partial)}."
        )
    print()


def _print_verdicts(comparison: Comparison) -> None:
    plan = comparison.study.plan
    for number, verdict in enumerate(comparison.verdicts, start=1):
        why = f"{verdict.reason} {verdict.evidence}"
        print_paragraph(f"{number}. {verdict.claim}: {verdict.result}. {why}", "   ")
    causes = [summary.why_failed for summary in comparison.summaries.values()]
    for warning in filter(None, [*causes, comparison.study.remeasuring_note, *caveats(plan)]):
        print()
        print_paragraph(warning)
    if control := control_for(plan.settings):
        changes = (f" --set {name}={show(value)}" for name, value in control.changes().items())
        print(f"\nTo run the control: --preset {control.preset}{''.join(changes)}")
