"""Brings the JSON of an older file up to the current format, in place."""

from typing import Any

from mentalbm.model.dual.settling import Design
from mentalbm.model.settings import Settings
from mentalbm.storage.archive import damaged
from mentalbm.storage.networks import read_settings
from mentalbm.storage.record import Record

# Before format 4, a dual-code network's constants followed from its preset's name.
_FIRST_DESIGN = Design(10.0, -3.0, 4.0, by_ratio=False, slows_retrieval=False, ten_first=0)
_SECOND_DESIGN = Design(6.9, -2.0, 3.8, by_ratio=True, slows_retrieval=True, ten_first=23)


def upgrade(index: Record, lab: dict[str, Any], version: int) -> None:
    if version < 3:  # there were no drawn codes and no tutor
        index.data["codes"] = []
        for history in index.records("histories"):
            history.data.update(tutoring=False, tutor_succeeded=False)
        for table in index.records("tables"):  # their texts told what now has entries of its own
            added_later = table.value("credit", str).endswith(" and files added later")
            tasks = table.value("task", str).split(" or ")
            table.data.update(tasks=tasks, added_later=added_later, format="")
    if version < 4:
        _rename_humanlike(index)
        for history in index.records("histories"):
            history.data["outdated"] = history.value("tutoring", bool)  # by other constants
            history.record("networks").data["from_old_file"] = True
        for study in index.records("studies"):
            _upgrade_study(study, version)
        if lab.get("results"):
            _upgrade_lab(lab)


def upgrade_view(view: dict[str, Any], settings: Settings, version: int) -> None:
    if version < 3 and not view.get("people") and settings.operation == "addition":
        view["people"] = "addition_faulkenberry_digits"  # what the window then showed by default
    if version < 4 and view.get("page") == "numbers":
        view["page"] = "explore"


def _upgrade_lab(lab: dict[str, Any]) -> None:
    from mentalbm.storage.lab_migration import upgrade_result  # which loads the whole Lab

    try:
        lab["results"] = {name: upgrade_result(old) for name, old in lab["results"].items()}
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged(f"a Lab result cannot be read: {error}") from error


def _upgrade_study(study: Record, version: int) -> None:
    """Format 1 knew only the first dual-code model, which formats 2 and 3 called humanlike-1."""
    preset = study.record("settings").data.get("preset")
    first_model = preset == "humanlike-1" or (preset == "humanlike" and version < 2)
    _rename_humanlike(study)
    study.data["outdated"] = first_model or read_settings(study).longest_tutoring > 0
    for networks in (group.record("networks") for group in study.records("groups")):
        _rename_humanlike(networks)
        networks.data["from_old_file"] = True
        if networks.data.get("kind") == "dual-code":
            networks.data["design"] = vars(_FIRST_DESIGN if first_model else _SECOND_DESIGN)


def _rename_humanlike(holder: Record) -> None:
    """Every value is in the file, so they now read as changes to the one preset of that model."""
    settings = holder.record("settings").data
    if settings.get("preset") == "humanlike-1":
        settings["preset"] = "humanlike"
