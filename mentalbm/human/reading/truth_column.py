"""Finding what tells true equations from false ones, where no column has the answer shown."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells
from mentalbm.human.reading.column_search import FEWEST_ROWS, ColumnSearch
from mentalbm.human.reading.names import suggests
from mentalbm.human.reading.problem_columns import Problems

_RAREST = 0.2  # share of the rows; no experiment has fewer true, or fewer false, equations


def find_truth(search: ColumnSearch, problems: Problems, typed: bool) -> None:
    """`typed`: some column holds people's own answers, so they judged no equations."""
    if "truth" not in search.decided:
        search.choose("truth", _stated(search), search.reader(search.choices.truth_of))
        if "truth" not in search.columns and not typed and len(problems.a) >= FEWEST_ROWS:
            _infer(search, problems)
    if name := search.columns.get("truth"):
        if search.unknown_values("truth", cells.truth):
            # F may be the key for "true", so one unknown value puts all in doubt.
            values = search.sample.values(name)
            search.ask_meanings("truth", values, "Which kind of equation", ["true", "false"])
        search.found.truth_said = _is_pressed(name) and "correct" in search.columns


def _stated(search: ColumnSearch) -> list[str]:
    sample = search.sample
    named = search.named("truth", unless=("expected",))
    named = [n for n in named if sample.holds(n, cells.truth) or len(sample.values(n)) == 2]
    for name in [] if named else search.named("condition", "expected"):
        values = sample.values(name)
        spelt = all(any(word in each for each in values) for word in ("true", "false"))
        if set(values) == {"yes", "no"} or (spelt and sample.holds(name, cells.truth)):
            return [name]
    return search.in_use(named)


def _is_pressed(name: str) -> bool:
    return suggests(name, "pressed") and not suggests(name, "expected")


def _infer(search: ColumnSearch, problems: Problems) -> None:
    sample = search.sample
    keys = search.named("expected") + search.named("pressed", unless=("expected", "rt", "correct"))
    keys = [name for name in search.in_use(keys) if _two_sides(search, name) is not None]
    words = [n for n in keys if sample.holds(n, cells.truth) and not sample.holds(n, cells.whole)]
    if keys and search.found.assumed_operation:
        sides = _two_sides(search, keys[0])
        picks_larger = abs(np.mean(sides == (problems.a > problems.b)) - 0.5) > 0.35
        if picks_larger or not words:
            raise InputError(
                f"Nothing in it shows arithmetic: {keys[0]} holds "
                f"{' or '.join(sorted(sample.values(keys[0])))}, and no column a sign or an "
                "answer. If it is arithmetic, say which operation."
            )
    if search.choices.cleaning.keep_false:
        return
    # What a person pressed tells the truth only together with whether it was right.
    keys = [name for name in keys if "correct" in search.columns or not _is_pressed(name)]
    if verdicts := [name for name in keys if name in words]:
        search.columns["truth"] = verdicts[0]
    elif marks := [name for name in search.free() if _could_be_truth(search, problems, name)]:
        search.ask("truth", marks, f"{marks[0]} could mark false equations, which are set aside. ")
    elif keys:
        search.columns["truth"] = keys[0]  # whose values are then asked about


def _two_sides(search: ColumnSearch, name: str) -> Array | None:
    """A mask (rows,) of those with the first value, if the column has two, both common."""
    values = search.sample.values(name)
    if len(values) != 2:
        return None
    first, second = (search.sample.read(name, cells.equal_to(each)) == 1 for each in values)
    return first if min(first.mean(), second.mean()) >= _RAREST else None


def _could_be_truth(search: ColumnSearch, problems: Problems, name: str) -> bool:
    """A yes or no that changes from trial to trial, and that nothing else accounts for."""
    if suggests(name, "correct", "error") or len(search.sample.values(name)) > FEWEST_ROWS:
        return False
    marks = search.sample.read(name, cells.truth)
    if min((marks == 1).mean(), (marks == 0).mean()) < _RAREST:
        return False
    if not search.sample.holds(name, cells.truth, 0.95):
        return False
    true, a, b = marks == 1, problems.a, problems.b
    if people := search.columns.get("participant"):
        who = search.sample.groups(people)
        if len(set(zip(who, true, strict=True))) == who.max() + 1:
            return False  # it tells people apart
    if (true[1:] != true[:-1]).mean() < 0.15 and search.sample.holds(name, cells.whole):
        return False  # blocks and sessions are numbered so, and come in long runs
    traits = [a == b, a > b, a < b, (a + b) % 2, a * b % 2, a + b, a * b, a % 10 + b % 10]
    traits += [np.minimum(a, b), np.maximum(a, b)]
    if correct := search.columns.get("correct"):
        traits.append(search.sample.read(correct, cells.yes_or_no))
    return not any(_separates(trait, true) for trait in traits)


def _separates(trait: Array, mask: Array) -> bool:
    """Whether the mask (rows,) only tells high values of the trait (rows,) from low ones."""
    inside, outside = trait[mask], trait[~mask]
    return bool(inside.min() > outside.max() or inside.max() < outside.min())
