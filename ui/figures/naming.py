"""Words that several figures and pages share."""

from collections.abc import Sequence

from mentalbm.analysis.inspection import unit_labels
from mentalbm.charts import Edge
from mentalbm.model.codes import BUILT_IN_CODES, Code
from mentalbm.model.layout import Layout
from mentalbm.model.protocol import Unit
from mentalbm.model.settings import SETTINGS, Settings
from mentalbm.model.task import Task

SLOT_TITLES = ("first number", "second number", "answer")


def code_word(code: Code) -> str:
    """The title in the middle of a sentence. A user's own spelling stays."""
    return code.title.lower() if code.name in BUILT_IN_CODES else f"“{code.title}”"


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}" + ("" if count == 1 else "s")


def listed(things: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(things[:-1]), things[-1]]))


def sentences(*texts: str) -> str:
    """Those that are not empty, as one paragraph."""
    return " ".join(filter(None, texts))


def differences(then: Settings, now: Settings) -> str:
    """The training settings that have changed, in the drawer's words."""
    if then.preset != now.preset:
        was, is_now = then.origin.title, now.origin.title
        return f"the model was “{was}” and is now “{is_now}”"
    old, new = then.values("training"), now.values("training")
    return "; ".join(
        f"{setting.label} was {setting.say(old[name])} and is now {setting.say(new[name])}"
        for name, setting in SETTINGS.items()
        if name in old and old[name] != new[name]
    )


def fitted_caveat(settings: Settings) -> str:
    """A fitted curve must never travel without saying so."""
    return settings.origin.caveat if settings.origin.dual_code else ""


def unit_name(layout: Layout, unit: Unit) -> str:
    layer, index = unit
    if layer == "hidden":
        return f"Hidden unit {index + 1}"
    field = layout.field_of_unit[index]
    within = (layout.field_of_unit[:index] == field).sum()
    digits = unit_labels(layout.code, len(layout.fields[field].patterns))
    which = f"digit {digits[within]}" if digits else f"unit {within + 1}"
    return f"{layout.fields[field].name.capitalize()}, {which}"


def counting_edge(label: str, last: int, first: int = 1) -> Edge:
    return Edge(label, tuple(str(n) for n in range(first, last + 1)))


def fact_name(task: Task, index: int) -> str:
    return task.describe(task.problem(index))
