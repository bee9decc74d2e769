"""Every setting works at both ends of its range, and is refused just outside it."""

import numpy as np
import pytest

from mentalbm.analysis.history import History, train_one_epoch
from mentalbm.errors import InputError
from mentalbm.model.families import codes_for, create_network
from mentalbm.model.settings import MAX_SEED, SETTINGS, parse_assignments, resolve, show
from mentalbm.model.training import train

NUMBERS = [s for s in SETTINGS.values() if not s.choices and not isinstance(s.default, bool)]


def extremes(setting):
    return (False, True) if isinstance(setting.default, bool) else setting.choices or setting.limits


def assert_usable(code, settings):
    *_, (snapshot,) = train([create_network(code, settings, MAX_SEED)], until=3)
    network = snapshot.network
    trajectory, recall = network.settle(network.task.problem(40)), network.recall()
    assert network.epoch == 3
    assert all(np.isfinite(array).all() for array in network.state().values())
    assert np.isfinite(trajectory.energy).all()
    assert 0 <= recall.steps.min() <= recall.steps.max() <= settings.max_steps


@pytest.mark.parametrize(
    ("name", "value"), [(s.name, value) for s in SETTINGS.values() for value in extremes(s)]
)
def test_a_setting_at_its_limit(name, value):
    settings = resolve("standard", parse_assignments([f"{name}={show(value)}"]))
    assert getattr(settings, name) == value
    assert_usable(codes_for(settings)[0], settings)


@pytest.mark.parametrize("rule", ["mean-field-cd", "sampled-cd", "supervised"])
@pytest.mark.parametrize("links", ["none", "all"])
def test_no_hidden_units(rule, links):
    changes = {"hidden_units": 0, "hidden_links": True, "change_measure": "max"}
    settings = resolve("standard", {"rule": rule, "visible_links": links, **changes})
    assert_usable("log", settings)
    history = train_one_epoch(History.begin(create_network("bar", settings, 0)))
    assert history.measures[-1].reconstruction_error > 0


@pytest.mark.parametrize("setting", NUMBERS, ids=lambda setting: setting.name)
def test_a_number_outside_its_range_is_refused(setting):
    lowest, highest = setting.limits
    for value in (lowest - 1, highest + 1, "nan", "inf", "", "many", True, None, [1], 10**400):
        with pytest.raises(InputError, match=f"{setting.name} must be .* from .* to "):
            resolve("standard", {setting.name: value})


@pytest.mark.parametrize(
    ("preset", "assignment", "message"),
    [
        ("standard", "hidden_units=2.5", "a whole number"),
        ("standard", "hidden_links=maybe", "true or false"),
        ("standard", "rule=hebb", "one of mean-field-cd"),
        ("standard", "treshold=1", "Did you mean threshold"),
        ("standard", "threshold", "NAME=VALUE"),
        ("nosy", "threshold=1", "Did you mean noisy"),
    ],
)
def test_other_mistakes_name_their_cause(preset, assignment, message):
    with pytest.raises(InputError, match=message):
        resolve(preset, parse_assignments([assignment]))
