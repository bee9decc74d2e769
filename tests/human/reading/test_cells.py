import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mentalbm.human.reading import cells


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7 + 8", (7, 8, 0, None)),
        ("7+8=", (7, 8, 0, None)),
        ("7\u00a0+\u00a08 = ?", (7, 8, 0, None)),
        ("What is 7 + 8?", (7, 8, 0, None)),
        ("7 × 8", (7, 8, 1, None)),
        ("7X8 = 54", (7, 8, 1, 54)),
        ("Seven + EIGHT", (7, 8, 0, None)),
        ("six times seven equals forty-two", (6, 7, 1, 42)),
        ("eight + nine = seventeen", (8, 9, 0, 17)),
        ('<p style="font-size:48px">7 &times; 8 = 56</p>', (7, 8, 1, 56)),
        ("9 - 4", (9, 4, 2, None)),
        ("+", None),
        ("3 + ? = 8", None),
        ("1 + 2 + 3", None),
        ("1.5 + 2", None),
        ("1920x1080", None),
        ("For example, 3 + 4 = 7 is true.", None),
    ],
)
def test_equations(text, expected):
    assert cells.equation(text) == expected


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["987", "1,234"], [987, 1234]),
        (["987", "1.234"], [987, 1234]),
        (["987,5", "1.234"], [987.5, 1234]),
        (["0,987", "1,234"], [0.987, 1.234]),
        (["1.2", "1.234", "999"], [1.2, 1.234, 999]),
        (["850.125", "900"], [850.125, 900]),
        (["1.234,5", "1,234.5", "1 234", "1'234"], [1234.5, 1234.5, 1234, 1234]),
        (["1.2E+03", "[850]", "850 ms", "1,5 s"], [1200, 850, 850, 1500]),
    ],
)
def test_a_column_tells_thousands_from_decimals(column, expected):
    marks = cells.thousands_marks(column, in_milliseconds=False)
    assert [cells.milliseconds(cell, "ms", marks) for cell in column] == expected


@pytest.mark.parametrize("text", ["", "inf", "nan", "1_000", "[1, 2]", "1.2.3", "²", "9" * 500])
def test_not_numbers(text):
    assert math.isnan(cells.milliseconds(text))


@given(st.text("0123456789+-x=.,e []'\"{}<>%smsix", max_size=12) | st.text())
def test_no_text_makes_a_reader_fail(text):
    assert cells.yes_or_no(text) in (0, 1) or math.isnan(cells.yes_or_no(text))
    for read in (cells.milliseconds, cells.share, cells.operand, cells.operation):
        assert not math.isinf(read(text))
    assert cells.equation(text) is None or cells.equation(text).a >= 0
