"""Brings the index of an older file up to the current format."""

from typing import Any

from mentalbm.model.settings import Settings
from mentalbm.storage.archive import damaged
from mentalbm.storage.record import Record

# Before format 4, a dual-code network's constants followed from its preset's name.
_DESIGN_KEYS = (
    "learning_boost", "resting_bias", "rivalry", "by_ratio", "slows_retrieval", "ten_first"
)  # fmt: skip
_FIRST_DESIGN = (10.0, -3.0, 4.0, False, False, 0)
_SECOND_DESIGN = (6.9, -2.0, 3.8, True, True, 23)


def upgrade(index: Record, version: int) -> None:
    """In place."""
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
    if version < 4:
        _rename_humanlike(index)
        for history in index.records("histories"):
            history.data["outdated"] = history.value("tutoring", bool)  # by other constants
        for study in index.records("studies"):
            _upgrade_study(study, version)


def upgrade_view(view: dict[str, Any], settings: Settings, version: int) -> None:
    """In place. Before format 3, a window with no table of people chosen showed this one."""
    if version < 3 and not view.get("people") and settings.operation == "addition":
        view["people"] = "addition_faulkenberry_digits"
    if version < 4 and view.get("page") == "numbers":
        view["page"] = "explore"


def upgrade_lab(lab: dict[str, Any], version: int) -> None:
    """In place."""
    if version < 4 and lab.get("results"):
        from mentalbm.storage.lab_migration import upgrade_result  # which loads the whole Lab

        try:
            lab["results"] = {name: upgrade_result(old) for name, old in lab["results"].items()}
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise damaged(f"a Lab result cannot be read: {error}") from error


def _upgrade_study(study: Record, version: int) -> None:
    """Format 1 knew only the first dual-code model, which formats 2 and 3 called humanlike-1."""
    preset = study.record("settings").data.get("preset")
    first_model = preset == "humanlike-1" or (preset == "humanlike" and version < 2)
    stacks = [group.record("networks") for group in study.records("groups")]
    values = study.record("settings").value("values", dict)
    had_tutor = values.get("tutor_epochs") or values.get("forced_tutor_epochs")
    study.data["outdated"] = bool(first_model or had_tutor)
    for holder in (study, *stacks):
        _rename_humanlike(holder)
    for stack in stacks:
        if stack.data.get("kind") == "dual-code":
            constants = _FIRST_DESIGN if first_model else _SECOND_DESIGN
            stack.data["design"] = dict(zip(_DESIGN_KEYS, constants, strict=True))


def _rename_humanlike(holder: Record) -> None:
    """Every value is in the file, so they now read as changes to the one preset of that model."""
    settings = holder.record("settings").data
    if settings.get("preset") == "humanlike-1":
        settings["preset"] = "humanlike"
