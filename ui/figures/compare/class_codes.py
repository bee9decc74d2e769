"""A class's codes as a gallery: each one's patterns, and what became of its networks."""

import re
from collections.abc import Mapping
from dataclasses import replace

from mentalbm.analysis.statistics import percent
from mentalbm.analysis.study import Plan
from mentalbm.analysis.summary import INTERVALS, Summary
from mentalbm.charts import CodeTile, Figure, Group
from mentalbm.model.codes import Code
from mentalbm.model.drawn import NUMBERS, likely_handicap, obstacle

from ..naming import counted
from ..size_effect import ONLY_PART, TRENDS

TILE_SHAPE = 2.5
_ALIKE = "Some numbers have the same pattern"
_METHOD = (
    "Every code has the same settings and seeds. A reason is a guess from the patterns alone. In a "
    "picture, the rows are the numbers 1 to 18 and the columns are the units."
)


def _read(summary: Summary) -> bool:
    return not (summary.partial or summary.tutored)


def _tile(code: Code, summary: Summary | None, networks: int) -> CodeTile:
    tile = CodeTile(code.title, code.patterns(NUMBERS), "muted", "learning…", "muted")
    if cause := obstacle(code):
        return replace(tile, result="cannot be learnt", tone="bad", reason=_ALIKE, readout=cause)
    if summary is None:
        return tile
    learning = "learnt by reading" if _read(summary) else "needed a tutor"
    cause = "" if _read(summary) and summary.slows else likely_handicap(code)
    colour = "good" if summary.slows else "text"
    return replace(
        tile,
        colour=colour if code.matrix else code.name,
        result=ONLY_PART if summary.partial else TRENDS[summary.size_word],
        tone=colour,
        learning=f"{percent(summary.accuracy)} right" if summary.partial else learning,
        reason=re.split("[.,:]", cause)[0],
        readout=f"{percent(summary.right_after_reading)} right after reading, from "
        f"{counted(summary.networks, 'network')}.\n{cause}".strip(),
        progress=summary.networks / networks,
    )


def _finding(plan: Plan, summaries: Mapping[str, Summary]) -> str:
    """The first code is the yardstick, and is not counted."""
    trainable = [code.name for code in plan.codes[1:] if not obstacle(code)]
    timed = [summaries[name] for name in trainable if name in summaries]
    if not timed:
        return "Which codes slow down?" if trainable else "None of these codes can be trained"
    slowing, reading = sum(summary.slows for summary in timed), sum(map(_read, timed))
    slow = f"{slowing or 'none'} {'slow' if slowing > 1 else 'slows'} down"
    learn = f"{reading or 'none'} {'learn' if reading > 1 else 'learns'} by reading"
    text = f"Of {counted(len(plan.codes) - 1, 'code')}, {slow} and {learn}"
    finished = sum(summary.networks for summary in timed) == plan.networks * len(trainable)
    return text if finished else f"{text} (so far)"


def class_figure(plan: Plan, summaries: Mapping[str, Summary], chosen: int | None) -> Figure:
    """A click picks a code's place."""
    tiles = [_tile(code, summaries.get(code.name), plan.networks) for code in plan.codes]
    tiles = [replace(tile, pick=i, selected=i == chosen) for i, tile in enumerate(tiles)]
    title = _finding(plan, summaries)
    found = (f"{name}: r = {summary.size_r.text()}" for name, summary in summaries.items())
    return Figure(
        "class-codes",
        title,
        f"{title}. " + " ".join(f"{tile.title}: {tile.result}." for tile in tiles),
        Group("tiles", tiles, tile_shape=TILE_SHAPE),
        f"{plan.in_words()}.",
        settings=plan.settings.record(),
        caveat=plan.settings.origin.caveat,
        details=f"{_METHOD} {INTERVALS}\n{'; '.join(found)}",
    )
