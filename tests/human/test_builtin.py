"""The built-in tables, against figures computed elsewhere from the same means."""

import pytest

import mentalbm
from mentalbm.analysis.curves import Times
from mentalbm.analysis.statistics import pearson
from mentalbm.human.builtin import builtin_table, builtin_tables, course_by_split


@pytest.mark.parametrize(
    ("name", "rows", "people", "r", "without_ties", "source"),
    [
        ("addition_course_digits", 36, 301, 0.53, 0.84, "2016 Thomas J. Faulkenberry"),
        ("addition_course_words", 36, 301, 0.45, 0.84, "2016 Thomas J. Faulkenberry"),
        ("addition_course_false_digits", 72, 301, 0.46, 0.74, "2016 Thomas J. Faulkenberry"),
        ("addition_course_false_words", 72, 301, 0.37, 0.70, "2016 Thomas J. Faulkenberry"),
        ("addition_children", 32, 65, 0.77, 0.77, "ds004791"),
        ("addition_children_typical", 32, 37, 0.77, 0.77, "ds004791"),
        ("addition_children_dyscalculia", 32, 28, 0.66, 0.66, "ds004791"),
    ],
)
def test_size_effect_sample_and_credit(name, rows, people, r, without_ties, source):
    table = builtin_table(name)
    times = Times.of_people(table)
    assert (len(table.rt_ms), table.people) == (rows, people) and source in table.credit
    assert times.size_r().value == pytest.approx(r, abs=0.005)
    assert times.without_ties().size_r().value == pytest.approx(without_ties, abs=0.005)


def test_subtraction_slows_with_the_difference():
    table = builtin_table("subtraction_children")
    a, b = table.operands.T
    assert pearson(a - b, table.rt_ms) == pytest.approx(0.62, abs=0.005)


def test_near_misses_are_accepted_most():
    rows = course_by_split()
    assert rows["split"].tolist() == [0, 1, 2, 3, 4]
    assert rows["error_rate"][[1, 4]].tolist() == [0.0825, 0.0352]


def test_the_first_table_of_an_operation_is_its_default():
    assert mentalbm.people() is builtin_tables("addition")[0]
    assert mentalbm.people().name == "addition_course_digits"
    products = [table.name for table in builtin_tables("multiplication")]
    assert products == ["multiplication_soh", "multiplication_children"]


def test_an_offered_table_has_its_own_title_and_one_row_a_problem():
    tables = builtin_tables()
    assert len({table.title for table in tables}) == len(tables)
    for table in tables:
        assert len({tuple(row) for row in table.operands}) == len(table.operands)
