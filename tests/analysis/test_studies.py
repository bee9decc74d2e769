import threading

import pytest

import mentalbm
from mentalbm.analysis.runner import finish_study, run_study
from mentalbm.analysis.study import make_plan
from mentalbm.analysis.summary import summarise, summary_tables
from mentalbm.errors import InputError
from mentalbm.model.settings import MAX_SEED, resolve


def test_without_a_tutor_only_numerosity_learns_and_so_times_decide_nothing():
    codes = ["numerosity", "symbolic", "bar"]
    study = mentalbm.study(codes, preset="standard", networks=5, seed=5000, max_epochs=300)
    others = dict(study.summaries)
    numerosity = others.pop("numerosity")
    assert (numerosity.mastered, numerosity.accuracy) == (5, 1)
    assert numerosity.size_r.value >= 0.85
    assert list(others) == codes[1:]
    for other in others.values():
        assert other.networks == 5
        assert other.accuracy < numerosity.accuracy
        assert other.size_r.value < 0.35
    assert [verdict.result for verdict in study.verdicts] == ["held", "can't tell", "can't tell"]


def test_cancelling_leaves_an_incomplete_study_and_no_thread():
    before = set(threading.enumerate())
    reports = run_study(make_plan(["bar"], resolve("standard", {"max_epochs": 100_000}), 4))
    progress = next(reports)
    reports.close()
    assert not progress.partial.complete
    assert set(threading.enumerate()) <= before


def test_a_study_without_one_right_answer_invents_no_statistics():
    settings = resolve("standard", {"max_epochs": 1, "max_steps": 2, "threshold": 0.00001})
    (group,) = finish_study(make_plan(["bar"], settings, 2)).groups.values()
    learning, times = summary_tables([summarise(group, mentalbm.people())])
    row = list(map(str, learning[1] + times[1][1:]))
    assert row == ["bar", "0%", "0 of 2", *["n/a"] * 5, "0"]


def test_people_are_compared_only_with_a_model_of_their_operation():
    (group,) = finish_study(
        make_plan(["log"], resolve("noisy", {"max_epochs": 60}), 2)
    ).groups.values()
    assert summarise(group, mentalbm.people()).people_n > 0
    assert summarise(group, mentalbm.people("multiplication_soh")).people_n == 0


@pytest.mark.parametrize(
    ("codes", "networks", "seed", "message"),
    [
        ([], 1, 0, "at least one code"),
        (["lg"], 1, 0, "Did you mean log"),
        (None, 0, 0, "number of networks must be"),
        (None, 1001, 0, "from 1 to 1000"),
        (None, 1, -1, "seed must be"),
        (None, 2, MAX_SEED, "Seeds end at"),
    ],
)
def test_a_bad_plan_is_refused(codes, networks, seed, message):
    with pytest.raises(InputError, match=message):
        make_plan(codes, resolve(), networks, seed)


def test_a_study_too_large_for_memory_is_refused_with_a_number_that_fits():
    settings = resolve("standard", {"hidden_units": 512, "hidden_links": True})
    with pytest.raises(InputError, match="limit is 900 MB") as refusal:
        make_plan(None, settings, 1000)
    most = int(str(refusal.value).split()[-2])
    assert make_plan(None, settings, most).networks == most
    with pytest.raises(InputError):
        make_plan(None, settings, most + 1)
