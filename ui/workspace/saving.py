"""From the open work to the `Work` of a saved file, and back."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mentalbm.analysis.prediction import SUMS, Prediction
from mentalbm.analysis.study import MAX_NETWORKS
from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.timed_test.forms import FORMS
from mentalbm.model.codes import CODES
from mentalbm.model.settings import whole_number
from mentalbm.storage import Work

from .state import known
from .work import NamedStudy, OpenWork, new_id

Entry = Mapping[str, Any]  # one of the "extras" in a file's view.json


def to_file(work: OpenWork, view: Mapping[str, Any], sketch_title: str) -> Work:
    """`view` says where the user is looking. A study with no network yet is left out."""
    studies = {i: named for i, named in work.studies.items() if named.study.groups}
    sketches = [sketch for sketch in work.predictions.values() if sketch.drawn or sketch.locked]
    extras = {
        "beside": {s.name: studies[s.beside].name for s in studies.values() if s.beside in studies},
        "entrants": {"left_out": sorted(work.left_out), "networks": work.networks},
        "predictions": {"kept": list(map(_prediction_entry, sketches)), "current": sketch_title},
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
    for name, read in _READERS.items():
        try:
            work = read(work, saved.view.get("extras", {}).get(name, {}))
        except (InputError, AttributeError, LookupError, TypeError, ValueError) as error:
            show_error(f"The file's entry {name!r} is damaged and was left out ({error}).")
    return work


def _with_pairs(work: OpenWork, others: Entry) -> OpenWork:
    ids = {named.name: study_id for study_id, named in work.studies.items()}
    paired = {
        i: replace(s, beside=ids.get(others.get(s.name, ""), 0)) for i, s in work.studies.items()
    }
    return replace(work, studies=paired)


def _with_entrants(work: OpenWork, entry: Entry) -> OpenWork:
    if (networks := entry.get("networks")) is not None:
        networks = whole_number("The number of networks", networks, 1, MAX_NETWORKS)
    return replace(work, left_out=frozenset(map(str, entry.get("left_out", ()))), networks=networks)


def _with_timed_test(work: OpenWork, entry: Entry) -> OpenWork:
    form = known("form", entry.get("form", work.test_form), FORMS)
    return replace(work, test_form=form, test_address=entry.get("address", "") + "")


def _with_predictions(work: OpenWork, entry: Entry) -> OpenWork:
    sketches = map(_read_prediction, entry.get("kept", []))
    return replace(work, predictions={sketch.title: sketch for sketch in sketches})


def _prediction_entry(prediction: Prediction) -> Entry:
    def listed(curve: Array) -> list[float | None]:
        return [None if math.isnan(steps) else steps for steps in curve.tolist()]

    curves = {"sketch": listed(prediction.sketch), "result": listed(prediction.result)}
    return vars(prediction) | curves


def _read_curve(listed: object) -> Array:
    steps = np.array(listed, float)
    if steps.shape != SUMS.shape or np.isinf(steps).any():
        raise ValueError(f"a curve needs {len(SUMS)} numbers")
    return frozen(steps)


def _read_prediction(entry: Entry) -> Prediction:
    return Prediction(
        str(entry["title"]),
        known("code", entry["code"], CODES),
        _read_curve(entry["sketch"]),
        _read_curve(entry["result"]),
        bool(entry["locked"]),
        bool(entry["final"]),
        float(entry["accuracy"]),
        str(entry["run"]),
        str(entry["caveat"]),
    )


_READERS = {
    "beside": _with_pairs,
    "entrants": _with_entrants,
    "predictions": _with_predictions,
    "timed_test": _with_timed_test,
}
