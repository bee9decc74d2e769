"""No figure shows a name that is meant for commands."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from mentalbm.jobs.steps import finish
from mentalbm.lab.registry import experiments, get_experiment
from mentalbm.lessons.goals import judge
from mentalbm.model.damage import Lesion
from mentalbm.model.settings import SETTINGS, resolve
from ui.export import formats
from ui.export.collection import collector
from ui.figures.lab import result_figures
from ui.figures.lab_words import plain_text

BRIEF = {"max_epochs": 2, "tutor_epochs": 2, "max_steps": 3, "hidden_units": 4}
QUICK = {"networks": 1, "codes": "bar", "models": "bsb", "small_first_epochs": 2, "trials": 10}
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


def lab_result(name, **options):
    experiment = get_experiment(name)
    options |= {each.name: QUICK[each.name] for each in experiment.options if each.name in QUICK}
    setup = experiment.setup(resolve("connected", BRIEF), 0, options)
    return finish(experiment.reports(setup))


@pytest.mark.parametrize("name", [name for name in experiments() if name != "mathnet"])
def test_an_experiment(qapp, name):
    result = lab_result(name)
    assert not jargon(result_figures(result))
    assert not JARGON.search(
        plain_text(" ".join([result.findings.sentence, *result.findings.notes]))
    )


def test_a_sweep_names_its_choices_as_the_drawer_does_but_not_in_its_csv(qapp):
    result = lab_result("sweep", setting="rule", values="mean-field-cd, With noise")
    assert not jargon(result_figures(result))
    assert "sampled-cd" in {cell for row in result.rows() for cell in row}
    assert plain_text("at hidden_links=true") == f"at “{SETTINGS['hidden_links'].label}: on”"


def test_every_figure_of_a_window_with_changed_settings(window, driver):
    workspace = window.workspace
    workspace.state.choose_preset("connected")
    workspace.state.change_settings({**BRIEF, "rule": "sampled-cd"})
    workspace.training.finish_at_once()
    workspace.studies.entrants.choose_codes(["numerosity"])
    workspace.studies.entrants.set_networks(1)
    workspace.studies.run()
    driver.wait_until_idle()
    figures = finish(collector(workspace)).figures
    assert not jargon(figures)
    assert sum("The paper's machine, Hidden units 4" in each.caption for each in figures) > 10
    assert not JARGON.search(judge([], workspace.training.network, Lesion()).set_up)


def test_a_sweep_s_refusal_offers_the_drawer_s_words(window):
    lab = window.workspace.lab
    lab.select("sweep")
    lab.set_options({"setting": "rule"})
    lab.set_options({"values": "other, with noise"})
    assert lab.obstacle().startswith("“Learning rule” must be one of: the paper's rule, with noise")


def test_a_saved_result_may_have_an_option_that_this_version_lacks():
    result = lab_result("unseen")
    setup = replace(result.setup, options={**result.setup.options, "newer": 2})
    assert "newer: 2" in result_figures(replace(result, setup=setup))[0].caption
