"""The gallery of a class's codes. It follows from their files, so it is no work to save.

Sheets are often named after students. The codes are numbered, and the names stay in `files`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from mentalbm.analysis.class_codes import ClassRun, run_class
from mentalbm.analysis.summary import Summary
from mentalbm.charts import Figure
from mentalbm.model.codes import CODES

from ..figures.compare.class_codes import class_figure
from .computation import Computation
from .state import Part, State
from .worker import Worker

if TYPE_CHECKING:
    from mentalbm.code_files import HandedIn


class ClassCodes(Part):
    opened = Signal()

    def __init__(self, state: State, worker: Worker) -> None:
        super().__init__(state)
        self._worker = worker
        self.files: HandedIn | None = None
        self.on_show = False  # in place of the study's figure
        self.training = Computation[dict[str, Summary]](worker)
        self.training.changed.connect(self.changed)
        for signal in (state.page_changed, state.settings_changed, state.seed_changed):
            signal.connect(self._train)
        state.opening.connect(self.close)

    @property
    def run(self) -> ClassRun:
        """Numerosity comes first. Drawn codes are for addition, whichever table is chosen."""
        codes = (CODES["numerosity"], *(self.files.codes if self.files else ()))
        settings = self._state.settings.updated({"operation": "addition"})
        return ClassRun(codes, settings, self._state.seed)

    def figure(self, chosen: int | None = None) -> Figure:
        is_current = self.training.answered == self.run
        return class_figure(self.run, (self.training.value or {}) if is_current else {}, chosen)

    def read(self, paths: Sequence[Path]) -> None:
        """Files, folders and zip files. They replace the class that was there."""
        from mentalbm.code_files import read_class  # the readers load late

        self._worker.compute_in_steps(self, read_class(paths), self._received)

    def show(self, on: bool = True) -> None:
        self.on_show = on and self.files is not None
        self._train()
        self.changed.emit()

    def close(self) -> None:
        self._worker.cancel(self)
        self.training.clear()
        self.files = None
        self.show(False)

    def _received(self, files: "HandedIn") -> None:
        self.files = files
        self.opened.emit()
        self.show()
        self._state.show_page("compare")

    def _train(self) -> None:
        if self.on_show and self._state.page == "compare":
            self.training.ask(self.run, run_class(self.run))
