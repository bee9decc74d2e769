"""Every click and key runs its command through `attempt`, so a command may simply refuse."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from mentalbm.errors import InputError


class _Commands(QObject):
    given = Signal()  # so a message about the last one can go
    refused = Signal(str)  # with the reason, which the window shows


COMMANDS = _Commands()


def attempt(command: Callable[..., object], *arguments: object) -> bool:
    """Whether the command was carried out."""
    COMMANDS.given.emit()
    try:
        command(*arguments)
    except InputError as error:
        COMMANDS.refused.emit(str(error))
        return False
    return True
