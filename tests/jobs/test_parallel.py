"""Running jobs side by side: results, errors, pausing, and that nothing is left behind."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from pathlib import Path

import pytest

from mentalbm.analysis import study
from mentalbm.analysis.study import finish_study, make_plan, run_studies, train_outcomes
from mentalbm.errors import DivergedError
from mentalbm.jobs import parallel, processes
from mentalbm.jobs.parallel import run_in_processes, run_together
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from mentalbm.model.task import Task
from tests.jobs import child_jobs

ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(os.name != "posix", reason="uses signals")

PIDS = partial(child_jobs.pids)


def first_item(arrivals):
    return next(arrived for arrived in arrivals if arrived)[0]


def everything(arrivals):
    return list(chain.from_iterable(arrivals))


@pytest.fixture
def in_processes(monkeypatch):
    monkeypatch.setattr(study, "_FEW_EPOCHS", 0)


@pytest.fixture(autouse=True)
def with_the_tests_jobs(monkeypatch):
    monkeypatch.setattr(processes, "_START", child_jobs.START)
    monkeypatch.setattr(processes, "_messages", child_jobs.messages)


@pytest.fixture(autouse=True)
def no_thread_left():
    yield
    assert not [each for each in threading.enumerate() if each.name == "mentalbm-job"]


def test_threads_deliver_every_item_but_the_nones():
    jobs = [iter([1, None, 2]), iter([]), iter([0, 3])]
    assert sorted(everything(run_together(jobs, threads=2))) == [0, 1, 2, 3]


def test_an_error_ends_the_other_threads():
    with pytest.raises(ZeroDivisionError):
        everything(run_together([repeat(None), (1 / n for n in [0])], threads=2))


def test_processes_deliver_every_item_of_more_jobs_than_cores():
    jobs = [partial(child_jobs.ten_from, 10 * n) for n in range(parallel.MOST_PROCESSES + 2)]
    assert sorted(everything(run_in_processes(jobs))) == list(range(10 * len(jobs)))


def test_a_child_is_asked_for_nothing_during_a_pause_and_goes_on_after_it(monkeypatch):
    requests, send = [], processes._send
    monkeypatch.setattr(processes, "_send", lambda *args: (requests.append(args), send(*args)))
    with closing(run_in_processes([partial(child_jobs.idling)])) as arrivals:
        while len(requests) < 3:
            next(arrivals)
        time.sleep(0.3)
        paused_at = len(requests)
        time.sleep(0.4)
        assert len(requests) <= paused_at + 1  # one may have been on its way
        while len(requests) < paused_at + 3:
            next(arrivals)


@posix
def test_closing_ends_the_child():
    with closing(run_in_processes([PIDS])) as arrivals:
        pid = first_item(arrivals)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_closing_does_not_wait_for_a_child_that_is_busy():
    with closing(run_in_processes([partial(child_jobs.sleeping)])) as arrivals:
        assert [next(arrivals) for _ in range(20)] == [[]] * 20


@posix
def test_a_killed_child_is_reported():
    with closing(run_in_processes([PIDS])) as arrivals:
        pid = first_item(arrivals)
        assert pid != os.getpid()
        os.kill(pid, signal.SIGKILL)
        with pytest.raises(ChildProcessError, match="ended unexpectedly"):
            everything(arrivals)


@posix
def test_only_work_in_the_background_has_low_priority():
    def niceness():
        return everything(run_in_processes([partial(child_jobs.niceness)]))[0]

    with ThreadPoolExecutor() as pool:
        assert pool.submit(niceness).result() == min(os.nice(0) + 5, 19)
    assert niceness() == os.nice(0)


@posix
@pytest.mark.parametrize("ending", ["os.kill(os.getpid(), 9)", "os.kill(os.getpid(), 2)", "pass"])
def test_a_script_with_no_main_guard_leaves_no_child_however_it_ends(tmp_path, ending):
    # The child opens a named pipe, whose reader sees the end only when the child has gone.
    os.mkfifo(tmp_path / "alive")
    (tmp_path / "script.py").write_text(
        "import os, functools\n"
        "from tests.jobs import child_jobs\n"
        "from mentalbm.jobs import processes\n"
        "from mentalbm.jobs.parallel import run_in_processes\n"
        "processes._START, processes._messages = child_jobs.START, child_jobs.messages\n"
        "arrivals = run_in_processes([functools.partial(child_jobs.hold, 'alive')])\n"
        "print(next(filter(None, arrivals)) != [os.getpid()], flush=True)\n" + ending
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(
        [sys.executable, "script.py"], cwd=tmp_path, env=environment, stdout=subprocess.PIPE
    ) as script:
        assert (tmp_path / "alive").read_bytes() == b""
        assert script.stdout.read() == b"True\n"


@pytest.mark.parametrize("program", ["some-host-program", "python-that-is-missing"])
def test_jobs_run_here_where_no_child_can_start(monkeypatch, tmp_path, program):
    monkeypatch.setattr(sys, "executable", str(tmp_path / program))
    with closing(run_in_processes([PIDS])) as arrivals:
        assert first_item(arrivals) == os.getpid()


def test_jobs_run_here_if_the_child_cannot_import_us(monkeypatch):
    monkeypatch.setattr(processes, "_START", "import no_such_module")
    with closing(run_in_processes([PIDS])) as arrivals:
        assert first_item(arrivals) == os.getpid()


def test_main_serves_as_the_child_of_a_frozen_app(in_processes, monkeypatch):
    command = [sys.executable, str(ROOT / "main.py"), processes.CHILD_FLAG]
    monkeypatch.setattr(processes, "_command", lambda: command)
    monkeypatch.setattr(study, "train_outcomes", None)  # so that only a child can train
    assert finish_study(make_plan(["bar"], resolve("standard", {"max_epochs": 10}), 1)).complete


@pytest.mark.parametrize(
    ("job", "said"),
    [(child_jobs.failing, "ZeroDivisionError"), (child_jobs.unlisted_result, "set.* not listed")],
)
def test_a_childs_unforeseen_error_is_told_with_its_traceback(job, said):
    with pytest.raises(RuntimeError, match=said) as raised:
        everything(run_in_processes([partial(job)]))
    assert "Traceback" in raised.value.__notes__[0]


def test_studies_in_processes_equal_their_networks_trained_alone(in_processes):
    plans = [
        make_plan(["numerosity", "log"], resolve("standard", {"max_epochs": 200}), 4),
        make_plan(["bar"], resolve("noisy", {"max_epochs": 30, "held_out": 0.2}), 3, seed=7),
        make_plan(["bar"], resolve("supervised", {"max_epochs": 20, "hidden_links": True}), 3),
    ]
    reports = list(run_studies(plans))
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    for plan, done in zip(plans, reports[-1].studies, strict=True):
        assert done.plan is plan and done.complete
        for outcome in done.outcomes:
            network = outcome.network
            (alone,) = everything(
                train_outcomes([create_network(network.code, plan.settings, network.seed)])
            )
            assert (outcome.mastered_at, outcome.learning) == (alone.mastered_at, alone.learning)
            assert (outcome.recall.steps == alone.recall.steps).all()
            assert not outcome.recall.steps.flags.writeable
            for name, array in network.state().items():
                assert (array == alone.network.state()[name]).all()
                assert not array.flags.writeable


def test_a_childs_error_keeps_its_type_and_message(in_processes):
    settings = resolve("standard", {"learning_rate": 100, "weight_decay": 1})
    with pytest.raises(DivergedError, match="Lower the learning rate"):
        finish_study(make_plan(["bar"], settings, 1))


def test_networks_that_cannot_travel_are_trained_here(in_processes, monkeypatch):
    def create(*arguments):
        network = create_network(*arguments)
        return replace(network, task=LocalTask(**vars(network.task)))

    class LocalTask(Task):
        pass

    monkeypatch.setattr(study, "create_network", create)
    done = finish_study(make_plan(["bar"], resolve("standard", {"max_epochs": 10}), 2))
    assert [type(each.network.task) for each in done.outcomes] == [LocalTask] * 2
