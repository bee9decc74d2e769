"""The student's notebook, under the names by which the window knows it."""

from mentalbm.lessons.notebook import Notebook
from mentalbm.lessons.script import Lesson

__all__ = ["Lesson", "Notebook"]
