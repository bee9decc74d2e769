"""The engine against the equations of docs/model.md, written out unit by unit in plain Python."""

import math
from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np
import pytest

import mentalbm
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from mentalbm.model.training import train
from tests.model.networks import after

FACTS = [(a, b, a + b) for a in range(1, 10) for b in range(1, 10)]
FIELD = [0] * 9 + [1] * 9 + [2] * 18  # of each visible unit, in the numerosity code
train_standard = partial(mentalbm.train, preset="standard")


def sigma(x):
    return 1 / (1 + math.exp(-x))


def dot(xs, ys):
    return sum(x * y for x, y in zip(xs, ys, strict=True))


def pattern(fact):
    fields = zip(fact, (9, 9, 18), strict=True)
    return [float(j <= n) for n, top in fields for j in range(1, top + 1)]


class Textbook:
    """One numerosity network in lists of floats. It shares no code with the engine."""

    def __init__(self, network, own_steps=None):
        self.own_steps = 25 if network.settings.rule == "supervised" else own_steps
        state, self.settings = network.state(), network.settings
        self.W, self.L, self.b, self.c = (state[name].tolist() for name in "WLbc")
        self.W_by_hidden = state["W"].T.tolist()
        self.K = state["K"].tolist() if "K" in state else None
        self.pull = [0.0] * len(self.b)

    def hidden(self, v, h=None):
        sideways = [dot(h, row) for row in self.K] if self.K and h else [0] * len(self.c)
        units = zip(self.W_by_hidden, self.c, sideways, strict=True)
        return [sigma(dot(v, weights) + bias + more) for weights, bias, more in units]

    def visible(self, i, v, h):
        return sigma(dot(h, self.W[i]) + dot(v, self.L[i]) + self.b[i] + self.pull[i])

    def step(self, v, h, free, rate):
        h = self.hidden(v, h)
        moved = list(v)
        for i in free:
            moved[i] += rate * (self.visible(i, v, h) - v[i])
        return moved, h

    def start(self, fact, slot, activity):
        free = [i for i, field in enumerate(FIELD) if field == slot]
        v = [activity if i in free else x for i, x in enumerate(pattern(fact))]
        return v, [0.0] * len(self.c), free

    def recall(self, fact, slot):
        """The states from the start on, each step's change, and the reaction time."""
        s = self.settings
        v, h, free = self.start(fact, slot, s.start_activity)
        states, changes = [(v, h)], []
        for step in range(1, s.max_steps + 1):
            before = v + h
            v, h = self.step(v, h, free, s.settle_rate)
            moves = [abs(new - old) for new, old in zip(v + h, before, strict=True)]
            states.append((v, h))
            changes.append(sum(moves) if s.change_measure == "sum" else max(moves))
            if step >= 2 and changes[-1] < s.threshold and changes[-1] <= changes[-2]:
                return states, changes, step
        return states, changes, None

    def settled_hidden(self, v, start):
        if not self.K:
            return self.hidden(v)
        h = start
        for _ in range(3):
            h = [(old + new) / 2 for old, new in zip(h, self.hidden(v, h), strict=True)]
        return h

    def sleep(self, fact, v0, h0, chances):
        if self.own_steps:
            v, h, free = self.start(fact, 2, 0.0)
            for _ in range(self.own_steps):
                v, h = self.step(v, h, free, 0.5)
            return v
        if self.settings.rule == "sampled-cd":
            h0 = [float(chance < on) for chance, on in zip(chances, h0, strict=True)]
        return [self.visible(i, v0, h0) for i in range(len(v0))]

    def linked(self, i, j):
        links = self.settings.visible_links
        return i != j and (links == "all" or (links == "between-fields" and FIELD[i] != FIELD[j]))

    def gradients(self, frequencies, chances):
        g = {name: defaultdict(float) for name in "WLKbc"}
        visible, hidden = range(len(self.b)), range(len(self.c))
        links = [(i, j) for i, j in product(visible, visible) if self.linked(i, j)]
        for fact, frequency, its_chances in zip(FACTS, frequencies, chances, strict=True):
            if not frequency:
                continue
            share, v0 = frequency / sum(frequencies), pattern(fact)
            h0 = self.settled_hidden(v0, self.hidden(v0))
            v1 = self.sleep(fact, v0, h0, its_chances)
            h1 = self.settled_hidden(v1, h0)
            for i, j in product(visible, hidden):
                g["W"][i, j] += share * (v0[i] * h0[j] - v1[i] * h1[j])
            for i, j in links:
                g["L"][i, j] += share * (v0[i] * v0[j] - v1[i] * v1[j])
            for i, j in product(hidden, hidden):
                g["K"][i, j] += share * (h0[i] * h0[j] - h1[i] * h1[j]) * (i != j)
            for i in visible:
                g["b"][i,] += share * (v0[i] - v1[i])
            for j in hidden:
                g["c"][j,] += share * (h0[j] - h1[j])
        return g

    def free_energy(self, v, h, free):
        energy = -dot(self.b, v) - dot(self.c, h)
        for i in range(len(v)):
            energy -= v[i] * (dot(self.W[i], h) + dot(self.L[i], v) / 2)
        for j, row in enumerate(self.K or []):
            energy -= h[j] * dot(row, h) / 2
        for m in h + [v[i] for i in free]:
            energy += sum(p * math.log(p) for p in (m, 1 - m) if p > 0)
        return energy


def frequencies_of(network):
    s, frequencies = network.settings, []
    for (a, b, _), trained in zip(FACTS, network.task.trained, strict=True):
        frequency = 7 - 6 * (a + b - 2) / 16 if s.frequency == "small-facts" else 1
        frequency *= s.tie_weight if a == b else 1
        joined = (a + b - 2) * s.small_first_epochs <= 16 * (network.epoch + 1)
        frequencies.append(frequency if trained and joined else 0)
    return frequencies


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"rule": "sampled-cd"},
        {"rule": "supervised", "held_out": 0.7},
        # Strong weights, so that the sleep phase is still moving at its last step.
        {"rule": "supervised", "held_out": 0.7, "initial_weights": 1.5, "hidden_units": 24},
        {"hidden_links": True},
        {"hidden_links": True, "rule": "sampled-cd", "visible_links": "all"},
        {"hidden_links": True, "rule": "supervised", "visible_links": "all", "held_out": 0.7},
        {"visible_links": "all"},
        {"visible_links": "none"},
        {"frequency": "small-facts", "tie_weight": 3},
        {"small_first_epochs": 8},
        {"hidden_units": 0},
    ],
    ids=str,
)
def test_one_epoch(changes):
    base = {"hidden_units": 4, "learning_rate": 0.7, "momentum": 0.6, "weight_decay": 0.02}
    settings = resolve("standard", {**base, "initial_weights": 0.5, "hidden_bias": 0, **changes})
    # Three epochs in, so that no weight and no velocity is still zero.
    (network,) = after(3, create_network("numerosity", settings, 11))
    chances = network.generator().random((len(FACTS), settings.hidden_units)).tolist()
    gradients = Textbook(network).gradients(frequencies_of(network), chances)

    old, new = network.state(), after(1, network)[0].state()
    assert ("K" in old) == settings.hidden_links
    for name in old.keys() & set("WLKbc"):
        velocity = np.empty(old[name].shape)
        for at in np.ndindex(velocity.shape):
            decay = 0 if name in "bc" else 0.02 * old[name][at]
            velocity[at] = 0.6 * old[f"velocity_{name}"][at] + 0.7 * (gradients[name][at] - decay)
        np.testing.assert_allclose(new[f"velocity_{name}"], velocity, atol=1e-5, err_msg=name)
        np.testing.assert_allclose(new[name], old[name] + velocity, atol=1e-5, err_msg=name)


@pytest.mark.parametrize(
    "changes", [{}, {"visible_links": "between-fields", "tie_weight": 3}], ids=str
)
def test_one_epoch_of_tutoring(changes):
    base = {"hidden_units": 4, "initial_weights": 0.5, "max_epochs": 5, "held_out": 0.5}
    (network,) = after(5, create_network("numerosity", resolve("connected", base | changes), 11))
    means, squares = defaultdict(float), defaultdict(float)
    for epoch in (1, 2):  # the second has averages to build on
        g = Textbook(network, own_steps=15).gradients(frequencies_of(network), [None] * len(FACTS))
        ((snapshot,),) = train([network], until=5 + epoch, tutoring=True)
        old, new, network = network.state(), snapshot.network.state(), snapshot.network
        for name in "WLbc":
            expected, slack = old[name].astype(float), np.empty(old[name].shape)
            for at in np.ndindex(expected.shape):
                means[name, at] = mean = 0.7 * means[name, at] + 0.3 * g[name][at]
                squares[name, at] = square = 0.99 * squares[name, at] + 0.01 * g[name][at] ** 2
                size = math.sqrt(square / (1 - 0.99**epoch)) + 1e-5
                expected[at] += 0.08 * mean / (1 - 0.7**epoch) / size
                # The division magnifies the rounding of g wherever g is nearly 0.
                slack[at] = 1e-6 + 0.08 * 1e-6 / size
            expected *= 0.985 if name in "WL" else 1
            np.testing.assert_array_less(abs(new[name] - expected), slack, err_msg=name)
        assert old["K"].any() and np.array_equal(new["K"], old["K"])
        assert (network.epoch, network.tutored_epochs) == (5 + epoch, epoch)


def test_the_start():
    state = create_network("numerosity", resolve("standard"), 7).state()
    drawn = 0.1 * np.random.default_rng(7).standard_normal((36, 32))
    np.testing.assert_array_equal(state.pop("W"), drawn.astype(np.float32))
    assert state.pop("c").tolist() == [-2] * 32
    assert not any(array.any() for array in state.values())


@pytest.mark.parametrize("slot", [0, 1, 2])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"hidden_links": True, "settle_rate": 0.5},
        {"visible_links": "all", "start_activity": 0.4},
        {"change_measure": "max", "threshold": 0.003},
        {"hidden_units": 0},
        {"max_steps": 4},
    ],
    ids=str,
)
def test_every_step_of_a_recall(changes, slot):
    network = train_standard(**{"hidden_units": 6, "max_epochs": 25, **changes})
    book, recall = Textbook(network), network.recall(slot)
    for index in (3, 61):
        states, step_changes, steps = book.recall(FACTS[index], slot)
        trajectory = network.settle(network.task.problem(index, slot))
        assert trajectory.steps == steps
        assert recall.steps[index] == (steps or 0)
        np.testing.assert_allclose(trajectory.visible[::2], [v for v, _ in states], atol=1e-5)
        np.testing.assert_allclose(trajectory.hidden[::2], [h for _, h in states], atol=1e-5)
        np.testing.assert_allclose(trajectory.change, step_changes, atol=1e-5)

        free = np.flatnonzero(np.array(FIELD) == slot)
        energies = [book.free_energy(v, h, free) for v, h in states]
        np.testing.assert_allclose(trajectory.energy[::2], energies, atol=1e-3)
        activity = [states[-1][0][i] for i in free]
        nearest = min(
            range(1, len(free) + 1),
            key=lambda n: math.dist(activity, [j < n for j in range(len(free))]),
        )
        assert trajectory.answer == (nearest if steps else None)
        assert recall.answers[index] == (nearest if steps else 0)


@pytest.mark.parametrize("equation", [(7, 8, 15), (7, 8, 16), (2, 3, 12)])
def test_every_step_of_judging_an_equation(equation):
    network = train_standard(hidden_units=6, max_epochs=25, hidden_links=True, suggestion=0.4)
    book = Textbook(network)
    book.pull[18:] = [0.4 * (2 * p - 1) for p in pattern(equation)[18:]]
    states, _, steps = book.recall(equation, 2)
    trajectory = mentalbm.ask(network, "{}+{}={}".format(*equation))
    judged = network.judge(np.array([equation]))
    assert trajectory.steps == judged.steps[0, 0] == steps
    np.testing.assert_allclose(trajectory.pull, book.pull, atol=1e-6)
    np.testing.assert_allclose(trajectory.visible[::2], [v for v, _ in states], atol=1e-5)
    energies = [book.free_energy(v, h, range(18, 36)) - dot(v, book.pull) for v, h in states]
    np.testing.assert_allclose(trajectory.energy[::2], energies, atol=1e-3)
    result = states[-1][0][18:]
    nearest = min(range(1, 19), key=lambda n: math.dist(result, pattern((1, 1, n))[18:]))
    assert trajectory.says == judged.said_true[0, 0] == (nearest == equation[2])


@pytest.mark.parametrize("changes", [{}, {"hidden_links": True}, {"visible_links": "all"}], ids=str)
def test_a_settled_state_satisfies_the_mean_field_equations(changes):
    network = train_standard(max_epochs=60, threshold=0.0001, max_steps=1000, **changes)
    book = Textbook(network)
    for problem in [(1, 1, None), (7, 8, None), (3, None, 8)]:
        trajectory = network.settle(problem)
        v, h = trajectory.visible[-1].tolist(), trajectory.hidden[-1].tolist()
        free = np.flatnonzero(~trajectory.clamped_visible)
        assert trajectory.steps is not None
        assert h == pytest.approx(book.hidden(v, h), abs=5e-4)
        assert [v[i] for i in free] == pytest.approx(
            [book.visible(i, v, h) for i in free], abs=5e-4
        )


def test_free_energy_falls_at_every_half_step(trained):
    for index in range(len(FACTS)):
        energy = trained.settle(trained.task.problem(index)).energy
        assert np.diff(energy).max() < 1e-6
        assert energy[-1] < energy[0]


def test_links_stay_symmetric_and_no_unit_links_to_itself():
    state = train_standard(hidden_links=True, visible_links="all", max_epochs=40).state()
    for links in (state["L"], state["K"]):
        assert links.any()
        assert not links.diagonal().any()
        np.testing.assert_allclose(links, links.T, atol=1e-5)
