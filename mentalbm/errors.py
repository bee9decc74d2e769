"""The errors whose message is written for the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause."""


class DivergedError(InputError):
    """Training blew the weights up, which only a choice of settings can cause."""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> InputError:
    names = list(known)
    close = get_close_matches(str(name), names, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(names)}.")
