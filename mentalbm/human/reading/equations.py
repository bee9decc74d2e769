"""Problems and operations as they are written in a cell, whatever is wrapped around them."""

import html
import math
import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from mentalbm.human.reading import cells
from mentalbm.model.operations import OPERATIONS

# In arrays, an operation is its place in OPERATIONS.
OPERATION_NUMBER = {name: number for number, name in enumerate(OPERATIONS)}
OTHER_OPERATION = len(OPERATIONS)

_OPERATION_OF = {sign: n for n, name in enumerate(OPERATIONS) for sign in OPERATIONS[name].signs}
_OPERATION_OF |= dict.fromkeys(("/", "÷", "divided by"), OTHER_OPERATION)
# Also inside a label such as add_small. But sub-01 is a person, and multi-choice a kind of screen.
_OPERATION_WORDS = {
    OPERATION_NUMBER["addition"]: r"add(ing|ition(s|en)?)?|addizione|adici[oó]n|suma|optellen",
    OPERATION_NUMBER["multiplication"]: r"m[uo]l(t|ti(?!.(choice|select))|tipl[iy]\w*)?",
    OPERATION_NUMBER["subtraction"]: r"sub(?![-_ ]?[0-9])|subtr|(sub|sous?|subs)tra[ck]t\w*|resta",
    OTHER_OPERATION: r"div(ide|iding|ision(s|en)?)?|compar[eia]\w*|\w*vergleich|parity",
}
_LONGEST = 5_000  # characters; no stimulus is longer, even in HTML
_SIGN = "|".join(map(re.escape, _OPERATION_OF))
_NUMBER = rf"[0-9]{{1,6}}|(?<![a-z])(?:{cells.NUMBER_WORD})(?![a-z])"
_EQUATION = re.compile(
    rf"(?<![0-9])(?<![0-9][.,:])(?<![a-z])({_NUMBER}) ?({_SIGN}) ?({_NUMBER})"
    rf"(?: ?(?:=|equals|is) ?\??\s?({_NUMBER}))?(?![0-9a-z]|[.,:][0-9])"
)
_LONGER_SUM = re.compile(rf"[0-9?] ?(?:{_SIGN})[ (]*\0|\0[ )]*(?:{_SIGN}) ?[0-9]|(?:^| )[-−]\0")
_MARKUP = re.compile(r"<(style|script)\b.*?</\1>|<[^<>]*>|\\[nt]", re.DOTALL)
_QUOTED_SIGN = re.compile(rf"""['"]?, ?['"]({_SIGN}|=)['"], ?['"]?""")  # (8, '+', 2)
_FILE_NAME = re.compile(
    r"([^/\\\"'<>]{1,200})\.(?:png|jpe?g|bmp|gif|svg|tiff?|webp|wav|mp[34]|m4a|ogg|flac|aiff?|webm)"
)
_COULD_HOLD_ONE = re.compile(r"[^0-9.,]")


class Equation(NamedTuple):
    a: float
    b: float
    operation: float  # NaN for a hyphen in a file's name, which may only separate
    shown: float  # the answer proposed after the equals sign, or NaN
    in_words: bool
    wording: str  # of the sentence around it, if any
    remark: str  # a number that follows it, or "true" or "false"


@lru_cache(maxsize=4096)
def operation(cell: str) -> float:
    """The number of the operation that a sign, a word or a label names."""
    text = cells.tidy(cell).strip("'\"")
    named = [
        number
        for number, words in _OPERATION_WORDS.items()
        if re.search(rf"(?<![a-z])(?:{words})(?![a-z])", text)
    ]
    return _OPERATION_OF.get(text, named[0] if len(named) == 1 else math.nan)


def equation(cell: str) -> Equation | None:
    """The one problem in a text, in HTML, in a Python tuple, or in a sound's or picture's name."""
    return _equation(cell) if len(cell) <= _LONGEST and _COULD_HOLD_ONE.search(cell) else None


def like_a_problem(cell: str) -> bool:
    """Short, and with two numbers."""
    return len(cell) < 40 and len(re.findall(_NUMBER, cell.lower())) >= 2


@lru_cache(maxsize=4096)
def _equation(cell: str) -> Equation | None:
    visible = cells.plain(html.unescape(_MARKUP.sub(" ", cell)))
    file = _FILE_NAME.search(unquote(cells.plain(cell)))
    if not (file and _FILE_NAME.search(visible)):
        found = _find(_QUOTED_SIGN.sub(r"\1", visible).replace("_", " "))
        if found or not file:
            return found
    # Nothing but its digits shows where a number starts in stim8plus2.
    name = re.sub(r"_|(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z])", " ", file[1])
    if found := _find(" ".join(name.replace("-", " ").split())):
        return found._replace(wording="")
    found = _find(re.sub("(?<![0-9])-|-(?![0-9])", " ", name))
    return found and found._replace(operation=math.nan, wording="")


def _find(text: str) -> Equation | None:
    matches = list(_EQUATION.finditer(text))
    if len(matches) != 1:
        return None
    first, sign, second, shown = matches[0].groups(default="")
    rest = _EQUATION.sub("\0", text)
    a, b = cells.operand(first), cells.operand(second)
    if math.isnan(a + b) or _LONGER_SUM.search(rest):
        return None
    wording = " ".join(re.findall(r"(?<!\S)[^\W\d]+(?=[.,:!?]*(?:\s|$))", rest))
    remark = re.search(r"\0\W*([0-9]+|[tf])\b(?!\.[0-9])", rest)
    remark = remark or re.search(r"\b(true|false)\b", rest)
    return Equation(
        a, b, _OPERATION_OF[sign], cells.whole(shown), not (first + second).isdigit(),
        # A label such as large_8+9 is no sentence.
        wording if re.search(r"\w \w|[.:!?]", rest) else "", remark[1] if remark else "",
    )  # fmt: skip
