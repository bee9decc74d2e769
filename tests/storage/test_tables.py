"""People's tables and their rosters in a saved file."""

import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mentalbm.human.reading.importing import import_tables
from mentalbm.model.settings import Settings
from mentalbm.storage import Work, load, save
from mentalbm.storage.migration import upgrade_view


@pytest.fixture
def table(tmp_path):
    rows = [f"{who},2,3,{800 + n},{n % 5 > 0:d}" for n in range(30) for who in [WHO[n % 3]]]
    (tmp_path / "class.csv").write_text(
        "\n".join(["student,room,addend1,addend2,rt,correct", *rows])
    )
    (found,) = import_tables([tmp_path / "class.csv"])
    found = replace(found, tasks=("this or that", "more"), added_later=True)
    return found.with_roster(found.roster.counting([1], False).grouped_by("room"))


WHO = ["Annabel,east", "Benedict,west", "Cornelia,west"]


@pytest.mark.parametrize("asked", [False, True])
def test_names_are_saved_only_on_request(table, tmp_path, asked):
    table = table.with_roster(replace(table.roster, save_names=asked))
    save(tmp_path / "work.mbm", Work(tables=(table,)))
    with zipfile.ZipFile(tmp_path / "work.mbm") as archive:
        assert any(b"Annabel" in archive.read(name) for name in archive.namelist()) == asked
    (back,) = load(tmp_path / "work.mbm").tables
    assert back.roster.name_of(0) == ("Annabel" if asked else "Person 1")
    assert (back.tasks, back.added_later, back.format) == (table.tasks, True, "digits")
    assert (back.roster.groups, back.roster.can_group_by()) == (("east", "west", "west"), ["room"])
    everyone = [
        version.with_roster(version.roster.counting([1], True)) for version in (table, back)
    ]
    assert [(version.people, version.n[0], version.error_rate[0]) for version in everyone] == [
        (3, 24, 0.2)
    ] * 2


def test_people_of_an_older_file_can_be_unticked():
    (table,) = load(Path(__file__).with_name("version-2.mbm")).tables
    assert (table.tasks, table.added_later) == (("answered problems",), False)
    same = table.with_roster(table.roster)
    for column in ("rt_ms", "n", "error_rate"):
        np.testing.assert_allclose(getattr(same, column), getattr(table, column))
    assert table.with_roster(table.roster.counting([1], False)).rt_ms.tolist() == [650, 850, 1200]


@pytest.mark.parametrize(
    ("version", "chosen", "shown"),
    [(2, "", "addition_faulkenberry_digits"), (2, "mine", "mine"), (3, "", "")],
)
def test_an_older_file_keeps_the_people_that_it_showed(version, chosen, shown):
    view = {"people": chosen}
    upgrade_view(view, Settings(), version)
    assert view == {"people": shown}
