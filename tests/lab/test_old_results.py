"""A result saved before charts had fields for their units and sources."""

import json
from pathlib import Path

from mentalbm.human.builtin import builtin_tables
from mentalbm.storage.lab_results import result_from_json, result_to_json


def test_opening_a_result_of_release_0_2_0_fills_in_what_its_words_said():
    saved = json.loads(Path(__file__).with_name("multiplication-0.2.0.json").read_bytes())
    result = result_from_json(saved)
    findings = result.findings
    fits, curves = (chart.panels for chart in findings.charts)
    assert [panel.y.unit for panel in (*fits, *curves)] == ["r"] * 3 + ["number"] * 2
    assert [series.people for panel in curves for series in panel.series] == [False, True]
    credits = [table.credit for table in builtin_tables("multiplication")]
    assert [source.credit for source in findings.sources] == credits
    assert tuple(source.note for source in findings.sources) == findings.notes[1:3]
    assert findings.warning_column
    assert result_from_json(result_to_json(result)) == result
