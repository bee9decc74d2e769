"""What the importer knows in advance about the files that "Take the test" writes."""

from collections.abc import Collection

from mentalbm.human.timed_test.forms import FORMS, PRACTICE, form_items
from mentalbm.human.timed_test.run import RUN_COLUMN

NICKNAME_COLUMN, FORM_COLUMN = "nickname", "form"
ROLE_COLUMNS = {
    "participant": RUN_COLUMN,  # two students may pick the same nickname
    "problem": "problem",
    "practice": "phase",
    "discarded": "discarded",
    "rt": "rt_ms",
    "correct": "correct",
}


def finished(form: str, trials: Collection[float]) -> bool | None:
    """Whether a run with these trial numbers came to its end. None for an unknown form."""
    return len(trials) >= len(PRACTICE) + len(form_items(form)) if form in FORMS else None
