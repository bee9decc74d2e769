import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mentalbm.human.reading import cells, equations


@pytest.mark.parametrize(
    "text",
    [
        "7 + 8", "7+8=", "7\u00a0+\u00a08 = ?", "What is 7 + 8?", "Seven + EIGHT", "7 + 8 = __",
        "Wie viel ist 7 plus 8?", "audio/DE_m_7+8.wav", "C:\\stim 2\\s7plus8_take2.BMP",
        "i/add_7_plus_8.jpg", "seven+eight.ogg", "https://x.org/v1-2/7%2B8.png?v=3", "large_7+8",
        "trial-03-7+8.m4a", "<img src='p/7+8.png' width=80>",
        "<audio src=\"7+8.mp3\">Listen</audio>",
        "('7+8=', 15)", "(u'7 + 8', 15, True)", "[7, '+', 8]", "(7, 8, '+')",
        '{"text": "7+8", "sum": 15}',
        "<style>p {margin: 1px-2px}</style><b>7</b><b>&plus;</b><b>8</b>", "**7 + 8**", "$7+8$",
        f'<div style="{"margin: 0; " * 60}">7 + 8</div>', "['7+8']", "7\n+ 8", "'7\\n+8'",
    ],
)  # fmt: skip
def test_a_problem_is_found_inside_any_cell(text):
    assert equations.equation(text)[:3] == (7, 8, 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7X8 = 54", (7, 8, 1, 54)),
        ("six times seven equals forty-two", (6, 7, 1, 42)),
        ("eight + nine = seventeen", (8, 9, 0, 17)),
        ('<p style="font-size:48px">7 &times; 8 = 56</p>', (7, 8, 1, 56)),
        ("Is 9 - 4 = 6?", (9, 4, 2, 6)),
        ("p/2+3=5.png", (2, 3, 0, 5)),
    ],
)
def test_equations(text, expected):
    assert equations.equation(text)[:4] == expected


@pytest.mark.parametrize(
    "text",
    ["+", "3 + ? = 8", "1 + 2 + 3", "1.5 + 2", "2 + 1,5", "1920x1080", "2026-09-04", "4/9/2026",
     "10:30-11:00", "ab12-3f", "-3 + 4", "2 + 3 or 4 + 5", "(2 + 3) x 4", "4 x (2 + 3)"],
)  # fmt: skip
def test_no_problem(text):
    assert equations.equation(text) is None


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
        (["1.2E+03", "[850]", "850 ms", "1,5 s", "[0.8, 1.1]"], [1200, 850, 850, 1.5, 0.8]),
    ],
)
def test_a_column_tells_thousands_from_decimals(column, expected):
    marks = cells.thousands_marks(column, in_milliseconds=False)
    assert [cells.time(cell, marks) for cell in column] == expected


@pytest.mark.parametrize("text", ["", "inf", "nan", "1_000", "1.2.3", "²", "9" * 500])
def test_not_numbers(text):
    assert math.isnan(cells.time(text))


@given(st.text("0123456789+-x=.,e []'\"{}<>%smsix", max_size=12) | st.text())
def test_no_text_makes_a_reader_fail(text):
    assert cells.yes_or_no(text) in (0, 1) or math.isnan(cells.yes_or_no(text))
    for read in (cells.time, cells.share, cells.operand, equations.operation):
        assert not math.isinf(read(text))
    assert equations.equation(text) is None or equations.equation(text).a >= 0
