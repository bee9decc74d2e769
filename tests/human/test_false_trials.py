"""False equations are kept beside a table, person by person."""

from pathlib import Path

import numpy as np

from mentalbm.analysis.likeness import performance_of
from mentalbm.human.reading.cleaning import Cleaning
from mentalbm.human.reading.importing import interpret
from mentalbm.human.reading.sheets import read_files
from mentalbm.human.timed_test.forms import PRACTICE, form_items
from mentalbm.human.timed_test.result_code import result_code
from mentalbm.human.timed_test.run import Trial
from mentalbm.jobs.steps import finish
from mentalbm.storage import Work, load, save


def trials_of(who, slower=0):
    """False equations take so long that they would be outliers among the true ones."""
    rows = [f"{who},2 + 3 = 5,{600 + slower + n},1" for n in range(60)]
    rows += [f"{who},2 + 3 = 6,{3000 + slower},1", f"{who},8 + 7 = 13,900,0", f"{who},2+3=7,90,1"]
    return "\n".join(["subject,problem,rt,correct", *rows])


def rows(table):
    false = table.false_trials
    parts = false.person, false.equations, np.nan_to_num(false.rt_ms), false.accepted
    return np.column_stack(parts).tolist()


def test_they_are_cleaned_apart_and_follow_the_roster(preview, save):
    (ann,) = preview(trials_of("ann")).tables
    assert ann.rt_ms.tolist() == [629.5]
    assert rows(ann) == [[0, 2, 3, 6, 3000, 0], [0, 8, 7, 13, 0, 1]]
    later = finish(read_files([save(trials_of("ben", 100))]))
    (both,) = finish(interpret(later, pool=ann)).tables
    ben = both.part(1)
    assert rows(ben) == [[1, 2, 3, 6, 3100, 0], [1, 8, 7, 13, 0, 1]]
    assert rows(both) == rows(ann) + rows(ben)
    assert not preview(trials_of("ann"), cleaning=Cleaning(keep_false=True)).tables[0].false_trials


def test_an_equation_that_all_got_wrong_is_still_part_of_the_test(preview):
    (table,) = preview(trials_of("ann") + "\nann,9 + 8 = 17,800,0").tables
    assert table.operands.tolist() == [[2, 3]]
    taken = performance_of(table)
    assert taken.equations.tolist() == [[2, 3, 5], [9, 8, 17], [2, 3, 6], [8, 7, 13]]
    assert taken.error_rate.tolist() == [0, 1, 0, 1]


def test_they_are_saved_also_for_those_who_do_not_count(preview, tmp_path):
    (both,) = preview(trials_of("ann"), trials_of("ben", 100)).tables
    save(tmp_path / "work.mbm", Work(tables=(both.part(1),)))
    (back,) = load(tmp_path / "work.mbm").tables
    assert rows(back) == rows(both)[2:]
    assert rows(back.with_roster(back.roster.counting([0], True))) == rows(both)
    (older,) = load(Path(__file__).parents[1] / "storage" / "version-3.mbm").tables
    assert not older.false_trials


def test_a_result_code_holds_them_without_the_practice(preview):
    trials = [Trial(item, item.true, 900, practice=True) for item in PRACTICE]
    trials += [Trial(item, item.true, 1000) for item in form_items("short")]
    (table,) = preview(result_code("r0123456789ab", "Li", "short", trials)).tables
    shown = [[item.a, item.b, item.shown] for item in form_items("short") if not item.true]
    assert table.false_trials.equations.tolist() == shown
