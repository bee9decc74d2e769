"""Finds the experiments: each module of `experiments/` defines an `EXPERIMENT`."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

from mentalbm.errors import unknown_name
from mentalbm.lab import experiments as package
from mentalbm.lab.experiment import Experiment


@cache
def experiments() -> Mapping[str, Experiment]:
    """By name, in their order."""
    modules = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    found = [import_module(module.name).EXPERIMENT for module in modules]
    found.sort(key=lambda experiment: experiment.order)
    return {experiment.name: experiment for experiment in found}


def get_experiment(name: str) -> Experiment:
    if name not in experiments():
        raise unknown_name("experiment", name, experiments())
    return experiments()[name]
