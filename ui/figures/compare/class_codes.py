"""A class's codes as a gallery: each one's patterns, and what became of its networks."""

import re
from collections.abc import Mapping
from dataclasses import replace

from mentalbm.analysis.class_codes import NETWORKS, ClassRun
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.study import Plan
from mentalbm.analysis.summary import INTERVALS, STRONG, WEAK, Summary
from mentalbm.charts import CodeTile, Figure, Group
from mentalbm.model.codes import Code
from mentalbm.model.drawn import NUMBERS, likely_handicap, obstacle

from ..naming import counted, sentences
from ..size_effect import ONLY_PART, TRENDS

TILE_SHAPE = 2.5
_ALIKE = "Some numbers have the same pattern"
_METHOD = (
    f"Every code gets {NETWORKS} networks, with the same settings and seeds. A reason is a guess "
    "from the patterns alone. In a picture, the rows are the numbers 1 to 18 and the columns are "
    "the units."
)


def _slows(summary: Summary) -> bool:
    return not summary.partial and summary.size_word in (STRONG, WEAK)


def _read(summary: Summary) -> bool:
    return not (summary.partial or summary.tutored)


def _tile(code: Code, summary: Summary | None) -> CodeTile:
    tile = CodeTile(code.title, code.patterns(NUMBERS), "muted", "learning…", "muted")
    if cause := obstacle(code):
        return replace(tile, result="cannot be learnt", tone="bad", reason=_ALIKE, readout=cause)
    if summary is None:
        return tile
    learning = "learnt by reading" if _read(summary) else "needed a tutor"
    cause = "" if _read(summary) and _slows(summary) else likely_handicap(code)
    colour = "good" if _slows(summary) else "text"
    return replace(
        tile,
        colour=colour if code.matrix else code.name,
        result=ONLY_PART if summary.partial else TRENDS[summary.size_word],
        tone=colour,
        learning=f"{percent(summary.accuracy)} right" if summary.partial else learning,
        reason=re.split("[.,:]", cause)[0],
        readout=f"{percent(summary.right_after_reading)} right after reading, from "
        f"{counted(summary.networks, 'network')}.\n{cause}".strip(),
        progress=summary.networks / NETWORKS,
    )


def _finding(count: int, summaries: list[Summary], finished: bool) -> str:
    if not summaries:
        return "None of these codes can be trained" if finished else "Which codes slow down?"
    slowing, reading = (sum(map(test, summaries)) for test in (_slows, _read))
    slow = f"{slowing or 'none'} {'slow' if slowing > 1 else 'slows'} down"
    learn = f"{reading or 'none'} {'learn' if reading > 1 else 'learns'} by reading"
    return f"Of {counted(count, 'code')}, {slow} and {learn}" + ("" if finished else " (so far)")


def class_figure(run: ClassRun, summaries: Mapping[str, Summary], chosen: int | None) -> Figure:
    """The first code is the yardstick, and is not counted. A click picks a code's place."""
    tiles = [
        replace(_tile(code, summaries.get(code.name)), pick=place, selected=place == chosen)
        for place, code in enumerate(run.codes)
    ]
    timed = [summaries[code.name] for code in run.codes[1:] if code.name in summaries]
    trainable = sum(not obstacle(code) for code in run.codes[1:])
    finished = sum(summary.networks for summary in timed) == NETWORKS * trainable
    title = _finding(len(run.codes) - 1, timed, finished)
    found = (f"{name}: r = {summary.size_r.text()}" for name, summary in summaries.items())
    return Figure(
        "class-codes",
        title,
        f"{title}. " + " ".join(f"{tile.title}: {tile.result}." for tile in tiles),
        Group("tiles", tiles, tile_shape=TILE_SHAPE),
        f"{Plan(run.codes, run.settings, NETWORKS, run.seed).in_words()}.",
        settings=run.settings.record(),
        caveat=run.settings.origin.caveat,
        details=f"{sentences(_METHOD, INTERVALS)}\n{'; '.join(found)}",
    )
