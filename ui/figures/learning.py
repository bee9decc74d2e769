"""The Train page's learning curve, with the size effect and the redrawing error behind Details."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.history import History
from mentalbm.analysis.statistics import percent, signed
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.charts import Axis, Figure, Plot, Rule, Series, code_colour, legend_entry, row
from mentalbm.model.protocol import Network
from mentalbm.model.settings import SETTINGS

from .naming import counted
from .repeat import of_networks
from .settled import SettledProblem

_FIRST_SPAN = 400  # rounds on the axis, which doubles whenever a curve outgrows it
_DETAILS = (
    "In a round of practice (an epoch) it goes through the table once. r is the correlation of "
    f"its time with the sum, drawn faintly while under {PARTIAL_BELOW:.0%} of facts are right. The "
    "redrawing (reconstruction) error is how far its own version of each fact is from the fact."
)


def ghost_style(then: Network, now: Network) -> Series:
    """For a curve that stays from before a change, such as "before, with threshold 0.03"."""
    old, new, label = then.settings.values(), now.settings.values(), "before the settings changed"
    changed = [SETTINGS[name] for name in old if old[name] != new[name]]
    if then.layout.code != now.layout.code:
        label = "before the code was edited"
    elif len(changed) == 1:
        label = f"before, with {changed[0].label.lower()} {changed[0].say(old[changed[0].name])}"
    return legend_entry(label, "muted", line="dashed")


def _with_ends(curves: Sequence[Series]) -> list[Series]:
    """Each curve ends in its code's marker, so that colour is not all that tells them apart."""
    ends = (replace(curve, x=curve.x[-1:], y=curve.y[-1:], derived=True) for curve in curves)
    return [*(replace(curve, marker="none") for curve in curves), *ends]


def _rounds_axis(histories: Sequence[History]) -> Axis:
    span = min(_FIRST_SPAN, histories[-1].last_epoch)
    while span < max(history.network.epoch for history in histories):
        span *= 2
    return Axis("rounds of practice", (0, span), whole=True)


def curves_figure(
    history: History, others: Sequence[History], at_epoch: int, ghost: History | None = None
) -> Figure:
    """`others` are other codes' curves, and `ghost` is this code's from before a change."""
    styles = {ghost: ghost_style(ghost.network, history.network)} if ghost else {}
    for drawn in (*others, history):
        code = drawn.network.number_code
        styles[drawn] = legend_entry(code.title, code_colour(code), marker="filled")
    right, size_r, errors = (
        [replace(style, x=h.curves["epoch"], y=h.curves[measure]) for h, style in styles.items()]
        for measure in ("accuracy", "size_r", "reconstruction_error")
    )
    network, rounds = history.at(at_epoch), _rounds_axis(list(styles))
    now = history.measures[np.abs(history.curves["epoch"] - at_epoch).argmin()]
    rules = [Rule("x", at_epoch, colour="text")] if network is not history.network else []
    tutor_from = {drawn.network.settings.max_epochs for drawn in styles if drawn.tutoring}
    rules += [Rule("x", epoch, "tutor starts") for epoch in sorted(tutor_from)]

    title = f"{percent(now.accuracy)} at round {now.epoch}"
    tutored = f", {network.tutored_epochs} of them with a tutor" if network.tutored_epochs else ""
    curve = Plot("", rounds, Axis("facts right", (0, 1), percent=True), _with_ends(right), rules)
    rules = [replace(rule, label="") for rule in rules]  # the smaller plots have no room for it
    # On a partial table, r rests on the few facts that are right, so only a faint line shows it.
    firm = [
        replace(r, y=np.where(known.y >= PARTIAL_BELOW, r.y, np.nan), derived=r is size_r[-1])
        for r, known in zip(size_r, right, strict=True)
    ]
    r, error = signed(now.size_r), f"{now.reconstruction_error:.3f}"
    size_plot = Plot(
        f"Slows with size: r = {r if now.accuracy >= PARTIAL_BELOW else '?'}",
        rounds,
        Axis("r, time with sum", (-1, 1)),
        [replace(size_r[-1], line="faint", marker="none"), *_with_ends(firm)],
        [*rules, Rule("y", 0)],
    )
    error_axis = Axis("squared error", (0, 0.2))
    error_plot = Plot(f"Redrawing error: {error}", rounds, error_axis, _with_ends(errors), rules)
    description = (
        f"{percent(now.accuracy)} right after {counted(now.epoch, 'round')}{tutored}; "
        f"the redrawing error is {error}, and the r of time with sum is {r}."
    )
    key = list(reversed(styles.values())) if len(styles) > 1 else []
    repeat = of_networks({network if drawn is history else drawn.network: () for drawn in styles})
    figure = SettledProblem(network).figure("learning", title, curve, description, repeat=repeat)
    return replace(figure, key=key, details=_DETAILS, detail_panels=row(size_plot, error_plot))
