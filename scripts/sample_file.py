"""Write the tests' sample of the current file format: python -m scripts.sample_file

A sample that has been released is never written again: it stands for the files that users have.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from mentalbm.analysis.history import History, train_watched
from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import make_plan
from mentalbm.arrays import frozen
from mentalbm.human.false_trials import FalseTrials
from mentalbm.human.table import HumanTable, estimated_roster
from mentalbm.jobs.steps import finish
from mentalbm.lab.registry import get_experiment
from mentalbm.lab.result import Result
from mentalbm.model.drawn import drawn_code
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from mentalbm.model.training import Snapshot, train_one
from mentalbm.storage import Work, save
from mentalbm.storage.lab_results import write_lab
from mentalbm.storage.work import VERSION


def sample_work() -> Work:
    start = create_network("numerosity", resolve("standard"), 0)
    small = resolve("noisy", {"hidden_units": 2, "hidden_links": True, "max_epochs": 12})
    study = finish_study(make_plan(["numerosity"], small, networks=2, seed=7))
    nan = float("nan")
    table = HumanTable(
        "made-up", "Made-up times", "addition", "answered problems", True, "No real data", 2,
        operands=frozen([[2, 2], [2, 3], [7, 8]]),
        rt_ms=frozen([700.0, 850.0, 1300.0]),
        error_rate=frozen([0, nan, 0.25]),
        n=frozen([4, 2, 3]),
        by_person=frozen([[650, 850, 1200], [750, nan, 1400]]),
    )  # fmt: skip
    equations = frozen([[3, 2, 6], [7, 8, 13]])
    false = FalseTrials(frozen([0, 1]), equations, frozen([900.0, nan]), frozen([0.0, 1.0]))
    roster = replace(estimated_roster(table, table.by_person), false_trials=false)
    table = replace(table, roster=roster, false_trials=false)
    drawn = drawn_code("Größer", np.eye(18) / 2)
    brief = resolve("connected", {"hidden_units": 2, "max_epochs": 1, "tutor_epochs": 3})
    *_, tutored = train_watched(History.begin(create_network(drawn, brief, 0)))
    options = {"values": "0,2", "networks": 1}
    sweep = get_experiment("sweep")
    setup = sweep.setup(small, options)
    result = Result("sweep", setup, finish(sweep.work(setup)))
    lesson = {
        "source": "# A lesson\n## A step\n> Which?\n```try\nask 7+8\n```\nThis one.\n",
        "place": 0,
        "stage": 1,
        "answers": {"0": "größer, 7 × 8"},
    }
    return Work(
        histories={
            "numerosity": History.begin(start).advanced(Snapshot(0, train_one(start), True, True)),
            drawn.name: tutored,
        },
        codes=(drawn,),
        studies={
            "Humanlike": finish_study(make_plan(None, resolve("humanlike"), networks=1, seed=0)),
            "Cancelled": replace(study, plan=replace(study.plan, networks=3)),
        },
        tables=(table,),
        lab=write_lab({"sweep": options}, {"sweep": result}),
        lesson={"student": "A student", "begun": [lesson], "current": 0},
        view={"page": "settle", "number": 7, "problem": "3 + ? = 8", "study": "Cancelled"},
    )


if __name__ == "__main__":
    path = Path(__file__).parent.parent / "tests" / "storage" / f"version-{VERSION}.mbm"
    if path.exists():
        sys.exit(f"{path} exists. Delete it first, if its format has never been released.")
    save(path, sample_work())
