"""A large save and load, beside plain NumPy on the same weights."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks import Row
from mentalbm.analysis.study import Outcome, Study, make_plan
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from mentalbm.storage import Work, load, save

STUDIES, NETWORKS = 4, 200


def untrained_study() -> Study:
    """Weights are stored as they are, so untrained ones cost the same as trained ones."""
    plan, outcomes = make_plan(None, resolve(), NETWORKS), []
    for code in plan.names:
        networks = [create_network(code, plan.settings, seed) for seed in plan.seeds]
        recall = networks[0].recall()
        outcomes += [Outcome(n.without_training_state(), recall, None, {0: 0}) for n in networks]
    return Study.collect(plan, outcomes)


def processor_seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def measure() -> Iterator[Row]:
    study = untrained_study()
    work = Work(studies={f"Study {number}": study for number in range(STUDIES)})
    weights = [w for each in study.outcomes * STUDIES for w in each.network.links()]
    with tempfile.TemporaryDirectory() as folder:
        ours, plain = Path(folder, "work.mbm"), Path(folder, "weights.npz")
        saving = processor_seconds(lambda: save(ours, work))
        loading = processor_seconds(lambda: load(ours))
        plain_saving = processor_seconds(lambda: np.savez(plain, *weights))
        with np.load(plain) as arrays:
            plain_loading = processor_seconds(lambda: list(arrays.values()))
        size = f"{STUDIES * len(study.outcomes):,} networks ({ours.stat().st_size / 1e6:.0f} MB)"
    beside = f"`numpy.savez`, {plain_saving:.2f} s"
    yield Row(f"saving {size}", f"{saving:.2f} s", beside, saving / plain_saving)
    beside = f"`numpy.load`, {plain_loading:.2f} s"
    yield Row("opening them", f"{loading:.2f} s", beside, loading / plain_loading)
