import base64
import csv
import random
import textwrap
import zlib

import pytest

from mentalbm.human.timed_test.forms import FORMS, PRACTICE, form_items
from mentalbm.human.timed_test.result_code import END, START, find_codes, result_code
from mentalbm.human.timed_test.run import ENCODING, Run, Trial


def trials_of(form, seed=0):
    rng = random.Random(seed)
    trials = [
        Trial(item, rng.random() < 0.5, round(rng.uniform(0, 9000), 1), place < len(PRACTICE))
        for place, item in enumerate((*PRACTICE, *form_items(form)))
    ]
    trials[20] = Trial(trials[20].item, None)
    return trials


CODE = result_code("r0123456789ab", "Zoë", "short", trials_of("short"))
OTHER = result_code("rba9876543210", "Li", "short", trials_of("short", seed=1))


def wrapped(joint, width=5):
    return joint.join(textwrap.wrap(CODE, width))


@pytest.mark.parametrize(("form", "count"), [("short", None), ("short", 30), ("full", None)])
def test_a_code_holds_the_rows_of_the_runs_file(tmp_path, form, count):
    run = Run(tmp_path, 'Zoë "Z", 李', form)
    run.trials = trials_of(form)[:count]
    run.save_copy(run.path)
    (found,) = find_codes(result_code(run.id, run.nickname, form, run.trials))
    _, *rows = csv.reader(run.path.read_text(ENCODING).splitlines())
    assert [list(row) for row in found.rows] == rows


def test_a_code_is_one_short_word():
    for form, name in (("full", "Alexandra Papadopoulou"), ("short", "🐙" * 40)):
        code = result_code("r0123456789ab", name, form, trials_of(form))
        assert len(code) < 1000 and code.isalnum()


def test_codes_name_no_equations_so_their_order_must_never_change():
    texts = [item.text for form in FORMS for item in (*PRACTICE, *form_items(form))]
    assert (list(FORMS), zlib.crc32("".join(texts).encode())) == (["short", "full"], 1834807474)


@pytest.mark.parametrize(
    "text",
    [
        f"Here is mine: {CODE}. Thanks!",
        f'2026-03-02,"{CODE}",7',
        f"**`{CODE.lower()}`**",
        f"“{CODE.capitalize()}”",
        *map(wrapped, [" ", "\r\n", "\n> ", "-\n", "=\n", "\u00a0", "\u200b", "\u00ad"]),
        *map(wrapped, ["<br />", "<wbr>", "</p><p dir='ltr'>", "&nbsp;", "_x000D_\n"]),
    ],
    ids=range(17),
)
def test_a_code_survives_mail_chats_and_forms(text):
    (found,) = find_codes(text)
    assert len(found.rows) == 80
    assert found.rows == find_codes(CODE)[0].rows


def test_no_slip_of_one_character_gives_other_times():
    (whole,) = find_codes(CODE)
    for at in range(len(CODE)):
        changed = "C" if CODE[at] == "A" else "A"
        for slip in ("", changed, CODE[at] * 2):
            (found,) = find_codes(CODE[:at] + slip + CODE[at + 1 :])
            assert found.rows == (() if found.damage else whole.rows)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (CODE[:255] + "…", "end is missing"),
        (CODE[100:], "beginning is missing"),
        (CODE[:100] + CODE[108:], "changed, added or lost"),
        (CODE[:100] + "é" + CODE[101:], "changed, added or lost"),
        (CODE[:20] + END, "changed, added or lost"),
    ],
    ids=range(5),
)
def test_a_damaged_code_is_named_and_its_neighbours_are_read(broken, cause):
    first, damaged, last = find_codes(f"Ann: {OTHER}\n\nBo: {broken}\nCy: {CODE}")
    assert cause in damaged.damage
    assert "line 3" in damaged.label
    assert not damaged.rows
    assert (first.rows[0][1], last.rows[0][1], last.line) == ("Li", "Zoë", 4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\2sixsix\0\0" + bytes(3), "newer version"),
        (b"\1sixsix\7\0" + bytes(3), "newer version"),
        (b"\1sixsix\0\0" + bytes(4), "trials of a test"),
        (b"\1sixsix\0\0" + bytes(3 * 81), "trials of a test"),
        (b"\1sixsix\0\x09" + bytes(3), "trials of a test"),
        (b"\1sixsix\0\0\xff\0\0", "trials of a test"),
    ],
    ids=range(6),
)
def test_a_right_checksum_is_not_enough(content, cause):
    body = base64.b32encode(content + zlib.crc32(content).to_bytes(4)).decode()
    (found,) = find_codes(START + body + END)
    assert cause in found.damage


def test_other_text_holds_no_code():
    text = "mentalbm_run,nickname\nr01,MentalBM 1\nthe end of work.mbm"
    assert find_codes(text) == []
