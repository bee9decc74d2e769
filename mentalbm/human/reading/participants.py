"""Who is who among the files of an import."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import NO_COLUMN, Candidate, Question
from mentalbm.human.reading.columns import varies_within
from mentalbm.human.reading.preview import some
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import column_called, suggests
from mentalbm.human.timed_test.forms import FORMS, PRACTICE, form_items
from mentalbm.human.timed_test.run import ANONYMOUS, RUN_COLUMN, TRIAL_COLUMN

_BIDS = re.compile(r"sub-[a-z0-9]+(?=_|$)", re.IGNORECASE)
_SITTING = re.compile(r"(?<![a-z])(?:run|ses|sess|session|block|day|part|visit)[-_ ]?[0-9]+")
_BEFORE_A_SITTING = re.compile(
    r"(.*?(?<![a-z])(?:subject|subj|sub|participant|ppt|pp|vp|p|s)[-_ ]?[0-9]+)[-_ ]"
    rf"(?:.*[-_ ])?{_SITTING.pattern}",
    re.IGNORECASE,
)


@dataclass
class Person:
    number: int
    name: str
    label: str  # under the participant column, if there is one
    about: dict[str, str]  # the columns with one value in all their rows
    finished: bool | None = None  # known only of the timed test
    readings: list[Reading] = field(default_factory=list)
    sittings: set[object] = field(default_factory=set)  # what tells those readings apart


class ParticipantIndex:
    def __init__(self) -> None:
        self.people: dict[object, Person] = {}
        self._crowded: set[Reading] = set()  # with more than one participant
        # For each run of the timed test: its trials so far, and who handed it in.
        self._trials: dict[str, set[float]] = defaultdict(set)
        self._handed_in: dict[str, dict[str, str]] = defaultdict(dict)

    def repeats(self, reading: Reading) -> Array:
        """A mask (rows,) of our own test's trials that came before, here or in another file."""
        repeats = np.zeros(reading.sheet.rows, bool)
        runs, trials = (column_called(reading.header, name) for name in (RUN_COLUMN, TRIAL_COLUMN))
        if not (runs and trials):
            return repeats
        for run in reading[runs].labels.texts:
            for name in reading.file.codes.names.get(run, [reading.file.name]):
                self._handed_in[run].setdefault(name.casefold(), name)
        # A line cut short must not stand in for its whole copy.
        whole = np.flatnonzero(reading.discarded | ~np.isnan(reading.wrong))
        keys = reading[runs].labels.at(whole), reading[trials].read(cells.whole)[whole].tolist()
        for row, run, trial in zip(whole.tolist(), *keys, strict=True):
            repeats[row] = trial in self._trials[run]
            self._trials[run].add(trial)
        return repeats

    def add(self, reading: Reading, rows: Array, kinds: Sequence[object]) -> Array:
        """(people,): the numbers in the whole import of those who are in these rows (a mask)."""
        people = reading.column("participant").labels.only(rows)
        if people.distinct > 1:
            self._crowded.add(reading)
        first_rows = np.flatnonzero(rows)[np.unique(people.codes, return_index=True)[1]]
        steady = [
            n for n in reading.free() if not varies_within(people.codes, reading[n].codes[rows])
        ]
        columns = {name: reading[name].at(first_rows) for name in steady}
        names, numbers = reading.column("participant").at(first_rows), []
        for place, label in enumerate(people.texts):
            about = {name: cells.printable(texts[place]) for name, texts in columns.items()}
            key, name = self._identify(reading, label, names[place], about)
            about |= reading.file.codes.about.get(label, {})
            newcomer = Person(len(self.people), cells.printable(name), label, about)
            person = self.people.setdefault(key, newcomer)
            person.readings.append(reading)
            sitting = [value for name, value in about.items() if suggests(name, "sitting")]
            sitting += _SITTING.findall(reading.file.path.stem.lower())
            person.sittings.add((*sitting, *kinds))
            person.about = {n: v for n, v in person.about.items() if about.get(n, v) == v}
            if label in self._trials and (form := person.about.get("form", "")) in FORMS:
                person.finished = len(self._trials[label]) >= len(PRACTICE) + len(form_items(form))
            numbers.append(person.number)
        return np.array(numbers)

    def _identify(
        self, reading: Reading, label: str, name: str, about: dict[str, str]
    ) -> tuple[object, str]:
        """What is the same for this person in every file, and their name."""
        if reading.own_test:
            # In its file, an apostrophe keeps a nickname from becoming a formula.
            nickname = re.sub(rf"^'(?=[-=+@])|^{ANONYMOUS}$", "", about.get("nickname", ""))
            on_form = {name.casefold(): name for name in reading.file.codes.names.get(label, ())}
            # A course site names each file that is handed in, or its folder, after the student.
            file = reading.name if reading.file.from_folder and reading not in self._crowded else ""
            return label, " / ".join(on_form.values()) or nickname or file
        if not label:
            by_file = reading.choices.columns.get("participant", "").casefold() == NO_COLUMN
            name = "" if by_file else _person_in_path(reading.file.path)
            return ((name.casefold(),), name) if name else (reading, reading.name)
        if reading.choices.numbering == "per-file":
            return (label, reading), f"{name} in {reading.name}"
        return label, name

    def notes(self) -> list[str]:
        """On results that came under several names, and people who are in several files."""
        notes = [
            f"The same result was handed in as {' and as '.join(names.values())}. It counts once."
            for names in self._handed_in.values()
            if len(names) > 1
        ]
        people = (person for person in self.people.values() if not person.readings[0].own_test)
        if shared := [person.label or person.name for person in people if person.readings[1:]]:
            notes.append(
                f"A participant named in several files counts as one person: {some(shared, 10)}. "
                "With no participant column, each file is a person."
            )
        return notes

    def ask(self) -> None:
        """Where one participant is in several files, and nothing shows these to be sittings."""
        for person in self.people.values():
            if not person.label or len(person.readings) == len(person.sittings):
                continue
            for reading in person.readings:
                if not (reading.choices.numbering or "participant" in reading.decided):
                    reading.question = reading.question or self._question(reading, person)

    def _question(self, reading: Reading, person: Person) -> Question:
        column = reading.columns["participant"]
        text, nameless = (
            f"{len(person.readings)} files have {who} under {column}. "
            "Are they different people, or one person's sittings?"
            for who in (person.name, "the same entry")
        )
        same = Candidate("one person's sittings", {"participant": column})
        apart = Candidate("each file is another person", {"participant": NO_COLUMN})
        if reading in self._crowded:
            apart = Candidate("different people", {"numbering": "per-file"})
        # A design gives everyone the same number of files; forgotten numbers do not.
        counts = [len(other.readings) for other in self.people.values()]
        designed = counts[1:] and len(set(counts)) == 1 and reading not in self._crowded
        return Question("participant", text, (same, apart) if designed else (apart, same), nameless)


def _person_in_path(path: Path) -> str:
    """Such as sub-01 for sub-01_run-2.tsv or sub-01/run-2.tsv, and p7 for p7_day2.csv."""
    for name in (path.stem, *reversed(path.parent.parts[-3:])):
        if match := _BIDS.match(name):
            return match[0]
    match = _BEFORE_A_SITTING.match(path.stem)
    return match[1] if match else ""
