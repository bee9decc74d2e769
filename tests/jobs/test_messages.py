"""What passes between processes comes back the same, and only what is listed passes."""

import io
import os
from functools import partial
from types import MappingProxyType

import numpy as np
import pytest

from mentalbm.analysis.runner import POOL
from mentalbm.model.earlier.registry import MATHNET_VARIANTS, MODELS
from mentalbm.model.families import codes_for, create_network
from mentalbm.model.presets import PRESETS
from mentalbm.model.settings import resolve

MESSAGES = POOL.messages
CREATORS = {name: model.create for name, model in {**MODELS, **MATHNET_VARIANTS}.items()} | {
    name: partial(create_network, codes_for(resolve(name))[0], resolve(name)) for name in PRESETS
}


def written(message):
    MESSAGES.write(pipe := io.BytesIO(), message)
    return pipe.getvalue()


def sent(message):
    return MESSAGES.read(io.BytesIO(written(message)))


def test_plain_data_keeps_its_types_and_every_digit():
    data = [None, True, 2**127 + 1, 0.1 + 0.2, np.nan, "×\n", ("again", 0), range(3, 9, 2)]
    data += [{1: [], (2, 3): {}}, MappingProxyType({0: 0.5})]
    assert repr(sent(data)) == repr(data)


@pytest.mark.parametrize("number", [bool, np.int64, np.float32, np.float64])
@pytest.mark.parametrize("shape", [(), (0, 3), (2, 3)])
def test_arrays_keep_their_values_and_shared_ones_stay_shared(number, shape):
    array = np.array(np.random.default_rng(0).uniform(0, 9, shape)).astype(number).T
    first, again = sent([array, array])
    np.testing.assert_array_equal(first, array, strict=True)
    assert again is first and first.flags.writeable


@pytest.mark.parametrize("name", CREATORS)
def test_every_models_network_arrives_whole(name):
    network = CREATORS[name](3)
    arrived = sent(network)
    assert type(arrived) is type(network) and arrived.settings == network.settings
    assert arrived.generator_state == network.generator_state
    np.testing.assert_equal(arrived.state(), network.state())


@pytest.mark.parametrize("thing", [{1}, os.getpid, partial(os.getpid), np.array([None])])
def test_what_is_not_listed_cannot_travel(thing):
    assert not MESSAGES.can_carry([thing])


@pytest.mark.parametrize(
    "data",
    [b"", b'["posix.getpid"]\n', b'["array", "object", [1], true]\n', written(np.ones(4))[:-8]],
)
def test_a_broken_or_unlisted_message_is_refused(data):
    with pytest.raises(EOFError):
        MESSAGES.read(io.BytesIO(data))
