"""All that may pass between a study and its child processes, beside plain data and arrays.

To train a new class of network in them, add it and the dataclasses that it holds to RECORDS. Until
then its studies run on a thread.
"""

from collections.abc import Callable
from typing import Any

from mentalbm.analysis import study
from mentalbm.errors import DivergedError, InputError
from mentalbm.lab import models
from mentalbm.model import families

JOBS: list[Callable[..., Any]] = [study.train_batch, models.train_stack]

# fmt: off
RECORDS: list[type] = [
    study.Batch, study.Report, study.Outcome,
    *families.RECORDS,
    InputError, DivergedError, MemoryError, RuntimeError,
]
# fmt: on
