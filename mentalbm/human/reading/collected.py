"""A run of "Take the test" as a table, made from memory so that a failed disk loses nothing."""

from dataclasses import replace

from mentalbm.human.reading.importing import interpret
from mentalbm.human.reading.sheets import DataFile, runs_sheet
from mentalbm.human.table import HumanTable
from mentalbm.human.timed_test.run import Run, trial_row
from mentalbm.jobs.steps import finish

_TITLE = "My times"  # not the nickname, since a title is always shown and saved


def run_table(run: Run) -> HumanTable | None:
    """What an import of the run's file gives; None if no trial is left."""
    numbered = enumerate(run.trials, start=1)
    rows = [(n, trial_row(run.id, run.nickname, run.form, n, trial)) for n, trial in numbered]
    tables = finish(interpret([DataFile(run.path, (finish(runs_sheet(rows)),))])).tables
    if not tables:
        return None
    return replace(tables[0], name=_TITLE, title=_TITLE, credit="Data: the timed test")
