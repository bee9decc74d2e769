import numpy as np
import pytest

from mentalbm.analysis.curves import Times
from mentalbm.model.task import full_table
from ui.figures.size_effect import LabelledTimes, size_series


@pytest.mark.parametrize(("networks", "has_band"), [(2, False), (4, False), (5, True)])
def test_a_band_needs_five_networks(networks, has_band):
    task = full_table("addition")
    times = Times(task.operands, task.sums + np.arange(networks, dtype=float)[:, None])
    mean = size_series(LabelledTimes("Bar", "bar", times, "addition"), "sum")[0]
    assert mean.y[0] == pytest.approx(3 + (networks - 1) / 2)
    assert (mean.low is not None) == has_band
