"""What a column can hold, and what its name suggests. A name proposes; the values must fit."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from mentalbm.human.reading import cells
from mentalbm.human.reading.columns import Reader
from mentalbm.model.operations import OPERATIONS


class Role(NamedTuple):
    holds: str
    name: str = "$^"  # a pattern for the words of the column's name
    reader: Reader | None = None  # which must understand most of the column's cells


_ANSWER = r"(answer|ans|response|resp|result|sum|product|solution|key|value)"
_PERSON = (
    r"(participante?|subject|subj|sub|person|student|pp[nt]?|vpn?|child|respondent|user|worker"
    r"|proband|versuchsperson|sujet|sujeto)"
)
_STAFF = (
    r"(tutor|teacher|instructor|lecturer|professor|demonstrator|leader|ta"
    r"|course|class|section|seminar|group|team|file)"
)
_WRONG = r"^((is|was) )?(error|err|wrong|incorrect|fehler)$"
_RIGHT = (
    r"\b(correct|iscorrect|correctness|corr|acc|accuracy|accurate|korrekt|richtig)\b"
    r"|corr$|(?<!in)correct$|^(right|ok|score|success|hit|outcome|feedback)$"
)
# Each is also a flag of the command.
ROLES = {
    "problem": Role(
        "the problem as text, such as 7 + 8",
        r"problem\b|\b(stimulus|stim|equation|question|item|fact|expression)\b",
    ),
    "a": Role("the first operand"),
    "b": Role("the second operand"),
    "sign": Role("the operation of each row", r"\b(operation|operator|op|sign|symbol)\b"),
    "rt": Role(
        "the reaction time",
        r"\b(rts?|latency|latencies|rtms|meanrt|(reaction|response|resp|solution|answer) ?times?"
        r"|reaktionszeit|temps de r[ée](action|ponse)|tiempo de re(acci[oó]n|spuesta))\b",
    ),
    "correct": Role("whether the response was right", f"{_RIGHT}|{_WRONG}", cells.yes_or_no),
    "response": Role(
        "the answer or key that was given",
        r"\b(response|resp|answer|ans|typed|given|entered|input|keys?|antwort)\b"
        r"|(answer|response|box text)$",
    ),
    "expected": Role(
        "the key that would have been right", rf"\b(correct|corr|right|expected|true) ?{_ANSWER}\b"
    ),
    "shown": Role(
        "the answer proposed for verification",
        r"\b(shown|proposed|presented|displayed|probe|target|candidate|offered)\b",
    ),
    "truth": Role(
        "whether the equation was true",
        r"\b(truth|veracity|validity|istrue)\b|^((is|equation|problem) )*true( false)?$",
    ),
    "format": Role(
        "the format of the problem, such as digits or words",
        r"^(?!date|time|file)(\w+ )?(format|notation|modality)( (type|code|cond\w*))?$",
    ),
    "participant": Role(
        "who responded",
        rf"^{_PERSON} ?(public )?(id|nr|no|num|number|code|name)?$|^(prolific )?pid$|^nickname$",
    ),
    "practice": Role(
        "the mark of practice trials",
        r"^(is )?(practice|practise|training|warm ?up)( trial)?$",
        reader=cells.yes_or_no,
    ),
    "discarded": Role("the mark of discarded trials", r"^(is )?(discard|exclude)(ed|d)?$"),
    "error_rate": Role(
        "the error rate, or accuracy, of a mean",
        r"\b(errors?|err) (rate|percent|pct|proportion|prop)\b|^(er|pe|errorrate)$"
        r"|\b(percent|pct|proportion|prop|mean|p) (of )?errors?\b",
        reader=cells.share,
    ),
    "n": Role("the number of trials in a mean", "^(n|count|n correct|n kept)$", reader=cells.count),
}
# What else a name can tell.
_HINTS = {
    "accuracy": _RIGHT,
    "error": _WRONG,
    "time": r"^((mean|median|average|avg) )?((time|zeit)( taken)?( in)? ?)?"
    r"(ms|msec|milliseconds|s|secs?|seconds)?$|^(mean|median|average)$",
    "timing": r"time|\b(zeit|ms|msec|secs?|seconds|dur|duration|speed)\b",
    "not a time": r"\b(sd|se|sem|std|stdev|var|log|ln|z|ci|total|min|max|count|n|prev|previous"
    r"|limit|deadline|timeout)\b",
    "mean": r"\b(mean|meanrt|median|average|avg)\b",
    "ms": r"\b(ms|msecs?|millis|milliseconds?|rtms)\b",
    "s": r"\b(s|secs?|seconds?)\b",
    "trial": r"^trial ?(nr|no|num|number|index)?$",
    "running": r"\b(total|count|prev|previous|cumulative|std|sd)\b",
    "result": r"\b(answer|ans|result|sum|product|solution|ergebnis|r[ée]sultat|resultado)\b|^c$",
    "condition": r"type\b|\b(condition|cond|task|phase|block|part|stage|procedure|running)\b",
    "size": r"\b(sum|product)\b",
    "practising": r"\b(prac|warm ?up)",
    "practice loop": r"\b(prac|warm ?up).* this n$",  # of PsychoPy
    "given": r"\b(typed|given|entered|input)\b|box text$",
    "identifier": r"^(id|name|initials|run id|sid|code)$",
    "percent": r"\b(percent|percentage|pct)\b",
    "addition": r"\b(addend|augend|summand|add|addition(s|en)?)\b",
    "multiplication": r"\b(fa[ck]tor|mult|multipl[iy]\w*)\b",
    "subtraction": r"\b(minuend|subtra\w+|task sub)\b",
    "task": r"\b(task|aufgabe|tâche|tarea|(problem|question|item) (type|kind))\b",
    "usual task": r"\b(test|trial|main|exp|resp|answer|stim|prob|prac|train|arith|math|calc|produc"
    r"|verif|small|large|easy|hard|simple|complex|tie|non|no ?carry|carry|true|false|digit|word)",
    "only answers": r"(result|answer|response|given|typed|solution|antwort|ergebnis)$",
    "only operation": r"^(\w+ )?(op|oper|operation|operator|sign)( (type|code|id|cond\w*))?$"
    r"|^operat",
    "split": r"\b(split|distance|dist|deviation|offset|abstand|écart|distancia)\b",
    "about": r"\bdate|time(?!s)|stamp"
    r"|\b(stopped|onset|datum|fecha|day|dob|birth\w*|born|start\w*|end|age|grade)\b",
    "position": r"^[xy]$|left|right",  # as well as operands, these name other tasks' numbers
    "counter": r"^(block|session|sess|ses|run|day|part|round|rep|repetition|cycle|phase"
    r"|time|wave|visit|occasion)( (nr|no|num|number|index|id|n))?$",
    # What experiment programs log for their own purposes, and the timing of their screens.
    "bookkeeping": r"\bthis (rep n|trial n|n|index|row)\b|^(count|total|avg|average|time|live row) "
    r"|^(acc|accuracy|live row|repeat cycle|trials?)$|\b(started|stopped|onset|duration)\b"
    r"|\b(trials?|node) ?(nr|no|num|number|index|id|n|count)$|\b(rt|isi|iti|soa|jitter|fixation)\b"
    r"|^response time",
    "program": r"^time elapsed$|^live row$| this n$",  # each writes a file for each person
    "verdict": r"\b(true|false)\b",
    "pressed": r"\b(response|resp|keys?|pressed|button)\b",
    "sitting": r"\b(session|sess|ses|run|block|day|part|visit|wave|occasion|condition|task)\b",
    "personal": r"\b(name|surname|username|nickname|e ?mail|login)\b|\bstudent (id|n\w+)\b"
    r"|^student$|^who are you$|\b(vorname|nachname|nom|prénom|apellidos?|nome|naam|namn|navn)\b"
    r"|^(tu )?nombre( completo| y apellidos?)?$|姓名|名前|氏名|이름"
    r"|heißt du|\b(имя|фамилия|фио|الاسم|نام)\b",
    "staff": rf"\b{_STAFF}( ?s)? name|name of (your |the )?{_STAFF}",
}
# A name that suggests one of these does not suggest the kind.
_UNLESS = {
    "rt": ("not a time", "practising"),
    "correct": ("expected", "running", "practising"),
    "response": ("expected", "rt", "accuracy", "bookkeeping", "practising"),
    "pressed": ("expected", "rt", "accuracy"),
    "result": ("rt",),
    "about": ("problem",),
    "bookkeeping": ("verdict",),
    "truth": ("expected",),
}
_PATTERNS = {role: ROLES[role].name for role in ROLES} | _HINTS

_OPERAND = r"(operand|op|addend|summand|factor|term|number|num|no|digit|n|zahl|x)"
_PAIRS = {"a": "b", "1": "2", "first": "second", "left": "right", "x": "y"}
_PAIRS |= {"augend": "addend", "multiplicand": "multiplier", "minuend": "subtrahend"}


@lru_cache(maxsize=8192)
def _words(name: str) -> str:
    """ "key_resp.RT" as "key resp rt", and "leftNo2" as "left no 2"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).replace("%", " percent ")
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.lower()))


@lru_cache(maxsize=8192)
def suggests(name: str, *kinds: str) -> bool:
    text = _words(name)
    found = (kind for kind in kinds if text and re.search(_PATTERNS[kind], text))
    return any(not suggests(name, *_UNLESS.get(kind, ())) for kind in found)


def operation_named(name: str) -> str | None:
    """By the name of a column or a file, if that names just one."""
    named = [operation for operation in OPERATIONS if suggests(name, operation)]
    return named[0] if len(named) == 1 else None


def marks_beside(rt: str, names: Sequence[str]) -> list[str]:
    """Programs name one screen's columns alike: key.rt, key.corr; response_time_kb, correct_kb."""
    partner = re.sub(r"\.rt$", ".corr", re.sub("^response_time_", "correct_", rt))
    return [name for name in names if name == partner]


def column_called(header: Sequence[str], name: str) -> str | None:
    """The header's own spelling of the name, whatever its case."""
    wanted = cells.printable(name).casefold()
    return next((column for column in header if column.casefold() == wanted), None)


@lru_cache(maxsize=256)
def operand_pairs(header: tuple[str, ...]) -> list[tuple[str, str]]:
    """The columns named like two operands."""
    joined = {name: _words(name).replace(" ", "") for name in header}
    pairs = []
    for first, second in _PAIRS.items():
        for a, text in joined.items():
            if text != "1" and (match := re.fullmatch(f"({_OPERAND}?){first}({_OPERAND}?)", text)):
                partner = match[1] + second + match[3]
                pairs += [(a, b) for b in header if joined[b] == partner]
    return pairs


@lru_cache(maxsize=256)
def roles_named(header: tuple[str, ...]) -> int:
    """How much a row looks like the header of a table of reaction times."""
    kinds = ("problem", "rt", "correct", "response", "participant", "error_rate")
    named = [next((kind for kind in kinds if suggests(name, kind)), None) for name in header]
    return len(set(named) - {None}) + 2 * bool(operand_pairs(header))
