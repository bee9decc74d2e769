"""From the open work to the `Work` of a saved file, and back."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mentalbm.analysis.prediction import SUMS, Prediction
from mentalbm.analysis.study import MAX_NETWORKS
from mentalbm.errors import InputError
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.timed_test.forms import FORMS
from mentalbm.model.codes import CODES
from mentalbm.model.settings import whole_number
from mentalbm.storage import Work
from mentalbm.storage.dataclass_json import read, write

from .state import known
from .work import NamedStudy, OpenWork, new_id

Entry = Mapping[str, Any]  # one of the "extras" in a file's view.json
Fields = dict[str, Any]  # of the open work, as that entry gives them


def to_file(work: OpenWork, view: Mapping[str, Any], sketch_title: str) -> Work:
    """`view` says where the user is looking. A study with no network yet is left out."""
    studies = {i: named for i, named in work.studies.items() if named.study.groups}
    sketches = [sketch for sketch in work.predictions.values() if sketch.drawn or sketch.locked]
    extras = {
        "beside": {s.name: studies[s.beside].name for s in studies.values() if s.beside in studies},
        "entrants": {"left_out": sorted(work.left_out), "networks": work.networks},
        "predictions": {"kept": write(sketches), "current": sketch_title},
        "timed_test": {"address": work.test_address, "form": work.test_form},
    }
    return Work(
        settings=work.settings,
        code=work.code,
        seed=work.seed,
        codes=work.drawn,
        histories=work.histories,
        studies={named.name: named.study for named in studies.values()},
        tables=tuple(work.tables.values()),
        view={**view, "extras": extras},
    )


def sketch_on_show(saved: Work) -> str:
    """The title of the prediction that had a tab."""
    with suppress(LookupError, TypeError):
        return str(saved.view["extras"]["predictions"]["current"])
    return ""


def from_file(saved: Work, show_error: Callable[[str], None]) -> OpenWork:
    """A damaged entry of the window's is named and left out: it is not worth a refusal."""
    work = OpenWork(
        settings=saved.settings,
        code=saved.code,
        seed=saved.seed,
        drawn=saved.codes,
        histories={code: kept for code, kept in saved.histories.items() if kept.network.epoch},
        studies={new_id(): NamedStudy(name, study) for name, study in saved.studies.items()},
        tables={new_id(): table for table in saved.tables},
    )
    studies = {named.name: study_id for study_id, named in work.studies.items()}
    tables: dict[str, int | str] = {table.name: table_id for table_id, table in work.tables.items()}
    tables |= {table.name: table.name for table in builtin_tables()}
    study, people = (str(saved.view.get(name, "")) for name in ("study", "people"))
    work = replace(work, study=studies.get(study, 0), people=tables.get(people, ""))
    for name, reader in _READERS.items():
        try:
            work = replace(work, **reader(saved.view.get("extras", {}).get(name, {}), work))
        except (InputError, AttributeError, TypeError) as error:
            show_error(f"The file's entry {name!r} is damaged and was left out ({error}).")
    return work


def _read_pairs(entry: Entry, work: OpenWork) -> Fields:
    ids = {named.name: study_id for study_id, named in work.studies.items()}
    beside = {name: ids.get(other, 0) for name, other in entry.items()}
    studies = {i: replace(s, beside=beside.get(s.name, 0)) for i, s in work.studies.items()}
    return {"studies": studies}


def _read_selection(entry: Entry, work: OpenWork) -> Fields:
    if (networks := entry.get("networks")) is not None:
        networks = whole_number("The number of networks", networks, 1, MAX_NETWORKS)
    return {"left_out": frozenset(map(str, entry.get("left_out", ()))), "networks": networks}


def _read_timed_test(entry: Entry, work: OpenWork) -> Fields:
    form = known("form", entry.get("form", work.test_form), FORMS)
    return {"test_form": form, "test_address": read(str, entry.get("address", ""), "address")}


def _read_predictions(entry: Entry, work: OpenWork) -> Fields:
    kept = read(tuple[Prediction, ...], entry.get("kept", []), "kept")
    for prediction in kept:
        known("code", prediction.code, CODES)
        if not len(prediction.sketch) == len(prediction.result) == len(SUMS):
            raise InputError(f"a curve needs {len(SUMS)} numbers")
    return {"predictions": {prediction.title: prediction for prediction in kept}}


_READERS = {
    "beside": _read_pairs,
    "entrants": _read_selection,
    "predictions": _read_predictions,
    "timed_test": _read_timed_test,
}
