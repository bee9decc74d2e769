"""A Lab result as figures, and what is exported from them."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mentalbm.charts import panels_of
from mentalbm.code_files import write_code
from mentalbm.files import csv_text
from mentalbm.model.drawn import drawn_code
from mentalbm.storage.lab_migration import upgrade_result
from mentalbm.storage.lab_results import read_lab
from tests.lab.running import run
from ui.export import formats
from ui.export.numbers import figure_rows
from ui.figures.lab import result_figures
from ui.figures.repeat import sheet_name

BRIEF = {"max_epochs": 20}
OLD = json.loads((Path(__file__).parents[2] / "lab" / "results-0.3.0.json").read_bytes())


def records(figure):
    header, *rows = figure_rows(figure)
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_figures_mark_partial_tables_and_export_the_results_numbers():
    result = run("unseen", BRIEF, networks=2, codes="numerosity,symbolic")
    first, _, table = result_figures(result)
    assert next(panels_of(first.content)).series[1].hollow == (True,)
    assert [entry.marker for entry in first.key] == ["hollow"]
    _, *plotted = result.rows()
    assert [row["x"] for row in records(first)] == [row[6] for row in plotted[:4]]
    exported = [100 * records(table)[0][f"unseen right{end}"] for end in ("", ", low", ", high")]
    assert exported == pytest.approx(plotted[2][6:9])


@pytest.mark.parametrize("name", OLD)
def test_each_kind_of_plot_is_drawn(qapp, name):
    result = read_lab({"results": {name: upgrade_result(OLD[name])}})[1][name]
    for figure in [result_figures(result, sign=2)[1], *result_figures(result, sign=4)]:
        assert figure.description and figure.repeat is None
        assert figure.title.split()[0].encode() in formats.svg(
            figure, formats.ExportOptions(640, 400)
        )


def test_a_saved_result_may_have_an_option_that_this_version_lacks():
    result = run("unseen", BRIEF, codes="bar")
    setup = replace(result.setup, options={**result.setup.options, "newer": 2})
    assert result_figures(replace(result, setup=setup))[0].settings["options"]["newer"] == 2


def test_the_copied_command_repeats_the_result(command, tmp_path):
    code = drawn_code("A/B, c", np.tri(18)[::-1])
    options = {"setting": "hidden_bias", "values": "-2,0", "codes": '"A/B, c",bar'}
    result = run("sweep", BRIEF, drawn=[code], seed=3, **options)
    repeat = result_figures(result)[0].repeat()
    write_code(tmp_path / sheet_name(code), *repeat.sheets)
    done = command(*shlex.split(repeat.command)[1:], "--csv", "out.csv")
    assert done.returncode == 0, done.stderr
    expected = csv_text(result.rows()).replace(code.name, sheet_name(code).removesuffix(".csv"))
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == expected.splitlines()
