"""Adding people to a table gives what importing all their files at once would have given."""

import numpy as np
import pytest

from mentalbm.human.builtin import builtin_table
from mentalbm.human.reading.choices import Choices
from mentalbm.human.reading.cleaning import LeftOut
from mentalbm.human.reading.importing import import_tables, interpret, run_table
from mentalbm.human.reading.sheets import read_files
from mentalbm.human.timed_test.run import Run, Trial
from mentalbm.jobs.steps import finish


def student(folder, seed, form="short"):
    generator, run = np.random.default_rng(seed), Run(folder, f"s{seed}", form)
    for item in run.items:
        right = generator.random() > 0.15
        run.record(Trial(item, item.true == right, generator.uniform(700, 1500)))
    return run


def added(pool, *paths):
    return finish(interpret(finish(read_files(paths)), pool=pool))


@pytest.mark.parametrize("pool_orders", [False, True])
def test_files_added_later_count_once(tmp_path, pool_orders):
    choices = Choices(pool_orders=pool_orders)
    first = [student(tmp_path, seed).path for seed in range(4)]
    later = [student(tmp_path, seed).path for seed in range(4, 8)]
    preview = added(*import_tables(first, choices), *first[1:], *later)
    (table,), (whole,) = preview.tables, import_tables(first + later, choices)
    assert table.people == 8
    assert preview.left_out[LeftOut.ALREADY_POOLED] == 3 * 36
    for column in ("operands", "rt_ms", "n", "by_person"):
        np.testing.assert_allclose(getattr(table, column), getattr(whole, column))
    np.testing.assert_allclose(table.error_rate, whole.error_rate)


def test_each_task_and_the_later_files_are_named_once(tmp_path, save):
    table = run_table(student(tmp_path, 0))
    credit = table.credit
    for path in (
        save("problem,response,rt\n3 + 4,7,900\n5 + 6,11,950\n"),
        student(tmp_path, 1).path,
    ):
        (table,) = added(table, path).tables
        assert table.task == "verified answers or typed answers"
        assert table.credit == f"{credit} and files added later"


def test_other_problems_widen_the_table(tmp_path):
    paths = [student(tmp_path, 0).path, student(tmp_path, 1, "full").path]
    (table,), (whole,) = added(*import_tables(paths[:1]), paths[1]).tables, import_tables(paths)
    np.testing.assert_allclose(table.by_person, whole.by_person)


def test_a_copy_that_was_cut_short_is_the_same_person(tmp_path):
    path, copy = student(tmp_path, 0).path, tmp_path / "copy.csv"
    copy.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:30]))
    assert LeftOut.ALREADY_POOLED in added(*import_tables([path]), copy).error


def test_what_cannot_be_pooled_is_refused(tmp_path):
    run, products = student(tmp_path, 0), tmp_path / "products.csv"
    products.write_text("problem,rt,correct\n3 x 4,900,1\n5 x 6,950,1\n")
    assert "another operation" in added(run_table(run), products).error
    assert "only means" in added(builtin_table("multiplication_soh"), products).error


def test_a_run_in_memory_is_its_file(tmp_path):
    run = Run(tmp_path, "ann", "short")
    assert run_table(run) is None
    run = student(tmp_path, 0)
    run.record(Trial(next(item for item in run.items if item.true), None))
    ours, (theirs,) = run_table(run), import_tables([run.path])
    for column in ("operands", "rt_ms", "n", "error_rate", "by_person"):
        np.testing.assert_array_equal(getattr(ours, column), getattr(theirs, column))


def test_a_student_who_hammered_the_keys_raises_no_question(tmp_path):
    run = Run(tmp_path, "hasty", "short")
    for item in run.items:
        run.record(Trial(item, True, 20))
    assert import_tables([run.path, student(tmp_path, 0).path])[0].people == 1
