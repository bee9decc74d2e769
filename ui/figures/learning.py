"""The Train page's curves: facts right while reading and while tutored, and the size effect."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.history import History, Measure
from mentalbm.analysis.statistics import percent, signed
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.charts import Axis, Figure, Plot, Rule, Series, legend_entry, row

from .ghost import ghost_label
from .naming import code_colour, code_title, network_figure
from .settled import code_of

_RIGHT = Axis("facts right", (0, 1), percent=True)
_ERROR = Axis("squared error", (0, 0.2))

Drawn = Sequence[tuple[History, Series]]  # each history, with the label and style of its curves


def _style(history: History) -> Series:
    code = code_of(history.network)
    return legend_entry(code_title(code), code_colour(code), marker="filled")


def _ghost_style(ghost: History, history: History) -> Series:
    then, now = ghost.network, history.network
    edited = then.layout.code != now.layout.code
    label = "before the code was edited" if edited else ghost_label(then.settings, now.settings)
    return legend_entry(label, "muted", line="dashed")


def _curves(drawn: Drawn, measure: str) -> list[Series]:
    """One field of `Measure` by epoch, for each history."""
    return [
        replace(style, x=each.curves["epoch"], y=each.curves[measure], marker="none")
        for each, style in drawn
    ]


def _ends(curves: Sequence[Series]) -> list[Series]:
    """Each curve ends in its code's marker, so that colour is not all that tells them apart."""
    return [
        Series(s.label, s.x[-1:], s.y[-1:], s.colour, "none", "filled", derived=True)
        for s in curves
        if s.line != "dashed"
    ]


def _reading_ends(history: History) -> int:
    """A network that needed no tutor goes on reading if it is trained on."""
    return history.network.settings.max_epochs if history.tutoring else history.last_epoch


def _tutor_note(history: History) -> str:
    if history.network.epoch < history.network.settings.max_epochs and not history.finished:
        return "If reading fails"
    title = code_title(code_of(history.network))
    return "Tries, and is corrected" if history.tutoring else f"{title} needs none"


def _phase_plots(drawn: Drawn, now: Measure, rewound: bool) -> list[Plot]:
    """Facts right in each phase, side by side on one scale."""
    history, reading, tutoring = drawn[-1][0], [], []
    for (each, _), curve in zip(drawn, _curves(drawn, "accuracy"), strict=True):
        end = _reading_ends(each)
        reading.append(replace(curve, x=curve.x[curve.x <= end], y=curve.y[curve.x <= end]))
        kept = (curve.x >= end) & each.tutoring
        tutoring.append(replace(curve, x=curve.x[kept] - end, y=curve.y[kept]))
    longest = history.network.settings.longest_tutoring
    longest = max(longest, *(curve.x.max(initial=0) for curve in tutoring))
    tutored = now.epoch - _reading_ends(history)
    after_reading = reading[-1].y[-1] if tutored > 0 else now.accuracy
    first = Plot(
        f"1 Reading: {percent(after_reading)}",
        Axis("epochs of reading", (0, max(_reading_ends(each) for each, _ in drawn)), whole=True),
        _RIGHT,
        [*reading, *_ends(reading)],
        [Rule("x", now.epoch, colour="text")] if rewound and tutored <= 0 else [],
        "Sees whole facts",
    )
    second = Plot(
        f"2 Tutoring: {percent(now.accuracy)}" if tutored > 0 else "2 Tutoring",
        Axis("epochs of tutoring", (0, longest), whole=True),
        replace(_RIGHT, label="", quiet=True),
        [*tutoring, *_ends(tutoring)],
        [Rule("x", tutored, colour="text")] if rewound and tutored > 0 else [],
        _tutor_note(history),
    )
    return [first, second]


def curves_figure(
    history: History,
    others: Sequence[History],
    at_epoch: int,
    ghost: History | None = None,
    panels: int = 4,
    keep_error: bool = False,
) -> Figure:
    """For fewer `panels` the error goes first, then an empty phase or the size effect.

    With `keep_error`, the error takes the last place that there is.
    """
    network, rewound = history.network, at_epoch != history.network.epoch
    drawn = [(each, _style(each)) for each in (*others, history)]
    if ghost:
        drawn.insert(0, (ghost, _ghost_style(ghost, history)))
    now = history.measures[np.abs(history.curves["epoch"] - at_epoch).argmin()]
    reading, tutoring = network.settings.max_epochs, network.settings.longest_tutoring
    last = max(reading + tutoring, 10, *(each.last_epoch for each, _ in drawn))
    rules = [Rule("x", max(at_epoch, 1), colour="text")] if rewound else []
    if any(each.tutoring for each, _ in drawn):
        rules.append(Rule("x", reading, "tutor"))

    def plot(title: str, axis: Axis, curves: list[Series], note: str, *more: Series) -> Plot:
        series, epochs = (
            [*curves, *more, *_ends(more or curves)],
            Axis("epoch (log scale)", (1, last), True),
        )
        return Plot(title, epochs, axis, series, rules, note if tutoring else "")

    right, size_r = _curves(drawn, "accuracy"), _curves(drawn, "size_r")
    # On a partial table, r rests on the few facts that are right, so only a faint line shows it.
    firm = [
        replace(r, y=np.where(known.y >= PARTIAL_BELOW, r.y, np.nan), derived=r is size_r[-1])
        for r, known in zip(size_r, right, strict=True)
    ]
    faint = [replace(size_r[-1], line="faint")]
    r, error = signed(now.size_r), f"{now.reconstruction_error:.3f}"
    title = f"Slows with size: {r if now.accuracy >= PARTIAL_BELOW else '?'}"
    size = plot(title, Axis("r, time with sum", (-1, 1)), faint, "In both phases", *firm)
    size = replace(size, rules=[*rules, Rule("y", 0)])
    errors = plot(
        f"Redrawing error: {error}", _ERROR, _curves(drawn, "reconstruction_error"), size.note
    )
    if tutoring:
        plots = _phase_plots(drawn, now, rewound)
        if panels < 3 and not any(each.tutoring for each, _ in drawn):
            del plots[1]
    else:
        plots = [plot(f"Right: {percent(now.accuracy)}", _RIGHT, right, "")]
    plots += [size, errors][: max(panels - len(plots), 0)]
    if keep_error and errors not in plots:
        plots[-1] = errors

    phase = " (tutoring)" if now.epoch > _reading_ends(history) else " (reading)" * bool(tutoring)
    description = (
        f"Learning curves; at epoch {now.epoch}{phase}, {percent(now.accuracy)} of facts are "
        f"right, the error in redrawing them is {error}, and the r of time with sum is {r}."
    )
    key = [style for _, style in reversed(drawn)]
    if size in plots:
        key.append(legend_entry(f"r with under {PARTIAL_BELOW:.0%} right", line="faint"))
    content = row(*plots, weights=[0.85 if each.y.quiet else 1 for each in plots])
    return network_figure(network, "learning", "Learning by epoch", description, content, key)
