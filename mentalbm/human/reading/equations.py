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
MINUS, OTHER_OPERATION = OPERATION_NUMBER["subtraction"], len(OPERATIONS)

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
_PAIR = re.compile(rf"[(\[](?:({_SIGN}), ?)?(\d+), ?(\d+)(?:, ?({_SIGN}))?(?:, ?(\d+))?[)\]]")
_MEDIA = re.compile(r"\.(?:png|jpe?g|bmp|gif|svg|tiff?|webp|wav|mp[34]|m4a|ogg|flac|aiff?|webm)\b")
_TOKEN = re.compile(r"[^\W_]+")
_COULD_HOLD_ONE = re.compile(r"[^0-9.,]")


class WrittenProblem(NamedTuple):
    a: float
    b: float
    operation: float  # NaN for (8, 2), and for a hyphen in a file's name, which may only separate
    shown: float  # the answer proposed after the equals sign, or NaN
    in_words: bool
    wording: str  # of the sentence around it, if any
    rest: tuple[str, ...]  # the other words and numbers of the cell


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


def equation(cell: str) -> WrittenProblem | None:
    """The one problem in a text, in HTML, in a Python tuple, or in a sound's or picture's name."""
    return _equation(cell) if len(cell) <= _LONGEST and _COULD_HOLD_ONE.search(cell) else None


@lru_cache(maxsize=4096)
def answer(cell: str) -> float:
    """The one whole number of "15", "= 15", "<p>15</p>", "15.png" or the keys ['1', '5']."""
    text = _MEDIA.sub("", _MARKUP.sub("", cell[:_LONGEST].lower())).replace("', '", "")
    number = re.fullmatch(r"=? ?(\d+)\??|.*/(\d+)|\['(\d+)(?:return|enter|space)?'\]", text.strip())
    return cells.whole("".join(number.groups("")) if number else text)


def is_in_words(cell: str) -> bool:
    found = equation(cell)
    return found is not None and found.in_words


def like_a_problem(cell: str) -> bool:
    """Short, and with two numbers."""
    return len(cell) < 40 and len(re.findall(_NUMBER, cell.lower())) >= 2


@lru_cache(maxsize=4096)
def _equation(cell: str) -> WrittenProblem | None:
    visible = cells.plain(html.unescape(_MARKUP.sub(" ", cell)))
    if pair := _PAIR.fullmatch(re.sub("['\"]", "", visible)):
        sign = pair[1] or pair[4]
        found = _find(f"{pair[2]}{sign or '-'}{pair[3]}; {pair[5] or ''}")
        return found if sign else _unsigned(found)
    # What people saw comes first, and then the name of what was shown or played to them.
    found = _find(_QUOTED_SIGN.sub(r"\1", visible).replace("_", " "))
    if found and not _MEDIA.search(visible):
        return found
    before, *after = _MEDIA.split(unquote(cells.plain(cell)), maxsplit=1)
    if not after:
        return None
    *folders, name = re.split(r"[/\\]", re.split("[\"'<>]", before)[-1])
    # Nothing but its digits shows where a number starts in stim8plus2.
    name = re.sub(r"_|(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z])", " ", name)
    found = _find(" ".join(name.replace("-", " ").split()))
    found = found or _unsigned(_find(re.sub("(?<![0-9])-|-(?![0-9])", " ", name)))
    if found:
        return found._replace(wording="", rest=(*folders, *found.rest))
    # The numbers of 7_8.png may be a slide's, so they count only where they are the usual wording.
    pair = re.fullmatch(r"\D*(\d+) (\d+)( \d+)?", name)
    found = pair and _unsigned(_find(f"{pair[1]}-{pair[2]};{pair[3] or ''}"))
    return found and found._replace(wording="no sign")


def _unsigned(found: WrittenProblem | None) -> WrittenProblem | None:
    return found and found._replace(operation=math.nan)


def _find(text: str) -> WrittenProblem | None:
    matches = list(_EQUATION.finditer(text))
    if len(matches) != 1:
        return None
    first, sign, second, shown = matches[0].groups(default="")
    rest = _EQUATION.sub("\0", text)
    a, b = cells.operand(first), cells.operand(second)
    if math.isnan(a + b) or _LONGER_SUM.search(rest):
        return None
    wording = " ".join(re.findall(r"(?<!\S)[^\W\d]+(?=[.,:!?]*(?:\s|$))", rest))
    if not re.search(r"\w \w|[.:!?]", rest):  # a label such as large_8+9 is no sentence
        wording = ""
    in_words, tokens = not (first + second).isdigit(), tuple(_TOKEN.findall(rest))
    return WrittenProblem(a, b, _OPERATION_OF[sign], cells.whole(shown), in_words, wording, tokens)
