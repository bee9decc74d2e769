"""Results saved by releases 0.2.0 and 0.3.0, whose charts were of a kind of their own."""

import json
from pathlib import Path

import pytest

from mentalbm.human.builtin import builtin_tables
from mentalbm.storage.archive import Refusal
from mentalbm.storage.lab_results import read_lab
from mentalbm.storage.migration import _upgrade_lab
from mentalbm.storage.work import load

HERE = Path(__file__).parent


def saved():
    older = json.loads((HERE / "multiplication-0.2.0.json").read_bytes())
    return json.loads((HERE / "results-0.3.0.json").read_bytes()) | {"multiplication": older}


def opened(old):
    lab = {"results": {old["experiment"]: old}}
    _upgrade_lab(lab)
    return read_lab(json.loads(json.dumps(lab)))[1][old["experiment"]]


@pytest.mark.parametrize("name", saved())
def test_every_number_and_word_is_kept(name):
    old, result = saved()[name]["findings"], opened(saved()[name])
    panels = [panel for chart in old["charts"] for panel in chart["panels"]]
    lists = [ys for p in panels for ys in (*(series["y"] for series in p["series"]), *p["cells"])]
    numbers = [row[6] if row[6] == row[6] else None for row in result.rows()]
    assert numbers[1:] == [y for ys in lists for y in ys]
    new = result.findings
    assert f"{new.headline} {new.detail}".strip() == old["sentence"]
    assert [[*map(str, row)] for row in new.table] == old["table"]
    assert sorted(new.all_notes) == sorted(old["notes"]) and not result.repeatable
    assert [mark.judgement[2:] for mark in new.marks] == [m["result"] for m in old.get("marks", ())]


def test_credits_colours_and_numbers_are_read_from_what_was_saved():
    findings = opened(saved()["multiplication"]).findings
    credits = [table.credit for table in builtin_tables("multiplication")]
    assert [source.credit for source in findings.sources] == credits
    assert findings.charts[1].plots[1].series[0].colour == "text"
    findings = opened(saved()["recognition"]).findings
    assert [s.colour for s in findings.charts[0].plots[0].series] == ["numerosity", "drawn2"]
    recalled, bar = findings.table[1][1], findings.charts[1].plots[0].series[0]
    shares = [recalled.value, recalled.low, recalled.high]
    assert shares == pytest.approx([end[0] / 100 for end in (bar.x, bar.low, bar.high)], abs=0.005)


def test_a_result_of_the_first_humanlike_model_opens():
    old = saved()["signatures"]
    old["setup"]["settings"] |= {"preset": "humanlike-1", "hidden_units": 16}
    settings = opened(old).setup.settings
    assert (settings.preset, settings.hidden_units) == ("humanlike", 16)


@pytest.mark.parametrize("version", [2, 3])
def test_a_whole_file_is_migrated(version):
    work = load(HERE.parent / "storage" / f"version-{version}.mbm")
    assert [row[5] for row in read_lab(work.lab)[1]["sweep"].rows()][1:3] == [0, 2]


@pytest.mark.parametrize("damage", [{"charts": 3}, {"table": []}, {"charts": [{"panels": [{}]}]}])
def test_a_damaged_one_is_refused(damage):
    old = saved()["recognition"]
    old["findings"] |= damage
    with pytest.raises(Refusal, match="Lab result"):
        opened(old)
