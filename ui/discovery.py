"""Lets a page or a self-test join the app by being a module in the right package."""

import pkgutil
from importlib import import_module
from typing import Any


def collect(package: str, name: str) -> list[Any]:
    """The value called `name` from each module of the package that defines one."""
    found = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    modules = [import_module(each.name) for each in found]
    return [getattr(module, name) for module in modules if hasattr(module, name)]
