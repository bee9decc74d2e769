"""The exports that are about more than one figure, with the questions that they ask."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from mentalbm.charts import Figure
from mentalbm.files import check_writable
from mentalbm.jobs.steps import Steps

from ..widgets import dialogs
from ..workspace import Workspace
from .animation import Animation, Size, save_film, settling_film, training_film
from .choices import Choices
from .collection import Collection, collector, save_all
from .film_dialog import FilmDialog
from .handout_dialog import HandoutDialog, write_handout
from .progress_dialog import ProgressDialog


class Exports:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window, self._workspace = window, workspace

    def settling(self) -> None:
        settling = self._workspace.settling
        self._film(settling_film(settling.settled), "settling.gif")

    def training(self) -> None:
        self._film(training_film(self._workspace.training.history), "training.gif")

    def everything(self, ending: str) -> None:
        sheet = Choices(self._window).sheet
        if folder := dialogs.ask_for_folder(self._window, "Where should the folder of figures go?"):
            self._collect(
                "Saving the figures…",
                lambda found: save_all(
                    found.figures + found.sketches, folder, ending, sheet, self._workspace
                ),
            )

    def handout(self) -> None:
        self._with_figures(lambda found: HandoutDialog(found, self._window, self._workspace))

    def handout_to(self, path: Path) -> None:
        check_writable(path)
        self._with_figures(lambda found: write_handout(found, path, self._window, self._workspace))

    def _with_figures(self, then: Callable[[list[Figure]], object]) -> None:
        def collected(found: Collection) -> None:
            then(found.figures)

        self._workspace.worker.compute_in_steps(self, collector(self._workspace), collected)

    def _film(self, film: Animation, name: str) -> None:
        def save(paced: Animation, size: Size) -> bool:
            if path := dialogs.ask_where_to_save(dialog, name, "Animated GIF"):
                check_writable(path)
                self._run("Making the animation…", save_film(paced, path, self._workspace, size))
            return bool(path)

        dialog = FilmDialog(film, self._window, save)
        dialog.open()

    def _collect(self, title: str, steps: Callable[[Collection], Steps[None]]) -> None:
        self._workspace.worker.compute_in_steps(
            object(), collector(self._workspace), lambda found: self._run(title, steps(found))
        )

    def _run(self, title: str, steps: Steps[None]) -> None:
        ProgressDialog(title, steps, self._window, self._workspace.state)
