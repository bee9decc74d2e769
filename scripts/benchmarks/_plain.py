"""The baseline: the `standard` equations as a plain NumPy loop, written apart from the engine.

One network at a time, nothing precomputed, and every fact recalled at every mastery test.
"""

from typing import NamedTuple

import numpy as np

from mentalbm.model.codes import get_code
from mentalbm.model.layout import Layout, make_layout
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT, full_table


class Weights(NamedTuple):
    W: np.ndarray
    L: np.ndarray
    b: np.ndarray
    c: np.ndarray


class Trained(NamedTuple):
    epoch: int
    answers: np.ndarray
    steps: np.ndarray


def logistic(x: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-x))


@np.errstate(over="ignore")
def train(code: str, s: Settings, seed: int) -> Trained:
    layout, facts = make_layout(get_code(code), s.operation), full_table(s.operation).facts
    v0, n_visible = layout.encode(facts), layout.size
    linked = layout.field_of_unit[:, None] != layout.field_of_unit
    random = np.random.default_rng(seed).standard_normal((n_visible, s.hidden_units))
    W, L, b, c = weights = Weights(
        (s.initial_weights * random).astype(np.float32),
        np.zeros((n_visible, n_visible), np.float32),
        np.full(n_visible, s.visible_bias, np.float32),
        np.full(s.hidden_units, s.hidden_bias, np.float32),
    )
    velocities = [np.zeros_like(weight) for weight in weights]
    for epoch in range(1, s.max_epochs + 1):
        h0 = logistic(v0 @ W + c)
        v1 = logistic(h0 @ W.T + v0 @ L + b)
        h1 = logistic(v1 @ W + c)
        gradients = (
            (v0.T @ h0 - v1.T @ h1) / len(facts) - s.weight_decay * W,
            ((v0.T @ v0 - v1.T @ v1) / len(facts) - s.weight_decay * L) * linked,
            (v0 - v1).mean(axis=0),
            (h0 - h1).mean(axis=0),
        )
        for weight, velocity, gradient in zip(weights, velocities, gradients, strict=True):
            velocity[:] = s.momentum * velocity + s.learning_rate * gradient
            weight += velocity
        if epoch % 10 == 0 or epoch == s.max_epochs:
            answers, steps = recall(weights, layout, v0, s)
            if (answers == facts[:, RESULT]).all():
                break
    return Trained(epoch, answers, steps)


def recall(
    weights: Weights, layout: Layout, v0: np.ndarray, s: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """Each fact's answer and steps; both 0 where it never settled."""
    W, L, b, c = weights
    free = layout.units(RESULT)
    v, h = v0.copy(), np.zeros((len(v0), len(c)), np.float32)
    v[:, free] = s.start_activity
    answers, steps = np.zeros((2, len(v)), int)
    last_change = np.full(len(v), -1.0)
    for step in range(1, s.max_steps + 1):
        new_h = logistic(v @ W + c)
        move = s.settle_rate * (logistic(new_h @ W.T + v @ L + b) - v)[:, free]
        change = np.abs(new_h - h).sum(axis=1) + np.abs(move).sum(axis=1)
        v[:, free] += move
        settled = (change < s.threshold) & (change <= last_change) & (steps == 0)
        if settled.any():
            answers[settled], steps[settled] = layout.read(RESULT, v[settled][:, free]), step
        if steps.all():
            break
        h, last_change = new_h, change
    return answers, steps
