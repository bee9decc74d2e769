"""Brings the index of an older file up to the current format."""

from typing import Any

from mentalbm.model.settings import FIRST_HUMANLIKE, HUMANLIKE, Settings
from mentalbm.storage.record import Record


def upgrade(index: Record, version: int) -> None:
    """In place."""
    if version < 2:
        _rename_first_humanlike(index)
    if version < 3:  # there were no drawn codes and no tutor
        index.data["codes"] = []
        for history in index.records("histories"):
            history.data.update(tutoring=False, tutor_succeeded=False)
        for table in index.records("tables"):  # their texts told what now has entries of its own
            table.data.update(
                tasks=table.value("task", str).split(" or "),
                added_later=table.value("credit", str).endswith(" and files added later"),
                format="",
            )


def upgrade_view(view: dict[str, Any], settings: Settings, version: int) -> None:
    """In place. Before format 3, a window with no table of people chosen showed this one."""
    if version < 3 and not view.get("people") and settings.operation == "addition":
        view["people"] = "addition_faulkenberry_digits"


def _rename_first_humanlike(index: Record) -> None:
    """Format 1 knew only the earlier dual-code model, and called it by the later one's name."""
    holders = [index, *(history.record("networks") for history in index.records("histories"))]
    for study in index.records("studies"):
        holders += [study, *(group.record("networks") for group in study.records("groups"))]
    for settings in (each.record("settings").data for each in holders):
        if settings.get("preset") == HUMANLIKE:
            settings["preset"] = FIRST_HUMANLIKE
