"""The exports that are about more than one figure, with the questions that they ask."""

from PySide6.QtWidgets import QWidget

from mentalbm.files import check_writable
from mentalbm.jobs.steps import Steps

from ..figures.diagram import architecture_figure
from ..widgets import dialogs
from ..workspace import Workspace
from .animation import Animation, GifSize, save_animation, settling_animation, training_animation
from .animation_dialog import AnimationDialog
from .choices import SavedChoices
from .collection import Collection, collector, save_all
from .dialog import open_export
from .handout_dialog import HandoutDialog
from .progress_dialog import run_with_progress


class Exports:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window, self._workspace = window, workspace

    def architecture(self) -> None:
        figure = architecture_figure(self._workspace.settling.intact)
        open_export(figure, self._window, self._workspace.state)

    def settling(self) -> None:
        settling = self._workspace.settling
        self._animate(settling_animation(settling.settled), "settling.gif")

    def training(self) -> None:
        self._animate(training_animation(self._workspace.training.history), "training.gif")

    def everything(self, ending: str) -> None:
        options = SavedChoices(self._window).options
        if folder := dialogs.ask_for_folder(self._window, "Where should the folder of figures go?"):

            def save(found: Collection) -> None:
                figures, workspace = found.figures + found.sketches, self._workspace
                self._run(
                    "Saving the figures…", save_all(figures, folder, ending, options, workspace)
                )

            self._workspace.worker.compute_in_steps(object(), collector(self._workspace), save)

    def handout(self) -> None:
        def collected(found: Collection) -> None:
            HandoutDialog(found.figures, self._window, self._workspace)

        self._workspace.worker.compute_in_steps(self, collector(self._workspace), collected)

    def _animate(self, animation: Animation, name: str) -> None:
        def save(paced: Animation, size: GifSize) -> bool:
            if path := dialogs.ask_where_to_save(dialog, name, "Animated GIF"):
                check_writable(path)
                self._run(
                    "Making the animation…", save_animation(paced, path, self._workspace, size)
                )
            return bool(path)

        dialog = AnimationDialog(animation, self._window, save)
        dialog.open()

    def _run(self, title: str, steps: Steps[None]) -> None:
        run_with_progress(title, steps, self._window, self._workspace.state)
