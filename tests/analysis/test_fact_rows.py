import numpy as np

from mentalbm.analysis.comparison import remeasured
from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import make_plan
from mentalbm.analysis.summary import fact_rows, summarise, summary_tables
from mentalbm.jobs.steps import finish
from mentalbm.model.settings import resolve


def test_rows_and_summary_cover_every_trial_and_both_phases():
    settings = resolve("connected", {"max_epochs": 30, "tutor_epochs": 10, "input_noise": 0.2})
    study = finish_study(make_plan(["numerosity"], settings, 1, trials=3))
    header, *rows = fact_rows(study)
    assert header[-3:] == ["steps", "tutored_epochs", "trial"]
    column = dict(zip(header, zip(*rows, strict=True), strict=True))
    network = study.outcomes[0].network
    assert column["trial"] == (1, 2, 3) * 81
    assert (set(column["epochs"]), set(column["tutored_epochs"])) == ({40}, {10})
    assert [steps or 0 for steps in column["steps"][2::3]] == network.recall(trial=3).steps.tolist()
    summary = summarise(study.groups["numerosity"], None)
    assert summary.accuracy == np.mean(column["correct"])
    assert [str(cell) for cell in summary_tables([summary])[0][1][1:3]] == [
        f"{summary.right_after_reading:.0%}",
        "10",
    ]

    quiet = finish(remeasured(study, settings.updated({"input_noise": 0})))
    first, _, last = quiet.outcomes[0].recalls
    assert first.steps.tolist() == last.steps.tolist()
