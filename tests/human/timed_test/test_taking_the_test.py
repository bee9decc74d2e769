import shutil
from itertools import groupby, product

import numpy as np
import pytest

from mentalbm.analysis.curves import Times
from mentalbm.analysis.effects import effects
from mentalbm.errors import InputError
from mentalbm.human.builtin import builtin_table
from mentalbm.human.reading.importing import import_tables, run_table
from mentalbm.human.timed_test.forms import FORMS, PRACTICE, form_items, minutes
from mentalbm.human.timed_test.run import Run, Trial


def student(seed, slope=60, tie=-300, noise=0.25):
    """Simulated trials of the short form, with skewed noise whose mean is 0."""
    rng = np.random.default_rng(seed)
    return [
        Trial(
            item,
            item.true == (rng.random() < 0.95),
            200
            + slope * (item.a + item.b - 11)
            + tie * (item.a == item.b)
            + 1200 * rng.lognormal(-(noise**2) / 2, noise),
        )
        for item in form_items("short")
    ]


def saved_run(folder, trials, nickname="Zoë"):
    run = Run(folder, nickname, "short")
    *run.trials, last = trials
    run.record(last)
    return run


@pytest.mark.parametrize("form", FORMS)
def test_each_problem_comes_once_true_and_once_plausibly_false(form):
    items = form_items(form)
    true, false = (sorted((i.a, i.b) for i in items if i.true == truth) for truth in (True, False))
    assert true == false == sorted(set(true))
    for item in (item for item in items if not item.true):
        assert abs(item.shown - item.a - item.b) <= 2
        assert item.shown > max(item.a, item.b)
        assert item.shown != item.a * item.b
    assert max(len(list(streak)) for _, streak in groupby(i.true for i in items)) <= 4
    for place, item in enumerate(items[1:], start=1):
        past = items[max(place - 3, 0) : place]
        assert {item.a, item.b} not in [{other.a, other.b} for other in past]
        assert item.a + item.b != past[-1].a + past[-1].b
    assert abs(np.corrcoef(range(len(items)), [i.a + i.b for i in items])[0, 1]) < 0.25


def test_the_forms_cover_their_tables():
    assert {(i.a, i.b) for i in form_items("full")} == set(product(range(1, 10), repeat=2))
    short = [item for item in form_items("short") if item.true]
    pairs = sorted(sorted((i.a, i.b)) for i in short)
    assert pairs == builtin_table("addition_faulkenberry_digits").operands.tolist()
    assert not [i for i in PRACTICE if sorted((i.a, i.b)) in pairs]
    for order, count in ((-1, 14), (0, 8), (1, 14)):
        sums = [i.a + i.b for i in short if np.sign(i.a - i.b) == order]
        assert len(sums) == count
        assert np.mean(sums) == pytest.approx(11, abs=0.2)
    assert round(minutes("short")) == 3


def test_a_run_imports_unasked_and_as_the_student_saw_it(preview, tmp_path):
    true = next(item for item in form_items("short") if item.true)
    trials = [Trial(item, item.true, 900, practice=True) for item in PRACTICE]
    trials += [Trial(true, None)] * 2
    run = saved_run(tmp_path, trials + student(0))
    result = preview(run.path)
    (table,) = result.require_tables()
    assert (result.left_out["practice"], result.left_out["marked as discarded"]) == (8, 2)
    assert (table.task, table.people) == ("verified answers", 1)
    np.testing.assert_array_equal(table.rt_ms, run_table(run).rt_ms)


def test_a_crash_at_any_byte_loses_only_that_trial(preview, save, tmp_path):
    true = [item for item in form_items("short") if item.true]
    run = saved_run(tmp_path, [Trial(item, True, 1234.5) for item in true[:2]])
    content = run.path.read_bytes()
    for end in range(content.rindex(b"\n", 0, -1), len(content) - 1):
        assert preview(save(content[:end])).tables[0].rt_ms.tolist() == [1234.5]


def test_a_run_counts_once_however_it_is_copied(preview, save, tmp_path):
    runs = [saved_run(tmp_path, student(seed)) for seed in (1, 2)]  # with the same nickname
    (expected,) = import_tables([tmp_path])
    text = runs[0].path.read_text("utf-8-sig")
    shutil.copy(runs[0].path, tmp_path / "renamed.csv")
    save(text.replace(",", ";").replace(".", ",").replace("Zoë", "Zoe"), "resaved.csv", "cp1252")
    save("\n".join(text.splitlines()[:20])[:-4], "a-copy-made-early.csv")
    save(text + runs[1].path.read_text("utf-8"), "joined.csv")
    Run(tmp_path, "gave up", "short")
    (table,) = preview(tmp_path).require_tables()
    assert table.people == expected.people == 2
    np.testing.assert_array_equal(table.n, expected.n)
    np.testing.assert_allclose(table.rt_ms, expected.rt_ms)


@pytest.mark.parametrize("nickname", ["=1+1", "../../up", 'a,"b"\nc', "", "李" * 300])
def test_a_nickname_stays_text(tmp_path, nickname):
    run = saved_run(tmp_path, student(0)[:10], nickname)
    assert run.path.parent == tmp_path
    assert ",=" not in run.path.read_text("utf-8")
    assert import_tables([run.path])[0].people == 1


@pytest.mark.parametrize("zeros", [0, 4096])
def test_a_power_cut_in_the_middle_of_a_character_keeps_the_finished_trials(tmp_path, zeros):
    run = saved_run(tmp_path, student(0), "李明")
    (whole,) = import_tables([run.path])
    with run.path.open("ab") as file:
        file.write(f"{run.id},李".encode()[:-1] + bytes(zeros))
    (table,) = import_tables([run.path])
    np.testing.assert_array_equal(table.by_person, whole.by_person)


def test_a_failing_disk_loses_no_trial(tmp_path):
    folder = tmp_path / "stick"
    with pytest.raises(InputError, match="does not exist"):
        Run(folder, "Ann", "short")
    folder.mkdir()
    run = saved_run(folder, student(0)[:3])
    shutil.rmtree(folder)
    run.record(student(0)[3])
    assert "Cannot write" in run.save_error
    folder.mkdir()
    run.record(student(0)[4])
    assert run.save_error is None
    assert len(run.path.read_text("utf-8").splitlines()) == 1 + 5


def own_effects(trials):
    kept = [trial for trial in trials if trial.item.true and trial.correct]
    operands = np.array([(trial.item.a, trial.item.b) for trial in kept])
    return effects(Times(operands, np.array([[trial.rt_ms for trial in kept]])))


def test_own_effects_find_what_was_put_in_if_there_are_enough_trials():
    own = own_effects(student(0, noise=0.02))
    assert own.slope.value == pytest.approx(60, abs=5)
    assert own.tie_effect.value == pytest.approx(-300, abs=60)
    assert own.size_r.low > 0.9
    few = own_effects(student(0)[:15])
    assert np.isnan([few.slope.low, few.tie_effect.low]).all()


def test_own_intervals_cover_the_truth_about_as_often_as_they_claim():
    found = [own_effects(student(seed)) for seed in range(100)]
    assert 0.9 <= np.mean([e.slope.low < 60 < e.slope.high for e in found]) < 1
    assert 0.9 <= np.mean([e.tie_effect.low < -300 < e.tie_effect.high for e in found]) < 1
