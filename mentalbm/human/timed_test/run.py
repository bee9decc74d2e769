"""One student's run of "Take the test", and its file, which is saved after each trial."""

import math
import secrets
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mentalbm.errors import InputError
from mentalbm.files import write_table
from mentalbm.human.roster import one_line
from mentalbm.human.timed_test.forms import PRACTICE, Item, form_items

LOST_FOCUS = "window lost focus"
LONGEST_NICKNAME = 40
ANONYMOUS = "anonymous"
RUN_COLUMN = "mentalbm_run"  # comes first, and marks a file as ours
TRIAL_COLUMN = "trial"
ENCODING = "utf-8-sig"  # the byte-order mark makes Excel show a nickname's accents rightly

# `correct` is last, so that a line cut short by a crash is left out rather than misread.
HEADER = (
    RUN_COLUMN, "nickname", "form", TRIAL_COLUMN, "phase", "problem",
    "discarded", "response", "rt_ms", "correct",
)  # fmt: skip


class Trial(NamedTuple):
    item: Item
    said_true: bool | None  # None if it was discarded, since the window lost the focus
    rt_ms: float = math.nan
    practice: bool = False

    @property
    def correct(self) -> bool:
        return self.said_true == self.item.true


def score(trials: Iterable[Trial]) -> str:
    """Such as "69 of 69 right": a discarded equation is no mistake."""
    right = [trial.correct for trial in trials if trial.said_true is not None]
    return f"{sum(right)} of {len(right)} right"


def tidy_nickname(text: str) -> str:
    """On one line, without control characters, and never empty."""
    return one_line(text)[:LONGEST_NICKNAME].strip() or ANONYMOUS


def trial_row(run_id: str, nickname: str, form: str, number: int, trial: Trial) -> tuple[str, ...]:
    """The cells under HEADER. Trials are numbered from 1."""
    answer = LOST_FOCUS, "", "", ""
    if trial.said_true is not None:
        time = f"{round(float(trial.rt_ms), 1):.8g}"
        answer = "", str(trial.said_true).lower(), time, str(int(trial.correct))
    phase = "practice" if trial.practice else "test"
    return (run_id, nickname, form, str(number), phase, trial.item.text, *answer)


class Run:
    """Creating it writes the file's header, so a folder that won't do shows before the test."""

    def __init__(self, folder: Path, nickname: str, form: str) -> None:
        self.items = form_items(form)  # those that count
        self.form = form
        self.nickname = tidy_nickname(nickname)
        self.id = "r" + secrets.token_hex(6)  # the letter keeps spreadsheets from seeing a number
        # Vowel signs and joiners belong to a name, though they are no letters to a regex.
        kept = (c if unicodedata.category(c)[0] in "LMNC" else " " for c in self.nickname)
        stem = "-".join("".join(kept).split()) or "run"
        self.path = folder / f"mentalbm-{stem}-{self.id}.csv"
        self.trials: list[Trial] = []
        self.save_error: str | None = None  # set while the file lacks some trials
        self.save_copy(self.path)

    @property
    def done(self) -> int:
        """How many of the trials that count are over; below 0 in the practice."""
        return len(self.trials) - len(PRACTICE)

    @property
    def next_item(self) -> Item:
        return (*PRACTICE, *self.items)[len(self.trials)]

    def record(self, trial: Trial) -> None:
        """Keep the trial and put it on the disk. A failing disk does not stop the test."""
        self.trials.append(trial)
        try:
            self.save_copy(self.path)
            self.save_error = None
        except InputError as error:
            self.save_error = str(error)

    def rows(self) -> list[tuple[str, ...]]:
        numbered = enumerate(self.trials, start=1)
        return [trial_row(self.id, self.nickname, self.form, *trial) for trial in numbered]

    def save_copy(self, path: Path) -> None:
        write_table(path, [HEADER, *self.rows()])
