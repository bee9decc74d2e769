"""No figure shows a name that is meant for commands."""

import re
from xml.etree import ElementTree

from mentalbm.jobs.steps import finish
from mentalbm.lessons.goals import judge
from mentalbm.model.damage import Lesion
from mentalbm.model.settings import SETTINGS
from ui.export import formats
from ui.export.collection import collector

BRIEF = {"max_epochs": 2, "tutor_epochs": 2, "max_steps": 3, "hidden_units": 4}
_CHOICES = [choice for setting in SETTINGS.values() for choice in setting.choices if "-" in choice]
JARGON = re.compile(
    "|".join([r"\w_\w", r"[a-z]=", r"\b(connected|standard|noisy)[;,]", r"\bsize r\b", *_CHOICES])
)


def jargon(figures):
    pictures = (
        ElementTree.fromstring(formats.svg(each, formats.ExportOptions())) for each in figures
    )
    texts = {each.text or "" for root in pictures for each in root.iterfind(".//{*}text")}
    assert texts
    return sorted(filter(JARGON.search, texts))


def test_every_figure_of_a_window_with_changed_settings(window, driver):
    workspace = window.workspace
    workspace.state.choose_preset("connected")
    workspace.state.change_settings({**BRIEF, "rule": "sampled-cd"})
    workspace.training.finish_at_once()
    workspace.studies.selection.choose_codes(["numerosity"])
    workspace.studies.selection.set_networks(1)
    workspace.studies.run()
    driver.wait_until_idle()
    figures = finish(collector(workspace))
    assert not jargon(figures)
    assert sum("The paper's machine, Hidden units 4" in each.caption for each in figures) > 10
    assert not JARGON.search(judge([], workspace.training.network, Lesion()).set_up)
