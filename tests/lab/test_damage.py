"""Lesions as a pure function of a network."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mentalbm.errors import InputError
from mentalbm.model.damage import Lesion
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from mentalbm.model.training import train_one

shares = st.floats(0, 1)


@pytest.fixture(scope="module")
def linked():
    settings = resolve("standard", {"hidden_links": True, "max_epochs": 5})
    return train_one(create_network("bar", settings, 3))


def test_no_lesion_changes_nothing(trained):
    assert np.array_equal(trained.damaged(Lesion()).recall().steps, trained.recall().steps)


@given(shares, shares, shares, shares, st.integers(0, 9))
def test_damage_is_repeatable_and_keeps_the_wiring(linked, silence, cut, shrink, noise, seed):
    lesion = Lesion(silence, cut, shrink, noise, seed=seed)
    before = {name: array.copy() for name, array in linked.state().items()}
    after, again = linked.damaged(lesion).state(), linked.damaged(lesion).state()
    assert all(np.array_equal(before[name], array) for name, array in linked.state().items())
    assert all(np.array_equal(again[name], array) for name, array in after.items())
    assert np.array_equal(after["b"], before["b"])
    for name in "LK":
        assert np.array_equal(after[name], after[name].T)
        assert not after[name][before[name] == 0].any()


def test_each_kind_does_as_much_as_it_says(linked):
    for name in "WLK":
        whole = linked.state()[name]

        def after(name=name, **severity):
            return linked.damaged(Lesion(**severity)).state()[name]

        assert (after(cut=0.3)[whole != 0] == 0).mean() == pytest.approx(0.3, abs=0.005)
        assert not after(cut=0.6)[after(cut=0.3) == 0].any()
        assert after(shrink=0.3) == pytest.approx(0.7 * whole, abs=1e-6)
        added = np.linalg.norm(after(noise=0.3) - whole) / np.linalg.norm(whole)
        assert added == pytest.approx(0.3, rel=0.1)


def test_silencing_equals_holding_those_units_at_zero(trained):
    lesion = Lesion(silence=0.25)
    off = np.flatnonzero(lesion.silenced(trained.settings.hidden_units, trained.seed))
    hurt = trained.damaged(lesion).settle((7, 8, None))
    held = trained.settle((7, 8, None), {("hidden", int(unit)): 0 for unit in off})
    assert len(off) == 8 and hurt.steps == held.steps
    assert hurt.hidden == pytest.approx(held.hidden, abs=1e-5)
    assert hurt.energy == pytest.approx(held.energy, abs=1e-3)


def test_units_are_silenced_and_healed_by_hand(trained):
    lesion = Lesion().toggled(4).toggled(9)
    assert np.flatnonzero(
        lesion.silenced(trained.settings.hidden_units, trained.seed)
    ).tolist() == [4, 9]
    assert lesion.toggled(9).toggled(4) == Lesion()


def test_another_seed_strikes_elsewhere(trained):
    first, second = (
        Lesion(silence=0.5, seed=seed).silenced(trained.settings.hidden_units, trained.seed)
        for seed in (0, 1)
    )
    assert (first != second).any()


def test_impossible_lesions_are_refused(trained):
    with pytest.raises(InputError, match="cut must be a number from 0 to 1"):
        Lesion(cut=25)
    with pytest.raises(InputError, match="from 0 to 31, not 32"):
        trained.damaged(Lesion().toggled(32))
