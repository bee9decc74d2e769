"""The gallery of a class's codes. It follows from their files, so it is no work to save.

Sheets are often named after students. The codes are numbered, and the names stay in `files`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from mentalbm.analysis.class_codes import run_class
from mentalbm.analysis.study import Plan
from mentalbm.analysis.summary import Summary
from mentalbm.charts import Figure
from mentalbm.model.codes import CODES

from ..figures.compare.class_codes import class_figure
from .computation import Computation
from .state import Part, State

if TYPE_CHECKING:
    from mentalbm.code_files import HandedIn

_NETWORKS = 3  # of each code; few, since a class is waiting


class ClassCodes(Part):
    opened = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.files: HandedIn | None = None
        self.training: Computation[dict[str, Summary]] = self._new_result()
        state.opening.connect(self.close)

    @property
    def plan(self) -> Plan:
        """Numerosity comes first. Drawn codes are for addition, whichever table is chosen."""
        codes = (CODES["numerosity"], *(self.files.codes if self.files else ()))
        settings = self._state.settings.updated({"operation": "addition"})
        return Plan(codes, settings, _NETWORKS, self._state.seed)

    def figure(self, chosen: int | None = None) -> Figure:
        summaries = self.training.value if self.training.answered == self.plan else None
        return class_figure(self.plan, summaries or {}, chosen)

    def read(self, paths: Sequence[Path]) -> None:
        """Files, folders and zip files. They replace the class that was there."""
        from mentalbm.code_files import read_class  # the readers load late

        self._worker.compute_in_steps(self, read_class(paths), self._received)

    def train(self) -> None:
        self.training.ask(self.plan, run_class(self.plan))

    def close(self) -> None:
        self.files = None
        self._worker.cancel(self)
        self.training.clear()
        self.changed.emit()

    def _received(self, files: "HandedIn") -> None:
        self.files = files
        self.opened.emit()
        self._state.show_page("compare")
