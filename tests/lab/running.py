"""Runs an experiment, and reads its result as the CSV file has it."""

from mentalbm.jobs.steps import finish
from mentalbm.lab.registry import get_experiment
from mentalbm.lab.result import Result
from mentalbm.model.settings import resolve


def run(name, changes=None, preset="standard", drawn=(), watch=lambda fraction: None, **options):
    experiment = get_experiment(name)
    setup = experiment.setup(resolve(preset, changes), {"networks": 1, **options}, drawn)
    return Result(name, setup, finish(experiment.work(setup), watch))


def plotted(result, panel):
    """{(series, x): y} of one panel."""
    return {(row[4], row[5]): row[6] for row in result.rows() if row[1] == panel}


def values(result, panel, label=None):
    return [y for (series, _), y in plotted(result, panel).items() if label in (None, series)]
