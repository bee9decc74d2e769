"""Finds the experiments: every module of this package that defines `EXPERIMENT`."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from types import MappingProxyType

from mentalbm.errors import unknown_name
from mentalbm.lab import experiments as package
from mentalbm.lab.experiment import Experiment


@cache
def experiments() -> Mapping[str, Experiment]:
    """By name, in their order."""
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    modules = [import_module(f"{package.__name__}.{name}") for name in names]
    found = [module.EXPERIMENT for module in modules if hasattr(module, "EXPERIMENT")]
    found.sort(key=lambda experiment: experiment.order)
    return MappingProxyType({experiment.name: experiment for experiment in found})


def get_experiment(name: str) -> Experiment:
    if name not in experiments():
        raise unknown_name("experiment", name, experiments())
    return experiments()[name]
