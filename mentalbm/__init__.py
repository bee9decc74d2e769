"""MentalBM's public Python API: the names in __all__, described in docs/reference.md."""

from mentalbm.api import ask, code, people, study, train
from mentalbm.errors import InputError
from mentalbm.version import __version__

__all__ = ["InputError", "__version__", "ask", "code", "people", "study", "train"]
