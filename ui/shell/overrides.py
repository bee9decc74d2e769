"""No exception may leave a method that Qt calls: it would unwind through C++ and kill the app.

Every class that derives from one of Qt's is guarded here, so no override needs a decorator.
"""

import sys
from collections.abc import Callable, Iterator
from enum import Flag
from functools import wraps
from inspect import getattr_static, isfunction
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath
from shiboken6 import Shiboken

_OURS = __name__.removesuffix("shell.overrides")
# pyqtgraph also redefines many methods that Qt never calls, and counts on their exceptions. So of
# its methods only the event handlers and these are guarded. Each is listed with what it returns.
_FOREIGN = {"paint": None, "itemChange": None, "boundingRect": QRectF, "shape": QPainterPath}


def _is_qts(kind: type) -> bool:
    return kind.__module__.startswith("PySide6.")


def _overrides(kind: type) -> Iterator[tuple[str, Callable[..., Any]]]:
    """The methods written in Python, a mixin's too, that stand in for one of Qt's."""
    qts = [base for base in kind.__mro__ if _is_qts(base)]
    for base in (base for base in kind.__mro__ if base not in qts):
        ours = base.__module__.startswith(_OURS)
        for name, method in list(vars(base).items()):
            if (
                (name.endswith("Event") or name in _FOREIGN or (ours and name[0] != "_"))
                and isfunction(method)
                and not hasattr(method, "is_guard")
                and any(name in vars(qt_class) for qt_class in qts)
                and getattr_static(kind, name) is method
            ):
                yield name, method


def _guarded(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guard(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception:
            sys.excepthook(*sys.exc_info())
        # Qt still needs an answer of the right type: False, 0, an empty size.
        answer = method.__annotations__.get("return", _FOREIGN.get(name))
        if not isinstance(answer, type):
            return None
        return answer(0) if issubclass(answer, Flag) else answer()

    guard.is_guard = True  # type: ignore[attr-defined]
    return guard


def _guard_class(kind: type) -> None:
    if not _is_qts(kind):
        for name, method in _overrides(kind):
            setattr(kind, name, _guarded(name, method))


def _subclassed(kind: Any, **keywords: object) -> None:
    super(Shiboken.Object, kind).__init_subclass__(**keywords)
    _guard_class(kind)


def _guard_family(kind: Any) -> None:
    for child in kind.__subclasses__():
        _guard_class(child)
        _guard_family(child)


def guard_overrides() -> None:
    """Send what an override raises to `sys.excepthook`, in the classes so far and all to come."""
    _guard_family(Shiboken.Object)
    Shiboken.Object.__init_subclass__ = classmethod(_subclassed)  # type: ignore
