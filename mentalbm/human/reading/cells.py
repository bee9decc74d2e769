"""What the text of one cell means. Each reader gives None, or NaN, for text that is not its own."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from mentalbm.human.reading.limits import LARGEST_OPERAND
from mentalbm.human.roster import one_line

MILLISECONDS_IN = {"ms": 1.0, "s": 1000.0}

_LONGEST = 400  # characters; no value is longer
_MISSING = {
    *("", "-", "--", "–", "—", ".", "?", "[]", "na", "n/a", "n.a.", "nan", "null", "none", "nil"),
    *("undefined", "missing", "err", "<na>", "\\n", "#n/a", "#null!", "#value!", "#div/0!"),
    *("#ref!", "#name?", "#num!"),
}
_SUMMARIES = {"total", "grand total", "sum", "mean", "average", "median", "overall", "sd"}
_YES = {"true", "t", "yes", "y", "correct", "right", "wahr", "vrai", "verdadero", "ja", "oui"}
_NO = {"false", "f", "no", "n", "incorrect", "wrong", "error", "falsch", "faux", "falso", "nein"}
_NO |= {"non"}
_FALSE_IN = re.compile(r"false|incorrect|invalid|(mis|non.?|no.?)match|wrong")
_TRUE_IN = re.compile(r"true|correct|valid|match")
_FORMATS = {
    "digits": ("digit", "arabic", "numeral", "numeric"),
    "words": ("word", "verbal", "number word"),
    **dict.fromkeys(("roman", "dots", "symbolic", "nonsymbolic", "non-symbolic"), ()),
    **dict.fromkeys(("auditory", "visual", "spoken", "written"), ()),
}
_FORMAT_OF = {word: name for name, words in _FORMATS.items() for word in (name, *words)}
_PRACTICE = re.compile(
    r"(?<![a-z])(?<!non.)(?<!post.)(prac(ti[cs]e)?|training|warm.?up)(?!e?d)(?!ti)"
)
_SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS = {word: value for value, word in enumerate(_SMALL)}
_WORDS |= {word: 10 * tens for tens, word in enumerate(_TENS, start=2)}
_WORDS |= {ten + _SMALL[one]: _WORDS[ten] + one for ten in _TENS for one in range(1, 10)}

NUMBER_WORD = "|".join([f"(?:{'|'.join(_TENS)})(?:[- ]?(?:{'|'.join(_SMALL[1:10])}))?", *_SMALL])

_MONTH = (
    r"(jan|ene|gen|f[eé][bv]|m[aä]r|mr[zt]|a[bpv]r|ma[giy]|mei|ju[iln]|giu|lug|aug|ago|ao[uû]|se[pt]"
    r"|o[cktu]t|nov|d[eéi][cz])\w{0,6}\.?"
)
_DATE = re.compile(
    rf"(\d\d?[-./ ]+{_MONTH}|{_MONTH}[-./ ]+\d\d?)([-./, ]+\d{{2,4}})?|\d\d?月\d\d?日"
    r"|(\d\d?[-./]\d\d?[-./]\d{2,4}|\d{4}[-./]\d\d?[-./]\d\d?)( 0?0:00(:00)?)?"
    r"|4[0-9]{4}"  # the number of the day, where the format was lost
)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type
# PsychoPy writes a list of one as [0.53] or ['15']; jsPsych writes a typed answer as {"Q0":"15"}.
_WRAPPED = re.compile(r"""\[['"]?([^,'"]*)['"]?\]|\{"[^"]*": ?"?([^"]*)"?\}""")
_PLAIN = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?")
_GROUPED = re.compile(r"([-+]?[1-9][0-9]{0,2}(?:([., '’])[0-9]{3})(?:\2[0-9]{3})*)([.,][0-9]*)?")
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")  # 1,234 and 1.234
_THOUSANDS = re.compile(r"(?<![0-9])[1-9][0-9]?([.,])[0-9]{3}")
_DECIMAL = r"(\b0|\d{{4}})[{0}]|[{0}](?!\d{{3}}(?!\d))"  # where the mark can be nothing else
_MILLISECONDS = re.compile(r"(?<![0-9.,])[0-9]{3}|ms")
_UNIT = re.compile(r"(?<=[0-9]) ?(ms|s)(ec)?$")


def plain(cell: str) -> str:
    """In lower case, with single spaces."""
    if not cell.isascii():  # a Mac may write é as e and an accent
        cell = unicodedata.normalize("NFC", cell).translate(_FULL_WIDTH).replace("\u200b", "")
    return " ".join(cell.split()).lower()


def tidy(cell: str) -> str:
    """Plain, and without the wrappings that programs add."""
    text = plain(cell).removeprefix("'") if len(cell) <= _LONGEST else "…"
    if text.startswith(("[", "{")) and (wrapped := _WRAPPED.fullmatch(text)):
        return (wrapped[1] or wrapped[2] or "").strip()
    if text.startswith('="') and text.endswith('"'):  # keeps a spreadsheet from converting it
        return text[2:-1]
    return text


def printable(text: str) -> str:
    """A name from a file, on one line and without control characters."""
    return one_line(text[:200])


def label(cell: str) -> str:
    """One spelling for a participant or a code: a spreadsheet turns 007 into 7, and 7 into 7.0."""
    text = tidy(cell)
    if cell.strip().istitle() and text in ("na", "nan"):  # names, unlike NA and NaN
        return text
    if text in ("", "na", "n/a", "nan", "null") or (text.startswith("#") and text in _MISSING):
        return ""
    digits = text.removesuffix(".0")
    return digits.lstrip("0") or "0" if digits.isdigit() else text


def known_format(cell: str) -> str | None:
    return _FORMAT_OF.get(tidy(cell).rstrip("."))


def format_of(stated: str, in_words: bool) -> str:
    """How a problem was put, given a column's word for it."""
    if is_missing(stated):
        return "words" if in_words else "digits"
    name = known_format(stated) or printable(label(stated))[:30]
    return f"{name} words" if in_words and name != "words" else name


def is_missing(cell: str) -> bool:
    return not cell[-1:].isdigit() and tidy(cell) in _MISSING and cell not in ("Na", "Nan")


def is_discarded(cell: str) -> bool:
    return not is_missing(cell) and yes_or_no(cell) != 0


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(tidy(cell)))


def is_practice(cell: str) -> bool:
    return bool(_PRACTICE.search(tidy(cell)))


def is_summary(cell: str) -> bool:
    return tidy(cell).removesuffix(":").removesuffix("s") in _SUMMARIES


def number(cell: str, thousands: str = "") -> float:
    """With either decimal mark. 1,234 is about one, unless its mark is in `thousands`."""
    text = tidy(cell)
    grouped = _GROUPED.fullmatch(text)
    if grouped and (grouped[2] in thousands or not _AMBIGUOUS.fullmatch(text)):
        if (grouped[3] or "_")[0] == grouped[2]:
            return math.nan
        text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    text = text.replace(",", ".")
    return float(text) if _PLAIN.fullmatch(text) else math.nan


def thousands_marks(column: Sequence[str], in_milliseconds: bool) -> str:
    """The marks that separate thousands in a column of times, judged by its other values.

    Where nothing tells, the reading does not matter: 1.234 s and 1,234 ms are the same time.
    """
    text = "|".join(column)
    if not (in_milliseconds or _MILLISECONDS.search(text)):
        return ""
    # In 850.125 the mark is decimal, unless it is one long pause among many such as 1.234.
    marks = (mark for mark in ",." if mark in text and not re.search(_DECIMAL.format(mark), text))
    return "".join(m for m in marks if 2 * _THOUSANDS.findall(text).count(m) > text.count(m))


def time(cell: str, thousands: str = "") -> float:
    """Without its unit. Of a list, the first."""
    if not thousands and len(cell) < 20 and cell.isascii() and cell.replace(".", "", 1).isdigit():
        return float(cell)  # nearly every cell of a large file
    if cell.startswith("[") and ", " in cell:  # PsychoPy's time for each key that was typed
        return number(cell[1:].partition(", ")[0])
    return number(_UNIT.sub("", tidy(cell)), "" if own_unit(cell) > 1 else thousands)


def own_unit(cell: str) -> float:
    """The milliseconds in the unit that a cell names, such as "1.2 s"."""
    match = not cell[-1:].isdigit() and _UNIT.search(tidy(cell))
    return MILLISECONDS_IN[match[1]] if match else math.nan


def share(cell: str, percent: bool = False) -> float:
    """0.05 for "0.05" and "5%", and for "5" in a column of percentages."""
    text = tidy(cell)
    return number(text.removesuffix("%")) / (100 if percent or text.endswith("%") else 1)


@lru_cache(maxsize=4096)
def whole(cell: str) -> float:
    """A whole number that is not negative: "7", "7.0" or "seven"."""
    value = _WORDS.get(re.sub("[- ]", "", tidy(cell)), number(cell))
    return float(value) if 0 <= value < 1e9 and value == int(value) else math.nan


def count(cell: str) -> float:
    value = number(cell, thousands=",.")
    return value if 0 <= value < 1e9 else math.nan


def operand(cell: str) -> float:
    value = whole(cell)
    return value if value <= LARGEST_OPERAND else math.nan


def yes_or_no(cell: str) -> float:
    """1 or 0."""
    text = tidy(cell)
    value = 1.0 if text in _YES else 0.0 if text in _NO else number(text)
    return value if value in (0, 1) else math.nan


def truth(cell: str) -> float:
    """1 or 0, also from a condition's label such as "large_false"."""
    text = tidy(cell)
    return 0.0 if _FALSE_IN.search(text) else 1.0 if _TRUE_IN.search(text) else yes_or_no(text)
