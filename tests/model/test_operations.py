import numpy as np
import pytest

from mentalbm.errors import InputError
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.settings import Settings


def test_a_subtraction_is_as_large_as_the_sum_that_answers_it():
    subtraction = OPERATIONS["subtraction"]
    terms = subtraction.terms(np.array([[15, 8], [14, 7]]))
    assert terms.tolist() == [[7, 8], [7, 7]]
    assert [subtraction.written(*pair) for pair in terms] == ["15 − 8", "14 − 7"]


def test_no_network_learns_subtraction():
    with pytest.raises(InputError):
        Settings().updated({"operation": "subtraction"})
