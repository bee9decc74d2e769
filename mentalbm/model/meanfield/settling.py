"""Recall: clamp part of a fact and let the free units settle. Shapes are as in parameters.py."""

from collections.abc import Iterator, Mapping

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.model.layout import Layout
from mentalbm.model.meanfield.parameters import Parameters, logistic_of_minus, with_ones
from mentalbm.model.protocol import NO_ANSWER, Pins, Trajectory
from mentalbm.model.settings import Settings
from mentalbm.model.task import Problem, Task

# Steps between looks at the stopping rule. One look at many steps costs little more than at one.
ROUND = 8


class Settling:
    """A stack of networks on their way to rest, from h = 0 and r = `start`.

    h = σ(v W + c + h K)
    r = r + rate · (σ(h Wᵀ + v L + b) - r)
    """

    def __init__(
        self,
        p: Parameters,
        visible: Array,
        free: Array,
        rate: float,
        start: float = 0,
        held_hidden: Mapping[int, float] | None = None,
    ) -> None:
        """`visible` includes its row of ones, and `free` indexes its free units r."""
        clamped = visible.copy()
        clamped[..., free, :] = 0
        # Every weight and input is kept with its sign turned, which saves σ one pass.
        from_clamped = p.packed @ -clamped  # the same at every step
        self._to_hidden = from_clamped[:, : p.hidden_units].copy()
        self._to_free = from_clamped.take(p.hidden_units + free, axis=1)
        self._up = -p.to_hidden.take(free, axis=2)
        self._down = self._up.mT
        sideways = p.L.take(free, axis=1).take(free, axis=2)
        self._sideways = -sideways if sideways.any() else None
        self._among_hidden = None if p.K is None else -p.K
        self._rate, self._held_hidden = np.array(rate, np.float32), held_hidden or {}

        self.h = np.zeros_like(self._to_hidden)
        self.r = np.full_like(self._to_free, start)
        self._hold(self.h)

    def advance(self, steps: int) -> None:
        with np.errstate(over="ignore"):
            for _ in range(steps):
                self._step(self.h, self.r)

    def record(self, steps: int) -> tuple[Array, Array]:
        """Advance, and return h and r before and after every step: (steps + 1, networks, ...)."""
        h = np.empty((steps + 1, *self.h.shape), np.float32)
        r = np.empty((steps + 1, *self.r.shape), np.float32)
        h[0], r[0] = self.h, self.r
        with np.errstate(over="ignore"):
            for step in range(1, steps + 1):
                self._step(h[step], r[step])
        return h, r

    def keep(self, facts: Array) -> None:
        """Go on with these columns only."""
        self.h, self.r, self._to_hidden, self._to_free = (
            each.take(facts, axis=2) for each in (self.h, self.r, self._to_hidden, self._to_free)
        )

    def _step(self, new_h: Array, new_r: Array) -> None:
        drive = self._up @ self.r
        drive += self._to_hidden
        if self._among_hidden is not None:
            drive += self._among_hidden @ self.h
        self.h = logistic_of_minus(drive, new_h)
        self._hold(new_h)

        move = self._down @ new_h
        move += self._to_free
        if self._sideways is not None:
            move += self._sideways @ self.r
        logistic_of_minus(move, move)
        move -= self.r
        move *= self._rate
        self.r = np.add(self.r, move, new_r)

    def _hold(self, h: Array) -> None:
        for index, value in self._held_hidden.items():
            h[:, index] = value


class StoppingRule:
    """Settled: the change is below the threshold, and no larger than the step before's."""

    def __init__(self, settings: Settings) -> None:
        self._threshold = settings.threshold
        self._measure = np.add if settings.change_measure == "sum" else np.maximum
        self._last_change: Array | None = None

    def judge(self, h: Array, r: Array) -> tuple[Array, Array]:
        """The next recorded steps' changes, and where the rule is met: (steps, networks, facts)."""
        change = self._measure(self._change(h), self._change(r))
        before = np.empty_like(change)
        before[0] = -1 if self._last_change is None else self._last_change  # never at step 1
        before[1:], self._last_change = change[:-1], change[-1]
        return change, (change < self._threshold) & (change <= before)

    def keep(self, facts: Array) -> None:
        if self._last_change is not None:
            self._last_change = self._last_change[:, facts]

    def _change(self, states: Array) -> Array:
        moved = states[1:] - states[:-1]
        np.abs(moved, out=moved)
        if self._measure is np.add:  # as a product, which is several times faster
            return np.ones(moved.shape[2], np.float32) @ moved
        return moved.max(axis=2, initial=0)


def columns(layout: Layout, facts: Array) -> Array:
    """Facts (..., facts, 3) as visible activities (..., units + 1, facts)."""
    return np.ascontiguousarray(with_ones(layout.encode(facts).mT))


def answering(
    p: Parameters,
    layout: Layout,
    visible: Array,
    slot: int,
    settings: Settings,
    drop_settled: bool = False,
) -> Iterator[tuple[Array, Array]]:
    """The answers and steps so far, (networks, facts), each time that more facts have settled.

    The same two arrays are filled in as it goes; a caller that has seen enough can stop early.
    `drop_settled` is for a stack of one: the width of a product can change its rounding, and no
    network may affect another.
    """
    free = layout.units(slot)
    settling = Settling(p, visible, free, settings.settle_rate, settings.start_activity)
    rule = StoppingRule(settings)
    answers = np.full((len(p.packed), visible.shape[-1]), NO_ANSWER)
    steps = answers.copy()
    waiting = np.ones(answers.shape, bool)
    fact_in = np.arange(visible.shape[-1])  # each column that is still settling
    yield answers, steps
    for done in range(0, settings.max_steps, ROUND):
        h, r = settling.record(min(ROUND, settings.max_steps - done))
        _, settled = rule.judge(h, r)
        network, column = np.nonzero(settled.any(axis=0) & waiting)
        if not len(network):
            continue
        step = settled[:, network, column].argmax(axis=0) + 1
        answers[network, fact_in[column]] = layout.read(slot, r[step, network, :, column])
        steps[network, fact_in[column]] = done + step
        waiting[network, column] = False
        yield answers, steps
        if not waiting.any():
            return
        if drop_settled:
            kept = np.flatnonzero(waiting[0])
            settling.keep(kept)
            rule.keep(kept)
            fact_in, waiting = fact_in[kept], waiting[:, kept]


def answer(
    p: Parameters, layout: Layout, facts: Array, slot: int, settings: Settings
) -> tuple[Array, Array]:
    """Every network's answers and steps, (networks, facts), with `slot` left open."""
    visible = columns(layout, facts)
    results = []
    for index in range(len(p.packed)):
        its_own = visible if visible.ndim == 2 else visible[index]
        *_, finished = answering(p.select([index]), layout, its_own, slot, settings, True)
        results.append(finished)
    answers, steps = (np.concatenate(each) for each in zip(*results, strict=True))
    return answers, steps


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

    settling = Settling(p, start, free, settings.settle_rate, settings.start_activity, held_hidden)
    h, r = settling.record(settings.max_steps)
    changes, settled = (each.ravel() for each in StoppingRule(settings).judge(h, r))
    steps = int(settled.argmax()) + 1 if settled.any() else None
    last = steps or settings.max_steps

    # Each step is two frames: the hidden layer moves in the first, the free units in the second.
    hidden = np.repeat(h[: last + 1, 0, :, 0], 2, axis=0)[1:]
    visible = np.tile(start[:-1, 0], (len(hidden), 1))
    visible[:, free] = np.repeat(r[: last + 1, 0, :, 0], 2, axis=0)[:-1]
    return Trajectory(
        problem=problem,
        right_answer=int(fact[slot]),
        visible=frozen(visible),
        hidden=frozen(hidden),
        clamped_visible=frozen(clamped),
        clamped_hidden=frozen(np.isin(np.arange(n_hidden), list(held_hidden))),
        readings=frozen(layout.read(slot, visible[:, layout.units(slot)])),
        energy=frozen(free_energy(p, visible, hidden, free)),
        change=frozen(changes[:last], float),
        threshold=settings.threshold,
        steps=steps,
    )
