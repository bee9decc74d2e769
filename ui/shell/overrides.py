"""No exception may leave a method that Qt calls: it would unwind through C++ and kill the app.

Every class of ours that derives from one of Qt's is guarded here, so none needs a decorator.
"""

import sys
from collections.abc import Callable
from enum import Flag
from functools import wraps
from inspect import isfunction
from typing import Any

from shiboken6 import Shiboken

_OURS = __name__.removesuffix("shell.overrides")


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guard(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception:
            sys.excepthook(*sys.exc_info())
        # Qt still needs an answer of the right type: False, 0, an empty size.
        answer = method.__annotations__.get("return")
        if not isinstance(answer, type):
            return None
        return answer(0) if issubclass(answer, Flag) else answer()

    return guard


def _guard_family(kind: Any) -> None:
    qt_bases = [base for base in kind.__mro__ if base.__module__.startswith("PySide6.")]
    own = dict(vars(kind)) if kind.__module__.startswith(_OURS) else {}
    for name, method in own.items():
        if isfunction(method) and name[0] != "_" and any(name in vars(qt) for qt in qt_bases):
            setattr(kind, name, _guarded(method))
    for child in kind.__subclasses__():
        _guard_family(child)


def _subclassed(kind: Any) -> None:
    super(Shiboken.Object, kind).__init_subclass__()
    _guard_family(kind)


def guard_overrides() -> None:
    """Send what an override raises to `sys.excepthook`, in the classes so far and all to come."""
    _guard_family(Shiboken.Object)
    Shiboken.Object.__init_subclass__ = classmethod(_subclassed)  # type: ignore
