"""Made-up files in the shapes of public data that invite a wrong reading, and their relatives."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from mentalbm.errors import InputError
from mentalbm.files import csv_text
from mentalbm.human.table import table_rows

FILES = Path(__file__).parent / "misread"


def figures(table, problem=(8, 2)):
    """People, trials kept, and the problem's mean time."""
    place = table.operands.tolist().index(list(problem))
    return table.people, table.n.sum(), round(table.rt_ms[place], 1)


@pytest.mark.parametrize(
    ("name", "expected", "said"),
    [
        ("01a_verification_answer.tsv", [(1, 15, 1475)], "false equation (16)"),
        ("06_key_masher", [(3, 46, 1238.3)], "All 16 trials of 4 in 06_key_masher/subject-4.csv"),
        ("07_bids_runs", [(3, 42, 1460)], "counts as one person: sub-01, sub-02."),
        ("08_other_task", [(2, 28, 1325)], "sub-02_task-colour_events.tsv: skipped"),
        ("09_picture_names.csv", [(2, 32, 1302.5)], "problem = image"),
        ("10_digits_and_words.csv", [(3, 23, 1296.7), (3, 22, 1813.3)], "Addition (words)"),
        ("13_nfc_nfd.csv", [(2, 22, 1437.5)], "2 people"),
    ],
)
def test_read_without_a_question(preview, name, expected, said):
    result = preview(FILES / name)
    assert [figures(table) for table in result.require_tables()] == expected
    assert said in "\n".join(result.report())


def test_divisions_are_left_out_and_products_make_their_own_table(preview):
    result = preview(FILES / "03_divide_rows.tsv")
    sums, products = result.tables
    assert (figures(sums), len(sums.operands)) == ((1, 14, 1150), 7)
    assert (products.operation, result.left_out["another operation"]) == ("multiplication", 18)
    (only,) = preview(FILES / "03_divide_rows.tsv", operation="addition").tables
    assert figures(only) == (1, 14, 1150)


@pytest.mark.parametrize(
    ("name", "given", "asked", "answer", "expected"),
    [
        ("01b_verification_truth.tsv", {}, "verification.*--truth", {"truth": "verification"},
         (1, 16, 1430)),
        ("02_time_and_time_m.csv", {}, "time_m.*--rt", {"rt": "time_m"}, (3, 69, 1857.8)),
        ("04_coded_operation.csv", {}, "op holds 1, 2.*--meaning",
         {"meanings": ("1=addition", "2=multiplication")}, (3, 22, 1350)),
        ("04_coded_operation.csv", {"operation": "addition"}, "op holds 1, 2.*--meaning",
         {"meanings": ("1=addition", "2=other")}, (3, 22, 1350)),
        ("05_reused_numbers", {}, "subject_nr.*none.*--participant", {"participant": "none"},
         (6, 88, 1340.8)),
        ("05_reused_numbers", {}, "sittings", {"participant": "subject_nr"}, (3, 88, 1608.9)),
    ],
)  # fmt: skip
def test_asked_about(preview, name, given, asked, answer, expected):
    with pytest.raises(InputError, match=asked):
        preview(FILES / name, **given).require_tables()
    assert figures(preview(FILES / name, **given, **answer).require_tables()[0]) == expected


def test_comparing_numbers_is_no_arithmetic(preview):
    with pytest.raises(InputError, match="shows arithmetic: response holds left or right"):
        preview(FILES / "11_number_comparison.csv").require_tables()


def test_single_trials_do_not_pass_for_means(preview):
    with pytest.raises(InputError, match=r"looks like a single trial.*--rows"):
        preview(FILES / "12_single_trials.csv").require_tables()
    (table,) = preview(FILES / "12_single_trials.csv", rows="trials").tables
    assert figures(table, (7, 8)) == (1, 19, 1240)


def mixed(header, usual, other):
    """32 trials in a drawn order: those of the usual kind take 800 ms, the other kind 2,000."""
    problems = [(2, 3), (8, 2), (3, 6), (9, 6), (7, 8), (5, 4), (4, 7), (6, 3)]
    trials = list(product(problems, (True, False, True, False)))
    rows = [["a", "b", "rt", "correct", *header.split(",")]]
    for place in np.random.default_rng(1).permutation(len(trials)):
        (a, b), is_usual = trials[place]
        cells = (usual if is_usual else other).format(
            sum=a + b, miss=a + b + 2, product=a * b, large=int(a + b > 10), place=place
        )
        rows.append([a, b, 800 if is_usual else 2000, 1, *cells.split(",")])
    return "\n".join(",".join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    ("header", "usual", "other"),
    [
        ("z", "{sum}", "{miss}"),
        ("trial_type", "Etrue", "Hfalse"),
        ("response", "yes", "no"),
        ("symbol", "+", "x"),
        ("task", "add_small", "mult_small"),
        ("kind", "Addition", "dividing"),
        ("notation", "A", "B"),
        ("shape", "arabic", "roman"),
    ],
)
def test_a_column_that_changes_the_reading_is_used(preview, header, usual, other):
    assert set(preview(mixed(header, usual, other)).require_tables()[0].rt_ms) == {800}


@pytest.mark.parametrize(
    ("header", "usual", "other", "answer"),
    [
        ("v", "1", "0", {"truth": "v"}),
        ("cond", "match", "mismatch", {"truth": "cond"}),
        ("truth", "2", "1", {"meanings": ("2=true", "1=false")}),
        ("sign,corrAns", "+,f", "+,j", {"meanings": ("f=true", "j=false")}),
        ("sign,keys", "+,left", "+,right", {"meanings": ("left=true", "right=false")}),
        ("task", "add", "control", {"meanings": ("control=other",)}),
        ("list,answer", "A,{sum}", "B,{product}", {"meanings": ("a=addition", "b=other")}),
    ],
)
def test_a_column_that_could_change_it_is_asked_about(preview, header, usual, other, answer):
    text = mixed(header, usual, other)
    assert preview(text).readings[0].question
    assert set(preview(text, **answer).require_tables()[0].rt_ms) == {800}


@pytest.mark.parametrize(
    ("header", "usual", "other"),
    [
        ("large", "{large}", "{large}"),
        ("item,font", "{place},serif", "{place},sans"),
        ("response,load", "{sum},0", "{sum},1"),
        ("date_format,block", "iso,1", "iso,2"),
        ("total", "{sum}", "{sum}"),
    ],
)
def test_a_column_that_changes_nothing_raises_no_question(preview, header, usual, other):
    (table,) = preview(mixed(header, usual, other)).require_tables()
    assert set(table.rt_ms) == {1400}


def test_a_wrong_verdict_reverses_the_truth(preview):
    (table,) = preview(mixed("response", "yes", "no") + "\n2,3,900,0,no\n2,3,900,0,yes").tables
    assert table.error_rate[0] == pytest.approx(1 / 3)


def test_a_code_that_varies_only_between_files_is_asked_about(preview, means):
    files = [f"op,a,b,rt,correct\n{code},2,3,{rt},1" for code, rt in ((1, 800), (2, 900))]
    assert preview(*files, operation="addition").readings[0].question.key == "meaning"
    assert means(*files, meanings=("1=addition", "2=other")) == {(2, 3): 800}


def test_digits_and_words_stay_apart_without_a_column_and_when_read_again(preview, means):
    text = "problem,rt,correct\n2 + 3,800,1\ntwo + three,1200,1"
    tables = preview(text).tables
    for each in (tables, preview(csv_text(table_rows(tables))).tables):
        assert {table.format: table.rt_ms[0] for table in each} == {"digits": 800, "words": 1200}
    assert means(text, format="none") == {(2, 3): 1000}


@pytest.mark.parametrize(
    "cell",
    ["C:\\stim\\2+3.BMP", "i/add_2_plus_3.jpg", "<img src='p/2+3=5.png'>", "two+three.wav"],
)
def test_problems_in_the_names_of_pictures(means, cell):
    assert means(f"stimulus,rt,correct\n{cell},800,1") == {(2, 3): 800}


def test_a_hyphen_in_a_pictures_name_is_no_minus(preview):
    assert not preview("stimulus,rt,correct\n8-2.png,800,1").tables


@pytest.mark.parametrize(
    ("names", "people"),
    [
        (["p7_day1.csv", "p7_day2.csv", "p8_day1.csv"], 2),
        (["sub-a/first.csv", "sub-a/second.csv", "sub-b/first.csv"], 2),
        (["ann/subject-1.csv", "ben/subject-1.csv", "cy/subject-1.csv"], 3),
    ],
)
def test_people_in_the_names_of_files(preview, save, names, people):
    paths = [save(f"problem,rt,correct\n2+3,80{n},1", name) for n, name in enumerate(names)]
    assert preview(*paths).tables[0].people == people
    assert preview(*paths, participant="none").tables[0].people == 3


def test_numbers_that_start_again_in_each_class(preview):
    files = [f"subject,a,b,rt,correct\n1,2,3,80{n},1\n2,2,3,90{n},1" for n in range(2)]
    question = preview(*files).readings[0].question
    counts = [preview(*files, **each.changes).tables[0].people for each in question.candidates]
    assert counts == [4, 2]
    sessions = [f"session,subject,a,b,rt,correct\n{n},1,2,3,80{n},1" for n in range(3)]
    assert preview(*sessions).tables[0].people == 1


def test_a_few_milliseconds_are_not_taken_for_seconds(means):
    honest, masher = (f"problem,rt,correct\n2+3,{rt},1" for rt in (800, 3))
    assert means(honest, masher) == {(2, 3): 800}
    assert means(honest, "problem,rt,correct\n2+3,1.2,1") == {(2, 3): 1000}


@pytest.mark.parametrize(
    "text",
    [
        "problem,rt,correct\n15 - 7,900,1\n9 − 2 = 7,800,1\n9 - 2 = 6,700,1",
        "a,op,b,rt,correct\n15,-,7,900,1\n9,-,2,800,1",
        "a,b,answer,rt\n15,7,8,900\n9,2,7,800\n9,2,6,700",
        "minuend,subtrahend,rt,correct\n15,7,900,1\n9,2,800,1",
    ],
)
def test_subtraction(preview, means, text):
    assert means(text) == {(9, 2): 800, (15, 7): 900}
    assert preview(text).tables[0].operation == "subtraction"


def test_operands_that_always_fall_may_be_a_subtraction(preview):
    text = "a,b,rt,correct\n" + "\n".join(f"{b + 3},{b},800,1" for b in range(1, 10))
    assert preview(text).readings[0].question.key == "operation"


def test_a_files_name_can_contradict_the_assumed_addition(preview, save):
    assert preview(save("a,b,rt\n2,3,800", "multiplication.csv")).readings[0].question
    assert preview(save("a,b,rt\n2,3,800", "sub_01.csv")).tables


def test_equations_that_are_all_false_do_not_pass_for_true(preview):
    assert "false equation (2)" in preview("a,b,shown,rt\n2,3,7,800\n7,8,13,900").error


def test_ranges_are_no_subtractions(means):
    assert means("age,a,b,rt,acc\n18-25,2,3,800,1\n26-35,2,3,800,1") == {(2, 3): 800}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_cut_within_a_character_keeps_its_other_rows(preview, save, encoding):
    text = "subject,rt,correct,problem\n1,800,1,2 + 3\n2,900,1,2 × 3\n3,950,1,5 − 3\n4,700,1,7 ×"
    tables = preview(save(text.encode(encoding)[:-1])).require_tables()
    assert [(each.rt_ms[0], each.roster.names) for each in tables] == [
        (800, ("1",)), (900, ("2",)), (950, ("3",)),
    ]  # fmt: skip


@pytest.mark.parametrize("cell", ["2 ¤ 3", "**two + three**"])
def test_problems_that_cannot_be_read_are_pointed_out(preview, cell):
    result = preview(f"problem,rt,correct\n2 + 3,800,1\n{cell},900,1")
    assert f"a problem that cannot be read: {cell}." in next(result.report())


def test_a_stray_mark_makes_no_new_person_or_format(preview):
    rows = ["1,digit,2+3,800,1", "#VALUE!,digit.,2+3,900,1"]
    (table,) = preview("\n".join(["subject,format,problem,rt,correct", *rows])).tables
    assert (table.people, table.rt_ms[0]) == (1, 850)
