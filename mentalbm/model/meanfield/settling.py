"""Recall: clamp part of a fact and let the free units settle. Shapes are as in parameters.py."""

from collections.abc import Iterator, Mapping

import numpy as np

from mentalbm.arrays import Array, frozen, quiet_overflow, with_ones
from mentalbm.model.equations import free_energy, recall_step
from mentalbm.model.layout import Layout
from mentalbm.model.noise import shown_facts
from mentalbm.model.parameters import Parameters
from mentalbm.model.protocol import NO_ANSWER, Network, Pins, Recall, Trajectory
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT, Problem, to_recall
from mentalbm.model.verification import Equation, Judgements, pull

# Steps between looks at the stopping rule. One look at many steps costs little more than at one.
ROUND = 8
# Equations that settle side by side. Many more would outgrow the processor's cache.
_AT_ONCE = 600


class StackSettling:
    """A stack of networks on their way to rest, from h = 0 and r = `start`."""

    def __init__(
        self,
        p: Parameters,
        visible: Array,
        free: Array,
        rate: float,
        start: float = 0,
        held_hidden: Mapping[int, float] | None = None,
        pulls: Array | None = None,
    ) -> None:
        """`visible` includes its row of ones, and `free` indexes its free units r.

        `pulls` (free units, facts) is added to their input at every step.
        """
        clamped = visible.copy()
        clamped[..., free, :] = 0
        from_clamped = p.packed @ clamped
        self._to_h = from_clamped[:, : p.hidden_units].copy()
        self._to_r = from_clamped.take(p.hidden_units + free, axis=1)
        if pulls is not None:
            self._to_r += pulls
        L = p.L.take(free, axis=1).take(free, axis=2)
        self._weights = p.Wc.take(free, axis=2).mT, L if L.any() else None, p.K
        self._rate, self._held = np.array(rate, np.float32), None
        self.h = np.zeros_like(self._to_h)
        self.r = np.full_like(self._to_r, start)
        if held_hidden:
            self._held = np.full((p.hidden_units, 1), np.nan, np.float32)
            for unit, value in held_hidden.items():
                self.h[:, unit] = self._held[unit] = value

    @quiet_overflow
    def advance(self, steps: int) -> None:
        for _ in range(steps):
            self._step()

    @quiet_overflow
    def record(self, steps: int) -> tuple[Array, Array]:
        """Advance, and return h and r before and after every step: (steps + 1, networks, ...)."""
        h = np.empty((steps + 1, *self.h.shape), np.float32)
        r = np.empty((steps + 1, *self.r.shape), np.float32)
        h[0], r[0] = self.h, self.r
        for step in range(1, steps + 1):
            self._step()
            h[step], r[step] = self.h, self.r
        return h, r

    def _step(self) -> None:
        W, L, K = self._weights
        self.r, self.h = recall_step(
            self.r, self.h, W, L, K, self._to_h, self._to_r, self._rate, self._held
        )

    def keep(self, facts: Array) -> None:
        """Go on with these columns only."""
        self.h, self.r, self._to_h, self._to_r = (
            array.take(facts, axis=2) for array in (self.h, self.r, self._to_h, self._to_r)
        )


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
    return with_ones(layout.encode(facts).mT)


def answers_so_far(
    p: Parameters,
    layout: Layout,
    visible: Array,
    slot: int,
    settings: Settings,
    drop_settled: bool = False,
    pulls: Array | None = None,
) -> Iterator[tuple[Array, Array]]:
    """The answers and steps so far, (networks, facts), each time that more facts have settled.

    The same two arrays are filled in as it goes; a caller that has seen enough can stop early.
    `drop_settled` is for a stack of one: the width of a product can change its rounding, and no
    network may affect another.
    """
    free = layout.units(slot)
    rate, start = settings.settle_rate, settings.start_activity
    settling = StackSettling(p, visible, free, rate, start, pulls=pulls)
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


def recall_facts(
    p: Parameters, layout: Layout, shown: Array, right_answers: Array, slot: int, settings: Settings
) -> Recall:
    """One network's answers to the patterns `shown` (facts, visible), with `slot` left open."""
    *_, (answers, steps) = answers_so_far(p, layout, with_ones(shown.T), slot, settings, True)
    return Recall.of(answers[0], steps[0], right_answers)


def judge_equations(network: Network, equations: Array, trials: int) -> Judgements:
    """A trial's noise is that of recalling the same fact on that trial."""
    task, layout, settings = network.task, network.layout, network.settings
    for row in equations[~task.can_judge(equations)]:
        task.fact_index(Equation(*row.tolist()))  # refuses it, and says why
    facts = (equations[:, None, :RESULT] == task.operands).all(axis=2).argmax(axis=1)
    proposed = equations[:, RESULT]
    pulls = pull(layout.patterns(RESULT)[proposed - 1], settings.suggestion)
    differing = trials if settings.input_noise else 1
    shown = np.array([shown_facts(network, trial + 1) for trial in range(differing)])
    answers, steps = np.full((2, differing, len(equations)), NO_ANSWER)
    for first in range(0, answers.size, _AT_ONCE):
        trial, item = divmod(np.arange(first, min(first + _AT_ONCE, answers.size)), len(equations))
        visible = with_ones(shown[trial, facts[item]].T)
        *_, (answers[trial, item], steps[trial, item]) = answers_so_far(
            network.parameters, layout, visible, RESULT, settings, True, pulls[item].T
        )
    shape = trials, len(equations)
    return Judgements(
        np.broadcast_to(answers == proposed, shape),
        np.broadcast_to(np.where(steps == NO_ANSWER, np.nan, steps), shape),
        frozen(proposed == task.facts[facts, RESULT]),
    )


class SettlingNetwork(Network):
    """A network that recalls as the paper's does, however it learns."""

    def _recall(self, open_slot: int, trial: int) -> Recall:
        shown, right = shown_facts(self, trial), self.task.facts[:, open_slot]
        return recall_facts(self.parameters, self.layout, shown, right, open_slot, self.settings)

    def _settle(self, problem: Problem, pins: Pins | None, trial: int) -> Trajectory:
        layout, settings, fact = self.layout, self.settings, self.task.fact_index(problem)
        slot, p = to_recall(problem).index(None), self.parameters
        proposed = problem.proposed if isinstance(problem, Equation) else None
        pulls = np.zeros(layout.size, np.float32)
        if proposed:
            pattern = layout.patterns(RESULT)[proposed - 1]
            pulls[layout.units(RESULT)] = pull(pattern, settings.suggestion)
        start = with_ones(shown_facts(self, trial)[fact, :, None])
        clamped = np.ones(layout.size, bool)
        clamped[layout.units(slot)] = False
        held_hidden = {}
        for (layer, index), value in (pins or {}).items():
            if layer == "visible":
                clamped[index] = value is not None
                start[index] = value or 0
            elif value is not None:
                held_hidden[index] = value
        free = np.flatnonzero(~clamped)

        rate, activity = settings.settle_rate, settings.start_activity
        settling = StackSettling(p, start, free, rate, activity, held_hidden, pulls[free, None])
        h, r = settling.record(settings.max_steps)
        changes, settled = (array.ravel() for array in StoppingRule(settings).judge(h, r))
        steps = int(settled.argmax()) + 1 if settled.any() else None
        last = steps or settings.max_steps

        # Each step is two frames: first the hidden layer moves, then the free units.
        hidden = np.repeat(h[: last + 1, 0, :, 0], 2, axis=0)[1:]
        visible = np.tile(start[:-1, 0], (len(hidden), 1))
        visible[:, free] = np.repeat(r[: last + 1, 0, :, 0], 2, axis=0)[:-1]
        return Trajectory(
            problem=to_recall(problem),
            right_answer=int(self.task.facts[fact, slot]),
            visible=frozen(visible),
            hidden=frozen(hidden),
            clamped_visible=frozen(clamped),
            clamped_hidden=frozen(np.isin(np.arange(p.hidden_units), list(held_hidden))),
            readings=frozen(layout.read(slot, visible[:, layout.units(slot)])),
            energy=frozen(free_energy(visible, hidden, free, **p.named()) - visible @ pulls),
            change=frozen(changes[:last], float),
            threshold=settings.threshold,
            steps=steps,
            proposed=proposed,
            pull=frozen(pulls) if proposed else None,
        )
