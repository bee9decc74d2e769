import numpy as np
import pytest

from mentalbm.errors import InputError
from mentalbm.jobs.steps import finish
from mentalbm.lab import judging
from mentalbm.lab.experiments.verification import EXPERIMENT
from mentalbm.model.settings import resolve


def test_people_meet_both_rules_with_the_figures_of_their_tables():
    adults = judging.adults_judging()
    assert adults.cost().round().tolist() == [175, 166, 108, 52]
    assert adults.accepted() == pytest.approx([0.083, 0.071, 0.048, 0.035], abs=0.001)
    assert judging.fooled_by_near_misses(adults) and judging.rejects_far_misses_faster(adults)


def test_numerosity_is_fooled_by_near_misses_but_rejects_far_ones_no_faster():
    result = finish(EXPERIMENT.reports(EXPERIMENT.setup(resolve(), 0, {"networks": 2})))

    def plotted(panel, label):
        return [row[6] for row in result.rows() if (row[1], row[4]) == (panel, label)]

    quiet, noisy = "Numerosity", "Numerosity, noise 0.1"
    assert plotted("Fooled", quiet) == [0, 0, 0, 0] and plotted("Errors", quiet) == [0]
    assert plotted("Fooled", noisy) == pytest.approx([5.3, 0, 0, 0], abs=1)
    assert plotted("Errors", noisy) == pytest.approx([6], abs=1)
    assert plotted("Cost for networks", quiet) == pytest.approx([0.5, 0.6, 0.6, 0.6], abs=0.1)
    fits = plotted("The size effect", quiet) + plotted("Beside people", quiet)
    np.testing.assert_allclose(fits, [0.92, 0.61], atol=0.02)
    like, unlike = result.findings.headline.split(";")
    assert "near misses" in like and "far misses" in unlike


@pytest.mark.parametrize(
    "settings", [resolve("humanlike"), resolve("standard", {"operation": "multiplication"})]
)
def test_what_cannot_be_set_beside_these_people_is_refused(settings):
    with pytest.raises(InputError):
        EXPERIMENT.setup(settings)
