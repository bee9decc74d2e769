"""Recall: clamp part of a fact and let the free units settle. Shapes are as in parameters.py."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.model.layout import Layout
from mentalbm.model.parameters import Parameters, logistic, with_ones
from mentalbm.model.protocol import NO_ANSWER, Pins, Trajectory
from mentalbm.model.settings import Settings
from mentalbm.model.task import Problem, Task


def relax(
    p: Parameters,
    visible: Array,
    free: Array,
    rate: float,
    start: float = 0,
    held_hidden: Mapping[int, float] | None = None,
) -> Iterator[Array]:
    """The start, then the state after each step, without end.

        h = σ(v W + c + h K)
        r = r + rate · (σ(h Wᵀ + v L + b) - r)

    `visible` includes its row of ones, and `free` indexes its free units r. Each state is a new
    array (networks, hidden + free units, facts), h above r.
    """
    n_hidden = p.hidden_units
    clamped = visible.copy()
    clamped[..., free, :] = 0
    from_clamped = p.packed @ clamped  # the same at every step
    to_hidden, to_free = from_clamped[:, :n_hidden], from_clamped[:, n_hidden + free]
    up = p.to_hidden.take(free, axis=2)
    sideways = p.L.take(free, axis=1).take(free, axis=2)
    any_sideways = sideways.any()

    state = np.zeros((len(up), n_hidden + len(free), visible.shape[-1]), np.float32)
    state[:, n_hidden:] = start
    _hold(state, held_hidden)
    while True:
        yield state
        h, r = state[:, :n_hidden], state[:, n_hidden:]
        state = np.empty_like(state)
        drive = up @ r
        drive += to_hidden
        if p.K is not None:
            drive += p.K @ h
        state[:, :n_hidden] = logistic(drive)
        _hold(state, held_hidden)

        drive = up.mT @ state[:, :n_hidden]
        drive += to_free
        if any_sideways:
            drive += sideways @ r
        move = logistic(drive)
        move -= r
        move *= rate
        np.add(r, move, out=state[:, n_hidden:])


def _hold(state: Array, held_hidden: Mapping[int, float] | None) -> None:
    for index, value in (held_hidden or {}).items():
        state[:, index] = value


def timed(states: Iterator[Array], settings: Settings) -> Iterator[tuple[Array, Array, Array]]:
    """For steps 1 to max_steps: the state, its change, and where the stopping rule is met."""
    measure = np.add if settings.change_measure == "sum" else np.maximum
    before, last_change = next(states), np.float32(-1)  # so that step 1 can never be the last
    for state in islice(states, settings.max_steps):
        moved = state - before
        change = measure.reduce(np.abs(moved, out=moved), axis=1, initial=0)
        yield state, change, (change < settings.threshold) & (change <= last_change)
        before, last_change = state, change


def columns(layout: Layout, facts: Array) -> Array:
    """Facts (..., facts, 3) as visible activities (..., units + 1, facts)."""
    return np.ascontiguousarray(with_ones(layout.encode(facts).mT))


def answering(
    p: Parameters, layout: Layout, facts: Array, slot: int, settings: Settings
) -> Iterator[tuple[Array, Array]]:
    """The answers and steps so far, (networks, facts), each time that more facts have settled.

    The same two arrays are filled in as it goes; a caller that has seen enough can stop early.
    """
    states = relax(
        p, columns(layout, facts), layout.units(slot), settings.settle_rate, settings.start_activity
    )
    answers = np.full((len(p.packed), facts.shape[-2]), NO_ANSWER)
    steps = answers.copy()
    waiting = np.ones(answers.shape, bool)
    yield answers, steps
    for step, (state, _, settled) in enumerate(timed(states, settings), start=1):
        settled &= waiting
        if settled.any():
            answers[settled] = layout.read(slot, state.mT[settled][:, p.hidden_units :])
            steps[settled] = step
            waiting &= ~settled
            yield answers, steps
            if not waiting.any():
                return


def answer(
    p: Parameters, layout: Layout, facts: Array, slot: int, settings: Settings
) -> tuple[Array, Array]:
    """Every network's answers and steps, (networks, facts), with `slot` left open."""
    *_, finished = answering(p, layout, facts, slot, settings)
    return finished


def free_energy(p: Parameters, visible: Array, hidden: Array, free: Array) -> Array:
    """Mean-field free energy of one network's states, given one to a row.

    F = -vWhᵀ - ½vLvᵀ - ½hKhᵀ - b·v - c·h + Σ [m ln m + (1-m) ln(1-m)], m hidden or free
    """
    v, h = visible.astype(float), hidden.astype(float)
    energy = -((v @ p.W[0] + p.c[0]) * h).sum(axis=1) - ((v @ p.L[0] / 2 + p.b[0]) * v).sum(axis=1)
    if p.K is not None:
        energy -= (h @ p.K[0] * h).sum(axis=1) / 2
    m = np.hstack([h, v[:, free]]).clip(1e-12, 1 - 1e-12)
    return energy + (m * np.log(m) + (1 - m) * np.log1p(-m)).sum(axis=1)


def trace(
    p: Parameters, layout: Layout, task: Task, problem: Problem, settings: Settings, pins: Pins
) -> Trajectory:
    """One network settling on one problem, half-step by half-step."""
    fact = task.facts[task.fact_index(problem)]
    slot, n_hidden = problem.index(None), p.hidden_units
    start = columns(layout, fact[None])
    clamped = np.ones(layout.size, bool)
    clamped[layout.units(slot)] = False
    held_hidden = {}
    for (layer, index), value in pins.items():
        if layer == "visible":
            clamped[index] = value is not None
            start[index] = value or 0
        elif value is not None:
            held_hidden[index] = value
    free = np.flatnonzero(~clamped)

    def states() -> Iterator[Array]:
        return relax(p, start, free, settings.settle_rate, settings.start_activity, held_hidden)

    history, changes, steps = [next(states())[0, :, 0]], [], None
    for state, change, settled in timed(states(), settings):
        history.append(state[0, :, 0])
        changes.append(change.item())
        if settled.item():
            steps = len(changes)
            break

    # Each step is two frames: the hidden layer moves in the first, the free units in the second.
    doubled = np.repeat(history, 2, axis=0)
    hidden = doubled[1:, :n_hidden]
    visible = np.tile(start[:-1, 0], (len(hidden), 1))
    visible[:, free] = doubled[:-1, n_hidden:]
    return Trajectory(
        problem=problem,
        right_answer=int(fact[slot]),
        visible=frozen(visible),
        hidden=frozen(hidden),
        clamped_visible=frozen(clamped),
        clamped_hidden=frozen(np.isin(np.arange(n_hidden), list(held_hidden))),
        readings=frozen(layout.read(slot, visible[:, layout.units(slot)])),
        energy=frozen(free_energy(p, visible, hidden, free)),
        change=frozen(changes),
        threshold=settings.threshold,
        steps=steps,
    )
