"""All that may pass between a study and its child processes, beside plain data and arrays.

To train a new class of network in them, add it and the dataclasses that it holds to RECORDS. Until
then its studies run on a thread.
"""

from collections.abc import Callable
from typing import Any

from mentalbm.analysis import study
from mentalbm.errors import DivergedError, InputError
from mentalbm.lab import models
from mentalbm.model.dual.design import Design
from mentalbm.model.dual.lexicon import Lexicon
from mentalbm.model.dual.network import DualNetwork
from mentalbm.model.earlier.boltzmann import BoltzmannNetwork
from mentalbm.model.earlier.bsb import BsbNetwork
from mentalbm.model.earlier.contrastive import BatchNetwork, EquilibriumNetwork, OnlineNetwork
from mentalbm.model.earlier.mathnet import Mathnet
from mentalbm.model.layout import Field, Layout
from mentalbm.model.meanfield.network import MeanFieldNetwork
from mentalbm.model.meanfield.parameters import Parameters
from mentalbm.model.protocol import Recall
from mentalbm.model.settings import Settings
from mentalbm.model.task import Task

JOBS: list[Callable[..., Any]] = [study.train_batch, models.train_stack]

# fmt: off
RECORDS: list[type] = [
    study.Batch, study.Report, study.Outcome,
    Settings, Task, Layout, Field, Parameters, Recall,
    MeanFieldNetwork, DualNetwork, Design, Lexicon,
    BoltzmannNetwork, EquilibriumNetwork, BatchNetwork, OnlineNetwork, Mathnet, BsbNetwork,
    InputError, DivergedError, MemoryError, RuntimeError,
]
# fmt: on
