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
        ("16_sound_names.csv", [(2, 32, 960)], "problem = stimulus"),
        ("17_python_tuple.csv", [(1, 24, 930)], "1 handed in, 1 read"),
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
        ("01b_verification_truth.tsv", {}, "--operation.*--truth verification",
         {"truth": "verification", "operation": "addition"},
         (1, 16, 1430)),
        ("02_time_and_time_m.csv", {}, "--rt time_m", {"rt": "time_m"}, (3, 69, 1857.8)),
        ("04_coded_operation.csv", {}, "op holds 1, 2.*--meaning",
         {"meanings": ("1=addition", "2=multiplication")}, (3, 22, 1350)),
        ("04_coded_operation.csv", {"operation": "addition"}, "op holds 1, 2.*--meaning",
         {"meanings": ("1=addition", "2=other")}, (3, 22, 1350)),
        ("05_reused_numbers", {}, "subject_nr.*--participant none", {"participant": "none"},
         (6, 88, 1340.8)),
        ("05_reused_numbers", {}, "sittings", {"participant": "subject_nr"}, (3, 88, 1608.9)),
        ("18_truth_1_2.csv", {}, "--truth TF", {"truth": "TF", "meaning": "1=true"}, (3, 24, 930)),
        ("19_truth_sorted.csv", {}, "--truth match", {"truth": "match"}, (3, 24, 970)),
        ("20_split.csv", {}, "--truth split", {"truth": "split"}, (3, 24, 930)),
    ],
)  # fmt: skip
def test_asked_about(preview, name, given, asked, answer, expected):
    with pytest.raises(InputError, match=f"(?s){asked}"):
        preview(FILES / name, **given).require_tables()
    assert figures(preview(FILES / name, **given, **answer).require_tables()[0]) == expected


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("11_number_comparison.csv", "shows arithmetic.*response holds left or right"),
        ("12_single_trials.csv", "(?s)looks like a single trial.*--rows"),
        ("14_other_operation.csv", "answers under result"),
        ("15_comparison_ratio.csv", "--operation"),
    ],
)
def test_no_table_without_the_users_word(preview, name, cause):
    with pytest.raises(InputError, match=cause):
        preview(FILES / name).require_tables()


def test_single_trials_do_not_pass_for_means(preview):
    (table,) = preview(FILES / "12_single_trials.csv", rows="trials").tables
    assert figures(table, (7, 8)) == (1, 19, 1240)


def mixed(header, usual, other=None, problem="addend1,addend2", drawn=True):
    """32 trials: those of the usual kind take 800 ms, the other kind 2,000."""
    problems = [(2, 3), (8, 2), (3, 6), (9, 6), (7, 8), (5, 4), (4, 7), (6, 3)]
    trials = list(product((True, True, False, False), problems))
    rows = [f"{problem},rt,correct,{header}".strip(",")]
    for place in np.random.default_rng(1).permutation(32) if drawn else range(32):
        is_usual, (a, b) = trials[place]
        cells = (usual if is_usual or other is None else other).format(
            a=a, b=b, sum=a + b, miss=a + b + 2, product=a * b, large=int(a + b > 10),
            place=place, gap=abs(a - b), clock=(a + b) % 10, larger=max(a, b), odd=a % 3 + 1,
        )  # fmt: skip
        operands = f"{a},{b}," if problem else ""
        rows.append(f"{operands}{800 if is_usual else 2000},1,{cells}")
    return "\n".join(rows)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("given", "{gap}"), ("Ergebnis", "{clock}"), ("answer", "{larger}"), ("ratio", "0.{a}"),
        ("distance", "{gap}"), ("task,sum", "compare,{sum}"), ("fixation", "+"),
        ("Aufgabe,sum", "Zahlenvergleich,{sum}"), ("sum,product", "{sum},{product}"),
        ("problem_type,given", "years_later,{sum}"),
        ("trial_type", "survey-multi-choice"), ("result,response", "{clock},{clock}"),
        ("sum,response", "{sum},{large}"),
    ],
)  # fmt: skip
def test_without_evidence_there_is_no_operation(preview, header, cells):
    result = preview(mixed(header, cells, problem="n1,n2"))
    assert not result.tables
    assert result.readings[0].error or result.readings[0].question.key == "operation"


@pytest.mark.parametrize(
    ("header", "cells", "operation"),
    [
        ("Antwort", "{sum}", "addition"),
        ("typed", "{product}", "multiplication"),
        ("Rechenart", "Multiplikation", "multiplication"),
        ("operator", "+", "addition"),
        ("task,response", "test,{sum}", "addition"),
    ],
)
def test_evidence_of_the_operation(preview, header, cells, operation):
    assert preview(mixed(header, cells, problem="n1,n2")).tables[0].operation == operation


@pytest.mark.parametrize("drawn", [True, False])
@pytest.mark.parametrize(
    ("header", "true", "false"),
    [
        ("v", "1", "0"), ("v", "0", "1"), ("Bedingung", "w", "f"), ("正誤", "正", "誤"),
        ("cond", "match", "mismatch"), ("truth", "2", "1"), ("kod", "1", "-1"), ("lure", "", "x"),
        ("valid_trial", "+", "-"), ("écart", "0", "-{odd}"), ("corrAns", "f", "j"),
        ("keys", "left", "right"), ("trial", "1", "2"), ("trial_id", "t", "lure"),
        ("block", "vrai", "faux"), ("answer,block_type", "{sum},A", "{sum},B"),
        ("count_true", "1", "0"),
    ],
)  # fmt: skip
def test_the_likely_answer_on_the_truth_is_ready(preview, header, true, false, drawn):
    text = mixed(header, true, false, drawn=drawn)
    *answers, none = preview(text).readings[0].question.candidates
    tables = [preview(text, **answer.changes).tables for answer in answers]
    assert set(tables[0][0].rt_ms) == {800} or (true, false) == ("0", "1")
    assert {800} in [set(table.rt_ms) for table, *_ in filter(None, tables)]
    unsorted = preview(text, **none.changes)
    assert set(unsorted.tables[0].rt_ms) == {1400}
    assert "false equations" not in "".join(unsorted.report())


@pytest.mark.parametrize("header", ["block", "session"])
def test_numbered_runs_are_asked_about_though_they_seldom_tell_the_truth(preview, header):
    text = mixed(header, "1", "2", drawn=False)
    answers = preview(text).readings[0].question.candidates
    times = [set(preview(text, **answer.changes).tables[0].rt_ms) for answer in answers]
    assert times == [{1400}, {800}, {2000}]


@pytest.mark.parametrize(
    ("usual", "other", "time"),
    [
        ("\"('{a}+{b}=', {sum})\"", "\"('{a}+{b}=', {miss})\"", 800),
        ("img/{a}+{b}_{sum}.png", "img/{a}+{b}_{miss}.png", 800),
        ("<p>Is {a} + {b} = {sum}?</p>", "<p>Is {a} + {b} = {miss}?</p>", 800),
        ("{a} + {b}", "Well done: {a} + {b}", 800),
        ("EN_F_{a}+{b}.mp3", "EN_M_{a}+{b}.mp3", 1400),  # only the voice differs
    ],
)
def test_what_surrounds_a_problem_can_set_it_aside(preview, usual, other, time):
    assert set(preview(mixed("stimulus", usual, other, problem="")).tables[0].rt_ms) == {time}


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("{a}+{b}_richtig.png", "{a}+{b}_falsch.png"),
        ("true/{a}+{b}.wav", "false/{a}+{b}.wav"),
        ("\"('{a}+{b}', True)\"", "\"('{a}+{b}', False)\""),
    ],
)
def test_a_verdict_beside_the_problem_is_asked_about(preview, true, false):
    text = mixed("stimulus", true, false, problem="")
    likely = preview(text).readings[0].question.candidates[0]
    assert set(preview(text, **likely.changes).tables[0].rt_ms) == {800}


@pytest.mark.parametrize(
    "date", ["04-Sep", "Sep-04", "04. Okt", "4-févr.", "9/4/2026", "2026-09-04 00:00:00", "9月4日"]
)
@pytest.mark.parametrize("other", ["15-7", "3+4", "08-Mar"])
def test_problems_that_excel_made_dates(preview, date, other):
    result = preview(f"problem,rt,correct\n{other},800,1\n{date},900,1")
    assert not result.tables and "Excel" in result.readings[0].error


@pytest.mark.parametrize(
    ("header", "usual", "other"),
    [
        ("z", "{sum}", "{miss}"),
        ("trial_type", "Etrue", "Hfalse"),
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
        ("truth", "2", "1", {"meanings": ("2=true", "1=false")}),
        ("sign,corrAns", "+,f", "+,j", {"truth": "corrAns", "meaning": "f=true"}),
        ("sign,keys", "+,left", "+,right", {"truth": "keys", "meaning": "left=true"}),
        ("response", "yes", "no", {"truth": "response"}),
        ("task", "add", "control", {"meanings": ("control=other",)}),
        (
            "v,answer",
            "A,{sum}",
            "B,{product}",
            {"sign": "v", "meanings": ("a=addition", "b=other")},
        ),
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
        ("trials.thisRepN,ISI", "0,500", "1,750"),
        ("count_trial,time_probe", "{place},1", "{place},2"),
        ("response,load", "{sum},0", "{sum},1"),
        ("date_format", "iso", "iso"),
        ("total", "{sum}", "{sum}"),
    ],
)
def test_a_column_that_changes_nothing_raises_no_question(preview, header, usual, other):
    (table,) = preview(mixed(header, usual, other, drawn=False)).require_tables()
    assert set(table.rt_ms) == {1400}


def test_a_wrong_verdict_reverses_the_truth(preview):
    text = mixed("response", "yes", "no") + "\n2,3,900,0,no\n2,3,900,0,yes"
    (table,) = preview(text, truth="response").tables
    assert table.error_rate[0] == pytest.approx(1 / 3)


def test_a_code_that_varies_only_between_files_is_asked_about(preview, means):
    files = [f"op,a,b,rt,correct\n{code},2,3,{rt},1" for code, rt in ((1, 800), (2, 900))]
    assert preview(*files, operation="addition").readings[0].question.key == "meaning"
    assert means(*files, meanings=("1=addition", "2=other")) == {(2, 3): 800}


def test_digits_and_words_stay_apart_without_a_column_and_when_read_again(preview, means):
    text = "problem,rt,correct\n2 + 3,800,1\ntwo + three,1200,1"
    tables = preview(text).tables
    for read in (tables, preview(csv_text(table_rows(tables))).tables):
        assert {table.format: table.rt_ms[0] for table in read} == {"digits": 800, "words": 1200}
    assert means(text, format="none") == {(2, 3): 1000}


def test_pairs_of_numbers_need_evidence_too(preview):
    assert not preview(mixed("grid", "{a}x{b}", problem="")).tables
    for cell in ("{a}-{b}", '"({a}, {b})"', "img/p_{a}_{b}.png"):
        assert not preview(mixed("stimulus", cell, problem="")).tables
        typed = mixed("stimulus,response", cell + ",{product}", problem="")
        assert preview(typed).tables[0].operation == "multiplication"
    compared = preview(mixed("task,stimulus", "comparison,{sum}-{b}", problem=""))
    assert "task names another task" in compared.readings[0].error


def test_feedback_does_not_vouch_for_the_equations(preview):
    text = mixed("stimulus,TF", "{a}+{b},1", "{a}+{b},2", problem="") + "\n,,2+3=5,"
    assert preview(text).readings[0].question.key == "truth"


def test_a_hyphen_in_a_pictures_name_is_no_minus(preview):
    text = "stimulus,rt,correct\nen_8-2.png,800,1"
    assert preview(text).readings[0].question.key == "operation"
    assert preview(text + "\nen_8+2.png,900,1").tables[1].operation == "subtraction"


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
    files = [f"subject,item,rt,correct\n1,2+3,80{n},1\n2,2+3,90{n},1" for n in range(2)]
    question = preview(*files).readings[0].question
    counts = [preview(*files, **answer.changes).tables[0].people for answer in question.candidates]
    assert counts == [4, 2]
    sessions = [f"session,subject,item,rt,correct\n{n},1,2+3,80{n},1" for n in range(3)]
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
    assert preview(text).readings[0].question.candidates[0].label == "subtraction"


def test_a_files_name_can_tell_the_operation(preview, save):
    text = "a,b,rt\n2,3,800"
    assert preview(save(text, "multiplication.csv")).tables[0].operation == "multiplication"
    assert not preview(save(text, "sub_01.csv")).tables
    assert not preview(save("a,b,answer,rt\n2,3,5,800", "multiplication.csv")).tables


def test_equations_that_are_all_false_do_not_pass_for_true(preview):
    text = "item,shown,rt\n2+3,7,800\n7+8,13,900"
    likely = preview(text).readings[0].question.candidates[0]
    assert "false equation (2)" in preview(text, **likely.changes).error


@pytest.mark.parametrize("cell", ["2 ¤ 3", "two & three"])
def test_problems_that_cannot_be_read_are_pointed_out(preview, cell):
    result = preview(f"problem,rt,correct\n2 + 3,800,1\n{cell},900,1")
    assert cell in next(result.report())


def test_a_stray_mark_makes_no_new_person_or_format(preview):
    rows = ["1,digit,2+3,800,1", "#VALUE!,digit.,2+3,900,1"]
    (table,) = preview("\n".join(["subject,format,problem,rt,correct", *rows])).tables
    assert (table.people, table.rt_ms[0]) == (1, 850)


def test_a_rare_value_may_mark_the_false_equations(preview):
    text = "item,rt,correct,kind\n" + "2+3,800,1,a\n" * 30 + "2+3,900,1,b"
    likely = preview(text).readings[0].question.candidates[0]
    assert set(preview(text, **likely.changes).tables[0].rt_ms) == {800}


def test_true_and_false_equations_may_be_in_files_of_their_own(means):
    kinds = (("true", 800), ("false", 2000))
    files = [f"subject,condition,item,rt,correct\nann,{kind},2+3,{rt},1" for kind, rt in kinds]
    assert means(*files, participant="subject") == {(2, 3): 800}


def test_keys_may_be_swapped_between_people(means):
    rows = ["subject,problem,response,rt"]
    for who, yes, no, ms in (("ann", "f", "j", 800), ("ben", "j", "f", 1000)):
        rows += [f"{who},2+3=5,{yes},{ms}", f"{who},2+3=6,{no},1500", f"{who},2+3=5,{no},400"]
    assert means("\n".join(rows)) == {(2, 3): 900}
