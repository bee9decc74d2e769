"""Telling what a sheet's columns hold, from their names and their values together."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import (
    NO_COLUMN,
    ROLES,
    UNITS,
    Candidate,
    Choices,
    OpenQuestion,
    Question,
    Recognised,
)
from mentalbm.human.reading.names import suggests, words
from mentalbm.human.reading.problem_columns import find_problems
from mentalbm.human.reading.sample import Sample, results
from mentalbm.human.timed_test import run

# A median time below the first is in seconds, and from the second on in milliseconds.
_SECONDS_BELOW, _MILLISECONDS_FROM = 30, 150
_PRACTICE = re.compile(
    r"(?<![a-z])(?<!non.)(?<!post.)(prac(ti[cs]e)?|training|warm.?up)(?!e?d)(?!ti)"
)


def is_practice(cell: str) -> bool:
    return bool(_PRACTICE.search(cells.tidy(cell)))


def column_called(header: Sequence[str], name: str) -> str | None:
    wanted = cells.printable(name).casefold()
    return next((each for each in header if each.casefold() == wanted), None)


def recognise(sample: Sample, choices: Choices, found: Recognised) -> None:
    """Fill in `found`, and narrow the sample to the rows with problems.

    Raises OpenQuestion where the sheet can be read in more than one way.
    """
    _Recogniser(sample, choices, found).run()


class _Recogniser:
    def __init__(self, sample: Sample, choices: Choices, found: Recognised) -> None:
        self.sample, self.choices, self.found = sample, choices, found
        self.columns = found.columns
        found.own_test = column_called(sample.header, run.RUN_COLUMN) is not None
        wishes = {**(run.ROLE_COLUMNS if found.own_test else {}), **choices.columns}
        if choices.columns.keys() & {"a", "b"} and "problem" not in choices.columns:
            wishes.pop("problem", None)
        self.decided = set()
        for role, wish in wishes.items():
            if name := column_called(sample.header, wish):
                self.columns[role] = name
            if name or wish.casefold() == NO_COLUMN:
                self.decided.add(role)

    def run(self) -> None:
        if not len(self.sample):
            raise InputError("It has a header, but no rows below it.")
        summaries = self.sample.read(self.sample.header[0], cells.is_summary) == 1
        if 0 < summaries.mean() < 0.4:  # more of them would be a condition's label
            self.found.summaries = True
            self.sample.narrow(~summaries)
        source = find_problems(self.sample, self.columns)
        self.columns.update(source.columns)
        self.sample.narrow(source.present)
        self.a, self.b, self.operations, self.shown = source.equations[source.present].T
        self._operation()
        self._times()
        self._unit()
        self._correctness()
        self._participant()
        self._marks()
        self._verification()
        self._responses()
        self._kind_of_rows()

    def _named(self, *kinds: str, unless: tuple[str, ...] = ()) -> list[str]:
        """The columns still free whose names suggest one of these kinds."""
        return [
            name
            for name in self.sample.header
            if suggests(name, *kinds)
            and not suggests(name, *unless)
            and name not in self.columns.values()
        ]

    def _settle(
        self, role: str, candidates: Sequence[str], read: Callable[[str], Array] | None = None
    ) -> None:
        """Take the one candidate. Copies of a column count as one; between others, ask."""
        if role in self.decided or role in self.columns or not candidates:
            return
        distinct: dict[object, str] = {}
        for name in sorted(candidates, key=len):
            content = read(name).tobytes() if read else tuple(self.sample.texts(name))
            distinct.setdefault(content, name)
        if len(distinct) > 1:
            self._ask(role, [name for name in candidates if name in distinct.values()])
        self.columns[role] = next(iter(distinct.values()))

    def _ask(self, role: str, candidates: Sequence[str], why: str = "") -> None:
        answers = [*candidates, *([] if role == "rt" else [NO_COLUMN])]
        raise OpenQuestion(Question.about(role, f"{why}Which column holds {ROLES[role]}?", answers))

    def _in_use(self, candidates: list[str]) -> list[str]:
        """Without the columns of other tasks, which are empty beside nearly every problem."""
        filled = {name: self.sample.filled(name) for name in candidates}
        return [name for name in candidates if filled[name] > 0.2 * max(filled.values())]

    def _reader(self, read: Callable[[str], float]) -> Callable[[str], Array]:
        return lambda name: self.sample.read(name, read)

    def _holding(self, read: Callable[[str], float], candidates: list[str]) -> list[str]:
        return self._in_use([name for name in candidates if self.sample.holds(name, read)])

    def _operation(self) -> None:
        if "problem" not in self.columns:
            signs = self._holding(cells.operation, self._named("operation", "condition"))
            self._settle("sign", signs, self._reader(cells.operation))
            if "sign" in self.columns:
                self.operations = self.sample.read(self.columns["sign"], cells.operation)
            else:
                self.found.operation = self.choices.operation or self._implied_operation()
                self.operations[:] = cells.OPERATIONS.index(self.found.operation)
        self.results = results(self.a, self.b, self.operations)

    def _implied_operation(self) -> str:
        addition, multiplication = cells.OPERATIONS
        if suggests(self.columns["a"], "factor", "addend"):
            return multiplication if suggests(self.columns["a"], "factor") else addition
        telling = self.a * self.b != self.a + self.b
        for name in self._named("result", "response", "shown", unless=("rt",)):
            answers = self.sample.read(name, cells.whole)[telling]
            sums = (answers == (self.a + self.b)[telling]).sum()
            products = (answers == (self.a * self.b)[telling]).sum()
            if max(sums, products) > 0.3 * len(answers):
                return multiplication if products > sums else addition
        for name in [] if "sign" in self.decided else self._named("operation"):
            if words(name).startswith("operat") and self.sample.filled(name):
                text = f"The values under {name} name no known operation. Which one is meant?"
                raise OpenQuestion(Question.about("operation", text, cells.OPERATIONS))
        self.found.notes.append("Nothing in it names the operation, so it is taken as addition.")
        return addition

    def _times(self) -> None:
        def numeric(names: list[str]) -> list[str]:
            return [name for name in names if self.sample.holds(name, cells.milliseconds, 0.5)]

        def read(name: str) -> Array:
            """Alike for a column in seconds and its copy in milliseconds."""
            times = self.sample.read(name, cells.milliseconds)
            return np.where(times < _SECONDS_BELOW, 1000 * times, times).round(3)

        if "rt" not in self.columns:
            self.decided.discard("rt")
            named = self._in_use(numeric(self._named("rt", unless=("not a time",))))
            # OpenSesame logs running averages, and repeats earlier screens' times on every row.
            if any(words(name) == "response time" for name in named):
                named = [n for n in named if words(n) not in ("avg rt", "average response time")]
            varying = [name for name in named if len(np.unique(read(name))) > 1]
            vague = [n for n in numeric(self._named("time")) if not self._is_clock(n)]
            self._settle("rt", varying or named or vague, read)
        if "rt" not in self.columns:
            free = [name for name in self.sample.header if name not in self.columns.values()]
            if not (others := [n for n in numeric(free) if not suggests(n, "correct")]):
                raise InputError("No column holds reaction times beside the problems.")
            self._ask("rt", others, "No column of numbers is named like a reaction time. ")

    def _is_clock(self, name: str) -> bool:
        rises = np.diff(self.sample.read(name, cells.milliseconds)) > 0
        return len(rises) >= 10 and bool(rises.mean() > 0.95)

    def _unit(self) -> None:
        name = self.columns["rt"]
        texts = self.sample.texts(name)
        named = [unit for unit in UNITS if suggests(name, unit)]
        stated = self.choices.unit or (named[0] if len(named) == 1 else None)
        if stated != "s":
            self.found.thousands = cells.thousands_marks(texts, stated == "ms")
        times = self.sample.read(name, lambda t: cells.milliseconds(t, "ms", self.found.thousands))
        if not (times > 0).any():
            raise InputError(f"The column {name} holds no times beside the problems.")
        own_units = [cells.split_unit(text)[1] for text in texts]
        times = times[(times > 0) & [unit is None for unit in own_units]]
        if not len(times):  # every cell names its unit
            self.found.unit = next(filter(None, own_units))
            return
        typical = float(np.median(times))
        likely = "s" if typical < _SECONDS_BELOW else "ms" if typical >= _MILLISECONDS_FROM else ""
        # Our own files are in the unit that they name, however a student hammered the keys.
        if self.choices.unit or (stated and (self.found.own_test or likely in (stated, ""))):
            self.found.unit = stated
        elif likely and not stated and typical < 100_000:
            self.found.unit = likely
        else:
            text = f"The times under {name} are typically {typical:g}. In which unit?"
            raise OpenQuestion(Question.about("unit", text, UNITS))

    def _correctness(self) -> None:
        if "correct" in self.decided:
            return
        named = self._in_use(self._named("correct", "error", unless=("expected", "running")))
        marks = [name for name in named if self._is_binary(name)]
        # PsychoPy names a component's columns alike: key_resp.rt, key_resp.corr.
        component = self.columns["rt"].rpartition(".")[0]
        alike = [name for name in marks if component and name.startswith(component + ".")]

        def rightness(name: str) -> Array:
            marked = self.sample.read(name, cells.yes_or_no)
            return np.nan_to_num(1 - marked if suggests(name, "error") else marked, nan=-1)

        self._settle("correct", alike or marks or self._spelt_out(), rightness)

    def _spelt_out(self) -> list[str]:
        """Columns of any name that say "correct" and "incorrect", unless of the equation."""
        spelt = []
        for name in self.sample.header:
            said = set(map(cells.tidy, set(self.sample.texts(name))))
            judges = "correct" in said and said & {"incorrect", "wrong", "error"}
            if judges and not suggests(name, "expected", "condition", "truth", "response", "shown"):
                spelt.append(name)
        return spelt

    def _is_binary(self, name: str) -> bool:
        numbers = self.sample.read(name, cells.share)
        fractions = (numbers > 0) & (numbers != 1)
        return self.sample.holds(name, cells.yes_or_no) and not fractions.any()

    def _participant(self) -> None:
        def groups(name: str) -> Array:
            seen: dict[str, int] = {}
            return np.array([seen.setdefault(text, len(seen)) for text in self.sample.texts(name)])

        named = self._in_use(self._named("participant"))
        # An "id" that is new on nearly every row, or that follows the problem, numbers no people.
        problems = self.a * 1000 + self.b
        vague = [
            name
            for name in self._in_use(self._named("identifier"))
            if (count := groups(name).max() + 1) < len(self.sample)
            and len(np.unique(np.column_stack([groups(name), problems]), axis=0)) > count
        ]
        self._settle("participant", named or vague, groups)

    def _marks(self) -> None:
        flags = self._holding(cells.yes_or_no, self._named("practice"))
        labels = [n for n in self._named("condition") if self.sample.read(n, is_practice).any()]
        self._settle("practice", flags or labels, self._reader(is_practice))
        self._settle("discarded", self._named("discarded"))

    def _verification(self) -> None:
        if np.isnan(self.shown).all() and "shown" not in self.decided:
            self._settle("shown", self._shown_answers(), self._reader(cells.whole))
        if np.isnan(self.shown).all() and "shown" not in self.columns:
            truths = self._holding(cells.yes_or_no, self._named("truth", unless=("expected",)))
            for name in self._named("condition", "expected"):
                said = {cells.tidy(t) for t in self.sample.texts(name) if not cells.is_missing(t)}
                if not truths and said in ({"true", "false"}, {"yes", "no"}):
                    truths = [name]
            self._settle("truth", truths, self._reader(cells.yes_or_no))
        false_shown = (np.nan_to_num(self.shown - self.results) != 0).any()
        self.verified = bool(false_shown or self.columns.keys() & {"shown", "truth"})

    def _shown_answers(self) -> list[str]:
        """Columns of answers that are often false, and not through the person's own errors."""
        shown = []
        right = self._marked_right()
        named = self._named("shown", "result", unless=("expected", "rt"))
        for name in self._holding(cells.whole, named):
            answers = self.sample.read(name, cells.whole)
            true, false = answers == self.results, np.nan_to_num(answers - self.results) != 0
            if true.mean() < 0.2 or not false.any():
                continue
            pressed = any(
                self.sample.filled(other) and not self._gives_results(other)
                for other in self._named("response", unless=("expected", "rt", "correct"))
                if other != name
            )
            if right is not None:
                pressed = (false & right).sum() > 0.1 * right.sum()
            if suggests(name, "shown") or pressed:
                shown.append(name)
            elif right is None and (
                not suggests(name, "response") or (len(false) >= 20 and false.mean() > 0.35)
            ):
                text = f"{false.mean():.0%} of the answers under {name} are false. Whose are they?"
                proposed = Candidate(f"{name} was proposed for verification", {"shown": name})
                given = Candidate(f"{name} was given by the person", {"response": name})
                raise OpenQuestion(Question("shown", text, (proposed, given)))
        return shown

    def _marked_right(self) -> Array | None:
        if name := self.columns.get("correct"):
            return self.sample.read(name, cells.yes_or_no) == (not suggests(name, "error"))
        return None

    def _gives_results(self, name: str) -> bool:
        """Whether the column holds numbers that answer the problems, unlike key codes."""
        answers = self.sample.read(name, cells.whole)
        hits = (answers == self.results).sum()
        return bool(hits and hits >= 0.3 * np.isfinite(answers).sum())

    def _responses(self) -> None:
        named = self._in_use(self._named("response", unless=("expected", "rt", "correct")))
        right = self._marked_right()
        if not self.verified:
            typed = [name for name in named if self._gives_results(name)]
            # A column that is never wrong is the answer sheet, if anything shows an error.
            fallible = [
                n for n in typed if (self.sample.read(n, cells.whole) != self.results).any()
            ]
            if fallible or (right is not None and not right.all()):
                typed = fallible
            if right is not None:
                typed = typed[:1]  # it only tells that answers were typed
            self._settle("response", typed, self._reader(cells.whole))
            self.found.typed = "response" in self.columns and self._gives_results(
                self.columns["response"]
            )
        if right is not None or self.found.typed:
            return
        self._settle("expected", self._in_use(self._named("expected")) if named else [])
        if "expected" in self.columns:
            self._settle("response", named)
        elif self.verified or not np.isnan(self.shown).all():
            # F may be the key for "true", so a verdict needs both of its values to be seen.
            verdicts = [
                name
                for name in named
                if self.sample.holds(name, cells.yes_or_no, 0.9)
                and (self.sample.read(name, cells.yes_or_no) == 1).any()
            ]
            self._settle("response", verdicts, self._reader(cells.yes_or_no))
        if "response" not in self.columns:
            self.columns.pop("expected", None)

    def _kind_of_rows(self) -> None:
        rates = self._named("error_rate") or self._named(
            "error", "correct", unless=("expected", "running")
        )
        rates = self._holding(cells.share, rates)
        self.found.rows = self.choices.rows or self._likely_rows(rates)
        if self.found.rows == "means":
            if not rates and "correct" not in self.decided and "correct" in self.columns:
                rates = [self.columns["correct"]]  # accuracies that happen to be all 0 or 1
            for role in ("correct", "response", "expected"):
                self.columns.pop(role, None)
            self.found.typed = False
            self._means(rates)
        elif not self.columns.keys() & {"correct", "response"}:
            unclear = self._in_use(self._named("correct", "error", unless=("expected", "running")))
            if unclear and "correct" not in self.decided:
                why = f"{unclear[0]} is not 1/0, true/false or yes/no. "
                self._ask("correct", unclear, why)
            self.found.notes.append("Nothing tells right from wrong, so all trials count as right.")

    def _likely_rows(self, rates: list[str]) -> str:
        if suggests(self.columns["rt"], "mean") or self.columns.keys() & {"error_rate", "n"}:
            return "means"
        people = self.columns.get("participant")
        who = self.sample.texts(people) if people else [""] * len(self.a)
        shown = np.nan_to_num(self.shown)
        once = len(set(zip(who, self.a, self.b, self.operations, shown, strict=True))) == len(who)
        fractions = any(0 < each < 1 for n in rates for each in self.sample.read(n, cells.share))
        # Under "n", trials are numbered from 0 or 1, whereas means have many trials each.
        counted = any((self.sample.read(name, cells.count) > 1).all() for name in self._named("n"))
        judged = self.columns.keys() & {"correct", "response"}
        rated = self._named("error_rate") or (once and fractions)
        if (once and counted) or (rated and not judged):
            return "means"
        if once and not (judged or people or self.verified or self._named("trial")):
            self.found.notes.append("Each problem comes once, so its time is taken as a mean.")
            return "means"
        return "trials"

    def _means(self, rates: list[str]) -> None:
        self._settle("error_rate", rates)
        self._settle("n", self._holding(cells.count, self._named("n")))
        if name := self.columns.get("error_rate"):
            above_one = bool((self.sample.read(name, cells.number) > 1).any())
            self.found.percent = suggests(name, "percent") or above_one
            if above_one and not suggests(name, "percent"):
                self.found.notes.append(f"{name} goes above 1, so it is taken as a percentage.")
