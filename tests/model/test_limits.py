"""Every setting works at both ends of its range, and is refused just outside it."""

import numpy as np
import pytest

from mentalbm.analysis.history import History, train_one_epoch
from mentalbm.errors import InputError
from mentalbm.model.families import create_network
from mentalbm.model.settings import MAX_SEED, SETTINGS, parse_assignments, resolve, show
from tests.model.networks import after

NUMBERS = [s for s in SETTINGS.values() if not s.choices and not isinstance(s.default, bool)]


def short_recall(code, settings, seed=MAX_SEED):
    (network,) = after(2, create_network(code, settings, seed))
    trajectory = network.settle(network.task.problem(41))
    assert all(np.isfinite(array).all() for array in (trajectory.energy, *network.state().values()))
    assert set(network.recall().steps) <= set(range(settings.max_steps + 1))
    return trajectory.hidden.tobytes() + trajectory.change.tobytes()


@pytest.mark.parametrize(("code", "preset"), [("numerosity", "standard"), ("dual", "humanlike")])
@pytest.mark.parametrize("name", SETTINGS)
def test_every_setting_works_at_its_limits_and_matters(code, preset, name):
    setting, seen = SETTINGS[name], set()
    is_switch = isinstance(setting.default, bool)
    for value in (False, True) if is_switch else setting.choices or setting.limits:
        settings = resolve(preset, parse_assignments([f"{name}={show(value)}"]))
        assert getattr(settings, name) == value
        seen.add(short_recall(code, settings, seed=0))
    # These say when a phase of training stops, which `after` overrides, or need an equation.
    unused = ("max_epochs", "stop_at_mastery", "tutor_epochs", "forced_tutor_epochs", "suggestion")
    assert len(seen) > 1 or name in unused


@pytest.mark.parametrize("rule", ["mean-field-cd", "sampled-cd", "supervised"])
@pytest.mark.parametrize("links", ["none", "all"])
def test_no_hidden_units(rule, links):
    changes = {"hidden_units": 0, "hidden_links": True, "change_measure": "max"}
    settings = resolve("standard", {"rule": rule, "visible_links": links, **changes})
    short_recall("log", settings)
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
        ("standard", "operation=subtraction", "one of addition"),
        ("nosy", "threshold=1", "Did you mean noisy"),
    ],
)
def test_other_mistakes_name_their_cause(preset, assignment, message):
    with pytest.raises(InputError, match=message):
        resolve(preset, parse_assignments([assignment]))
