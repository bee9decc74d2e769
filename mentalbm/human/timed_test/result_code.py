"""A run as one long word that survives forms and chats. The web page writes the same.

Between START and END lies Base32, which has neither 0 nor 1, so no mark can occur inside a code.
docs/reference.md lists its bytes.
"""

import base64
import html
import re
import struct
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from mentalbm.errors import InputError
from mentalbm.human.timed_test.forms import FORMS, PRACTICE, form_items
from mentalbm.human.timed_test.run import Trial, tidy_nickname, trial_row

START, END = "MBM1RUN", "0ENDMBM"
VERSION = 1
OUTCOMES = (False, True, None)  # what was said; None if the trial was discarded
TIME_BITS = 22
LONGEST_TENTHS = 2**TIME_BITS - 1  # of a millisecond: almost seven minutes
_HEAD = struct.Struct(">B6sBB")  # version, the run's id, form, bytes of the nickname
_TRIAL_BYTES, _CHECKSUM_BYTES = 3, 4

_GAP = r"[\W_]*+"  # spaces, line ends, a mail's "> ", a chat's stars and invisible characters
_MARK = re.compile(f"(?P<start>{_GAP.join(START)})|{_GAP.join(END)}", re.IGNORECASE)
# What course sites and Excel put in the place of a line's end.
_LINE_BREAK = re.compile(r"</?(?:w?br|p|div|span)\b[^<>\n]*>|_x000D_", re.IGNORECASE)
# Beside a mark, this tells a damaged code from a question that mentions the mark.
_NO_WORD = re.compile(r"^[A-Z2-7]{8}|[A-Z2-7]{20}|\b[a-z2-7]{20}")
_BESIDE = 60  # characters
_NO_TEST = "It does not hold the trials of a test."


class FoundCode(NamedTuple):
    line: int  # where it starts in the text, from 1
    label: str  # names it in a message
    rows: tuple[tuple[str, ...], ...] = ()  # as in the run's file, under run.HEADER
    damage: str = ""  # why it cannot be read; it then has no rows


def result_code(run_id: str, nickname: str, form: str, trials: Sequence[Trial]) -> str:
    """The trials must be the first ones of the practice and the form, in their order."""
    name = nickname.encode()
    content = _HEAD.pack(VERSION, bytes.fromhex(run_id[1:]), list(FORMS).index(form), len(name))
    content += name
    for trial in trials:
        tenths = 0 if trial.said_true is None else min(round(10 * trial.rt_ms), LONGEST_TENTHS)
        content += (OUTCOMES.index(trial.said_true) << TIME_BITS | tenths).to_bytes(_TRIAL_BYTES)
    content += zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)
    return START + base64.b32encode(content).decode().rstrip("=") + END


def find_codes(text: str) -> list[FoundCode]:
    """Every code in the text, in order. Other text is ignored, even if it mentions a mark."""
    text = _LINE_BREAK.sub(" ", html.unescape(text))
    marks = list(_MARK.finditer(text))
    found, line, counted = [], 1, 0
    for before, mark, after in zip([None, *marks], marks, [*marks[1:], None], strict=False):
        line += text.count("\n", counted, mark.start())
        counted = mark.start()
        if mark["start"]:
            body = text[mark.end() : after.start() if after else None]
            ended = bool(after and not after["start"])
            code = _read(line, re.sub(r"[\W_]+", "", body).upper(), ended)
            beside = f"{body[:_BESIDE]} {body[-_BESIDE:] if ended else ''}"
        elif before and before["start"]:
            continue
        else:
            label = f"the code that ends on line {line}"
            code = FoundCode(line, label, damage="Its beginning is missing.")
            beside = " " + text[before.end() if before else 0 : mark.start()][-_BESIDE:]
        if code.rows or _NO_WORD.search(beside):
            found.append(code)
    return found


def _read(line: int, body: str, ended: bool) -> FoundCode:
    label = f"the code on line {line}, which starts {START}{body[:8]}…"
    if not ended:
        return FoundCode(line, label, damage="Its end is missing.")
    try:
        return FoundCode(line, label, _rows(_checked(body)))
    except InputError as error:
        return FoundCode(line, label, damage=str(error))


def _checked(body: str) -> bytes:
    with suppress(ValueError):  # not Base32
        whole = base64.b32decode(body + "=" * (-len(body) % 8))
        content, checksum = whole[:-_CHECKSUM_BYTES], whole[-_CHECKSUM_BYTES:]
        if len(content) >= _HEAD.size and int.from_bytes(checksum) == zlib.crc32(content):
            return content
    raise InputError("Some of its characters were changed, added or lost.")


def _rows(content: bytes) -> tuple[tuple[str, ...], ...]:
    version, run_id, form_number, name_bytes = _HEAD.unpack_from(content)
    if version != VERSION or form_number >= len(FORMS):
        raise InputError("It comes from a newer version of MentalBM.")
    form, start = list(FORMS)[form_number], _HEAD.size + name_bytes
    nickname = tidy_nickname(content[_HEAD.size : start].decode(errors="replace"))
    items, rows = (*PRACTICE, *form_items(form)), []
    for place, at in enumerate(range(start, len(content), _TRIAL_BYTES)):
        packed = content[at : at + _TRIAL_BYTES]
        outcome, tenths = divmod(int.from_bytes(packed), 2**TIME_BITS)
        if len(packed) < _TRIAL_BYTES or outcome >= len(OUTCOMES) or place >= len(items):
            raise InputError(_NO_TEST)
        trial = Trial(items[place], OUTCOMES[outcome], tenths / 10, place < len(PRACTICE))
        rows.append(trial_row(f"r{run_id.hex()}", nickname, form, place + 1, trial))
    if not rows:
        raise InputError(_NO_TEST)
    return tuple(rows)
