"""Who is who among the files of an import."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells, own_test
from mentalbm.human.reading.averaging import Person
from mentalbm.human.reading.choices import NO_COLUMN, Candidate, Choices, Question
from mentalbm.human.reading.names import suggests
from mentalbm.human.reading.preview import Reading, some
from mentalbm.human.reading.records import Records
from mentalbm.human.roster import LONGEST_GROUP
from mentalbm.human.timed_test.run import ANONYMOUS

# What programs offer as the participant, and students leave as it is.
_DEFAULTS = {"0", "1", "99", "999", "test", "default", "participant", "subject", ANONYMOUS}
_BIDS = re.compile(r"sub-[a-z0-9]+(?=_|$)", re.IGNORECASE)
_BEFORE_A_SITTING = re.compile(
    r"(.*?(?<![a-z])(?:subject|subj|sub|participant|ppt|pp|vp|p|s)[-_ ]?[0-9]+)[-_ ]"
    r"(?:.*[-_ ])?(?:run|ses|sess|session|block|day|part|visit)[-_ ]?[0-9]+",
    re.IGNORECASE,
)


def person_in_path(path: Path) -> str:
    """Such as sub-01 for sub-01_run-2.tsv or sub-01/run-2.tsv, and p7 for p7_day2.csv."""
    for name in (path.stem, *reversed(path.parent.parts[-3:])):
        if match := _BIDS.match(name):
            return match[0]
    match = _BEFORE_A_SITTING.match(path.stem)
    return match[1] if match else ""


@dataclass
class _Entry:
    name: str
    label: str  # under the participant column, if there is one
    about: dict[str, str]
    readings: list[Reading] = field(default_factory=list)
    sittings: set[object] = field(default_factory=set)  # what tells those readings apart


class ParticipantIndex:
    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._entries: list[_Entry] = []
        self._settled: set[Reading] = set()  # whose participants are beyond doubt
        self._crowded: set[Reading] = set()  # with more than one participant
        self._handed_in: dict[str, dict[str, str]] = defaultdict(dict)  # by whom, for each run

    def add(self, reading: Reading, records: Records, choices: Choices) -> Array:
        """(the records' people,): their numbers in the whole import."""
        numbers = np.zeros(len(records.people), np.int32)
        chosen = choices.columns.get("participant", "")
        apart = choices.numbering == "per-file" and not reading.recognised.own_test
        if chosen or choices.numbering or reading.recognised.own_test:
            self._settled.add(reading)
        if len(records.people) > 1:
            self._crowded.add(reading)
        for label, number in records.people.items():
            about = dict(records.about[number])
            name = about.pop(reading.recognised.columns.get("participant", ""), "")
            key: object = (label, reading) if apart else label
            if reading.recognised.own_test:
                nickname = _nickname(about)
                about |= reading.file.about.get(label, {})
                # A course site names each file that is handed in, or its folder, after the student.
                handed_in = reading.file.from_folder and len(records.people) == 1
                names = {name.casefold(): name for name in reading.file.names.get(label, ())}
                name = " / ".join(names.values()) or nickname
                name = name or (reading.name if handed_in else "")
            elif not label:
                name = "" if chosen.casefold() == NO_COLUMN else person_in_path(reading.file.path)
                key, name = (name.casefold(),) if name else reading, name or reading.name
            elif apart:
                name = f"{name} in {reading.name}"
            numbers[number] = self._numbers.setdefault(key, len(self._entries))
            if numbers[number] == len(self._entries):
                self._entries.append(_Entry(cells.printable(name), label, about))
            self._note(self._entries[numbers[number]], reading, about, records)
        return numbers

    def add_runs(self, reading: Reading, runs: Iterable[str]) -> None:
        """Note who handed in these runs of the timed test, even if they are already counted."""
        for run in runs:
            for name in reading.file.names.get(run, [reading.file.name]):
                self._handed_in[run].setdefault(name.casefold(), name)

    def _note(
        self, entry: _Entry, reading: Reading, about: Mapping[str, str], records: Records
    ) -> None:
        entry.readings.append(reading)
        sitting = [value for name, value in about.items() if suggests(name, "sitting")]
        entry.sittings.add((*sitting, *sorted(records.kinds)))
        entry.about = {k: v for k, v in entry.about.items() if about.get(k, v) == v}

    def people(self, seen_trials: Mapping[str, set[float]]) -> list[Person]:
        """`seen_trials` has the trial numbers of each run of the timed test."""
        people = []
        for entry in self._entries:
            form, trials = entry.about.get(own_test.FORM_COLUMN, ""), seen_trials.get(entry.label)
            about = tuple(
                (name, value[:LONGEST_GROUP])
                for name, value in entry.about.items()
                if not (suggests(name, "personal", "participant") or cells.is_missing(value))
            )
            finished = None if trials is None else own_test.finished(form, trials)
            people.append(Person(entry.name, about, finished))
        return people

    def file_of(self, number: int) -> str:
        return self._entries[number].readings[0].name

    def notes(self) -> list[str]:
        """On results that came under several names, and people who are in several files."""
        notes = [
            f"The same result was handed in as {' and as '.join(names.values())}. It counts once."
            for names in self._handed_in.values()
            if len(names) > 1
        ]
        if shared := [
            entry.label or entry.name
            for entry in self._entries
            if len(entry.readings) > 1 and not entry.readings[0].recognised.own_test
        ]:
            notes.append(
                f"A participant named in several files counts as one person: {some(shared, 10)}. "
                "With no participant column, each file is a person."
            )
        return notes

    def questions(self) -> dict[Reading, Question]:
        """Where one participant is in several files, and nothing shows these to be sittings."""
        labelled = [entry for entry in self._entries if entry.label]
        files_each = Counter(len(entry.readings) for entry in labelled)
        doubts: dict[Reading, list[_Entry]] = defaultdict(list)
        for entry in labelled:
            count = len(entry.readings)
            if count == len(entry.sittings) or self._settled.issuperset(entry.readings):
                continue
            # A design gives everyone the same number of files; forgotten numbers do not.
            even = len(files_each) == 1 and self._crowded.isdisjoint(entry.readings)
            if even and (len(labelled) > 1 or (count == 2 and entry.label not in _DEFAULTS)):
                continue
            if not _named_after(entry.label, entry.readings):
                for reading in set(entry.readings) - self._settled:
                    doubts[reading].append(entry)
        return {reading: self._question(reading, found[0]) for reading, found in doubts.items()}

    def _question(self, reading: Reading, entry: _Entry) -> Question:
        column = reading.recognised.columns["participant"]
        text, nameless = (
            f"{len(entry.readings)} files have {who} under {column}. "
            "Are they different people, or one person's sittings?"
            for who in (entry.name, "the same entry")
        )
        same = Candidate("one person's sittings", {"participant": column})
        apart = Candidate("each file is another person", {"participant": NO_COLUMN})
        if reading in self._crowded:
            apart = Candidate("different people", {"numbering": "per-file"})
        return Question("participant", text, (apart, same), nameless)


def _named_after(label: str, readings: Sequence[Reading]) -> bool:
    """Whether every file's name gives this participant."""
    for path in (reading.file.path for reading in readings):
        # PsychoPy puts the participant into the name, also one that was left as it came.
        name = person_in_path(path) if label in _DEFAULTS else path.stem
        pieces = [*re.findall(r"[^\W_]+", name), *re.findall("[0-9]+", name)[:1]]
        if label not in map(cells.label, [name, *pieces]):
            return False
    return True


def _nickname(about: Mapping[str, str]) -> str:
    # In its file, an apostrophe keeps a nickname from becoming a formula.
    nickname = re.sub(r"^'(?=[-=+@])", "", about.get(own_test.NICKNAME_COLUMN, ""))
    return "" if nickname == ANONYMOUS else nickname
