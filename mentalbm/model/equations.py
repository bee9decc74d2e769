"""The Boltzmann machine's equations, in the letters of docs/model.md. The engine runs these.

Activities are (units, facts): a column for each fact. v is the visible layer, r its free units,
and h the hidden layer. W (visible, hidden) links the layers, L the visible units and K the hidden
ones; L or K is None where there are no such links. A first axis may hold several networks.

In learning, v ends in a unit that is always 1, whose weights are the biases. So Wc is Wᵀ with c as
its last column, Lb is L with b, and `Wc @ v` is Wᵀv + c.
"""

import numpy as np

from mentalbm.arrays import Array, logistic, with_ones


def wake_phase(v0: Array, Wc: Array, K: Array | None) -> Array:
    """h₀ = σ(Wᵀv₀ + c): the hidden layer's response to the facts."""
    return hidden_response(Wc @ v0, K)


def sleep_phase(
    v0: Array, h0: Array, W: Array, Wc: Array, Lb: Array, K: Array | None, sample: Array | None
) -> tuple[Array, Array]:
    """v₁ = σ(Wh₀ + Lv₀ + b) rebuilds the facts from h₀, or from a sample of it; h₁ responds."""
    drive = W @ (h0 if sample is None else sample)
    drive += Lb @ v0
    v1 = with_ones(logistic(drive))
    return v1, hidden_response(Wc @ v1, K, start=h0)


def hidden_response(drive: Array, K: Array | None, start: Array | None = None) -> Array:
    """h = σ(drive). Linked hidden units go half way to σ(drive + Kh), three times over."""
    if K is None:
        return logistic(drive)
    h = logistic(drive.copy()) if start is None else start
    for _ in range(3):
        to_h = K @ h
        to_h += drive
        h = np.add(h, logistic(to_h), out=to_h)
        h *= 0.5
    return h


def weight_change(
    w: Array, last_change: Array, wake: Array, sleep: Array, decay: Array | float, momentum: float
) -> Array:
    """Δw = momentum · Δw + η (⟨x₀y₀⟩ − ⟨x₁y₁⟩ − decay · w), for the link between units x and y.

    `wake` and `sleep` are the two mean products. They and `decay` come multiplied by the rate η.
    """
    change = wake - sleep
    change -= decay * w
    change += momentum * last_change
    return change


def tutored_change(g: Array, mean: Array, mean_square: Array, epoch: int, rate: float) -> Array:
    """Our tutor's Δw (Adam): g = ⟨x₀y₀⟩ − ⟨x₁y₁⟩, averaged over epochs, in units of its own size.

    It updates the two running averages in place. They start at 0, which the divisions make up for.
    """
    mean += 0.3 * (g - mean)
    mean_square += 0.01 * (g * g - mean_square)
    return rate / (1 - 0.7**epoch) * mean / (np.sqrt(mean_square / (1 - 0.99**epoch)) + 1e-5)


def recall_step(
    r: Array,
    h: Array,
    W: Array,
    L: Array | None,
    K: Array | None,
    clamped_to_h: Array,
    clamped_to_r: Array,
    rate: Array | float,
    held: Array | None = None,
) -> tuple[Array, Array]:
    """h ← σ(Wᵀv + c + Kh), then r ← r + rate · (σ(Wh + Lv + b) − r). Returns the new r and h.

    W and L are the free units' part of the weights. What the biases and the clamped units add
    never changes, so it comes ready summed. `held` is h's value where clamped by hand, else NaN.
    """
    to_h = W.mT @ r
    to_h += clamped_to_h
    if K is not None:
        to_h += K @ h
    h = logistic(to_h) if held is None else np.where(np.isnan(held), logistic(to_h), held)
    to_r = W @ h
    to_r += clamped_to_r
    if L is not None:
        to_r += L @ r
    return r + rate * (logistic(to_r) - r), h


def energy(
    v: Array, h: Array, W: Array, L: Array, b: Array, c: Array, K: Array | None = None
) -> Array:
    """E = −vᵀWh − ½vᵀLv − ½hᵀKh − b·v − c·h of one network, with a state in each row of v and h."""
    v, h = v.astype(float), h.astype(float)
    E = -((v @ W + c) * h).sum(axis=1) - ((v @ L / 2 + b) * v).sum(axis=1)
    return E if K is None else E - (h @ K * h).sum(axis=1) / 2


def free_energy(v: Array, h: Array, free: Array, **weights: Array) -> Array:
    """F = E + Σ [m ln m + (1 − m) ln(1 − m)], where m runs over h and v's `free` units."""
    m = np.hstack([h, v[:, free]], dtype=float).clip(1e-12, 1 - 1e-12)
    return energy(v, h, **weights) + (m * np.log(m) + (1 - m) * np.log1p(-m)).sum(axis=1)
