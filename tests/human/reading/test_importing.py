"""Cleaning, averaging and pooling, the real exports, and the command."""

import csv
import math
import statistics
from collections import defaultdict

import numpy as np
import pytest

from mentalbm.errors import InputError
from mentalbm.files import csv_text
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.reading.choices import Choices
from mentalbm.human.reading.cleaning import Cleaning, LeftOut
from mentalbm.human.reading.importing import import_tables
from mentalbm.human.table import table_rows

ANN = "addend1,addend2,rt,correct\n2,3,800,1\n2,3,1000,1\n7,8,1500,1\n"
BEN = "addend1,addend2,rt,correct\n2,3,1200,1\n7,8,1700,0\n"


def by_the_rule(trials, slowest=5000):
    """The cleaning rule, written plainly. Trials are (person, a, b, ms, correct)."""
    timely = [trial for trial in trials if 200 <= trial[3] <= slowest]
    times = defaultdict(lambda: defaultdict(list))
    for person in {trial[0] for trial in timely}:
        right = [trial for trial in timely if trial[0] == person and trial[4]]
        logs = [math.log(trial[3]) for trial in right]
        centre, spread = statistics.mean(logs), statistics.stdev(logs)
        for _, a, b, ms, _ in right:
            if abs(math.log(ms) - centre) <= 3 * spread:
                times[a, b][person].append(ms)
    return [
        (
            *problem,
            statistics.mean(map(statistics.mean, people.values())),
            statistics.mean(not trial[4] for trial in timely if trial[1:3] == problem),
            sum(map(len, people.values())),
        )
        for problem, people in sorted(times.items())
    ]


def assert_table(table, expected):
    np.testing.assert_allclose([row[1:] for row in list(table_rows([table]))[1:]], expected)
    np.testing.assert_allclose(np.nanmean(table.by_person, axis=0), table.rt_ms)


def test_many_blocks_of_trials_follow_the_rule(preview):
    rng = np.random.default_rng(0)
    person, a, b = rng.integers(1, [[30], [10], [10]], (3, 6000))
    rt = np.exp(6.6 + person / 40 + 0.3 * rng.standard_t(3, 6000).clip(-9, 9)).round(1)
    trials = list(
        zip(*(x.tolist() for x in (person, a, b, rt, rng.random(6000) < 0.9)), strict=True)
    )
    result = preview(csv_text([("subject", "addend1", "addend2", "rt", "correct"), *trials]))
    assert_table(result.tables[0], by_the_rule(trials))
    assert len(result.left_out) == 4
    assert result.kept == result.tables[0].n.sum()
    assert result.tables[0].people == 29


SPREAD = "problem,rt,correct\n2+3=5,150,1\n2+3=5,800,1\n2+3=5,7000,1\n2+3=6,1000,1\n+,,\n"
OUTLIER = "addend1,addend2,rt\n" + "2,3,800\n" * 19 + "2,3,4000\n"


@pytest.mark.parametrize(
    ("text", "rule", "time"),
    [
        (SPREAD, {"min_ms": 100}, 475),
        (SPREAD, {"max_ms": 7000}, 3900),
        (SPREAD, {"keep_false": True}, 900),
        (OUTLIER, {}, 800),
        (OUTLIER, {"sd": 0}, 960),
        ("addend1,addend2,response,rt\n2,3,5,7000\n2,3,5,11000", {}, 7000),  # typed: slower
    ],
)
def test_the_rule_can_be_changed(means, text, rule, time):
    assert means(text, cleaning=Cleaning(**rule)) == {(2, 3): time}


def test_each_row_left_out_is_counted(preview):
    counts = {"no problem": 1, "false equation": 1, "too fast": 1, "too slow": 1}
    assert preview(SPREAD).left_out == counts


@pytest.mark.parametrize("rule", [{"min_ms": -1}, {"max_ms": 100}, {"sd": math.nan}])
def test_a_senseless_rule_is_refused(rule):
    with pytest.raises(InputError, match="must be"):
        Cleaning(**rule)


def test_means_are_taken_as_they_are(preview, means):
    assert means("addend1,addend2,rt,n,accuracy\n2,3,6000,20,1") == {(2, 3): 6000}
    (table,) = preview("addend1,addend2,rt,accuracy\n3,2,800,0.95\n7,8,12000,0.5\n").tables
    assert table.rt_ms.tolist() == [800, 12000]
    assert table.error_rate.tolist() == pytest.approx([0.05, 0.5])
    assert (table.people, table.by_person, table.pooled) == (None, None, False)


@pytest.mark.parametrize("table", builtin_tables(), ids=lambda table: table.name)
def test_an_exported_table_imports_unchanged(preview, table):
    (again,) = preview(csv_text(table_rows([table]))).tables
    assert list(table_rows([again])) == list(table_rows([table]))
    assert again.pooled == table.pooled


def test_orders_are_pooled_on_request(means):
    assert means(ANN + "8,7,1700,1\n", pool_orders=True) == {(2, 3): 900, (7, 8): 1600}


def test_a_folder_pools_people_and_counts_copies_once(preview, save, tmp_path):
    save(ANN, "class/ann/data.csv")
    ben = save(BEN, "class/ben/data.csv")
    save(ANN.replace(",", ";").replace("00;", "00,0;"), "class/renamed.CSV", "utf-16")
    save("name,email\nAnn,none\n", "class/roster.csv")
    save(b"\0\5\26\7", "class/._data.csv")
    result = preview(tmp_path / "class", ben)
    (table,) = result.require_tables()
    np.testing.assert_array_equal(table.by_person, [[900, 1500], [1200, np.nan]])
    assert table.rt_ms.tolist() == [1050, 1500]
    assert table.error_rate.tolist() == [0, 0.5]
    assert (table.title, table.credit) == ("Class", "Data: 2 files")
    assert sum(bool(reading.error) for reading in result.readings) == 2


def test_one_bad_file_is_named_and_stops_nobody_else(preview):
    result = preview(ANN, "addend1,addend2,rt\n2,3,1,200\n")
    assert result.require_tables()[0].people == 1
    assert "data1.csv: skipped. Line 2 has more cells" in "\n".join(result.report())
    assert [bool(reading.error) for reading in result.readings] == [False, True]
    assert "cannot be pooled" in preview(ANN, "addend1,addend2,mean_rt\n2,3,900\n").error


def test_a_participant_in_two_files_is_one_person_only_on_the_users_word(preview):
    files = [
        f"subject,addend1,addend2,rt\n{who},2,3,{rt}\n" for who, rt in (("007", 800), ("7", 900))
    ]
    assert preview(*files).readings[0].question.key == "participant"
    assert preview(*files, participant="subject").tables[0].people == 1
    assert "counts as one person: 7" in preview(*files, participant="subject").notes[0]
    assert preview(*files, participant="none", rows="trials").tables[0].people == 2


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def test_real_opensesame(shared_data):
    path = shared_data / "exports" / "opensesame_verification_101.csv"
    words = ["two", "three", "four", "five", "six", "seven", "eight", "nine"]
    trials = {"digit": [], "word": []}
    for row in rows_of(path):
        a, b = (words.index(x) + 2 if x in words else int(x) for x in row["problem"].split()[:3:2])
        if row["truth"] == "T":
            trial = (0, a, b, float(row["response_time"]), row["correct"] == "1")
            trials[row["format"]].append(trial)
    for table, its in zip(import_tables([path]), trials.values(), strict=True):
        assert_table(table, by_the_rule(its))
    (both,) = import_tables([path], Choices({"format": "none"}))
    assert_table(both, by_the_rule(trials["digit"] + trials["word"]))


def test_real_psychopy(shared_data):
    path = shared_data / "exports" / "psychopy_multiplication_653.csv"
    trials = []
    for row in filter(lambda row: row["factor1"], rows_of(path)):
        a, b, ms = int(row["factor1"]), int(row["factor2"]), 1000 * float(row["multi_RT"])
        trials.append((0, a, b, ms, row["multiplyCorr"] == "1"))
    (table,) = import_tables([path])
    assert (len(trials), table.operation, table.task) == (216, "multiplication", "typed answers")
    assert_table(table, by_the_rule(trials, slowest=10_000))


def test_real_bids(shared_data):
    path = shared_data / "exports" / "bids_children_mult_events.tsv"
    trials = []
    for row in rows_of(path, "\t"):
        if row["trial_type"].endswith("true") and row["accuracy"] != "err":
            (a, b), ms = map(int, row["prime_stim"][:5:4]), 1000 * float(row["response_time"])
            trials.append((0, a, b, ms, row["accuracy"] == "1.0"))
    assert_table(import_tables([path])[0], by_the_rule(trials))


def test_real_misaligned(shared_data):
    with pytest.raises(InputError, match="each problem spills over 5 cells"):
        import_tables([shared_data / "exports" / "opensesame_misaligned_999.csv"])


def test_the_command(command, save):
    done = command("human", save(ANN, "ann.csv"), save(BEN, "ben.csv"), "--max-ms", "1600")
    assert done.stdout.splitlines() == [
        "operation,a,b,rt_ms,error_rate,n",
        "addition,2,3,1050,0,3",
        "addition,7,8,1500,0,1",
    ]
    assert "rt = rt" in done.stderr
    assert "too slow (1)" in done.stderr


def test_the_command_refuses_to_guess(command, save):
    path = save("addend1,addend2,rt1,rt2\n2,3,800,900")
    refused = command("human", path)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "--rt rt1" in refused.stderr and "--rt rt2" in refused.stderr
    assert command("human", path, "--rt", "rt2").stdout.endswith("addition,2,3,900,,\n")


def test_rows_without_a_name_belong_to_the_only_participant_or_to_nobody(preview, means):
    one = "participant,problem,rt,correct\nann,2 + 3,800,1\n,2 + 3,1000,1\n"
    assert means(one) == {(2, 3): 900}
    assert preview(one + "ben,2 + 3,700,1\n").left_out == {LeftOut.NO_PARTICIPANT: 1}
