from typing import Any  # TEMPORARY

from mentalbm.lab.registry import get_experiment


def watchable(result: Any) -> Any:
    return get_experiment(result.experiment).watchable(result.setup)
