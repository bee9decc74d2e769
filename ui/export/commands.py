"""The exports that are about more than one figure, with the questions that they ask."""

from PySide6.QtWidgets import QWidget

from mentalbm.charts import Figure

from ..figures.training import architecture_figure
from ..widgets import dialogs
from ..workspace import Workspace
from .animation import settling_animation, training_animation
from .animation_dialog import AnimationDialog
from .choices import last_options
from .collection import collector, save_all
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
        animation = settling_animation(self._workspace.settling.settled)
        AnimationDialog("settling", animation, self._window, self._workspace).open()

    def training(self) -> None:
        animation = training_animation(self._workspace.training.history)
        AnimationDialog("training", animation, self._window, self._workspace).open()

    def everything(self, ending: str) -> None:
        window, workspace = self._window, self._workspace
        if folder := dialogs.ask_for_folder(window, "Where should the folder of figures go?"):

            def save(figures: list[Figure]) -> None:
                figures += workspace.compare.predictions.figures()
                steps = save_all(figures, folder, ending, last_options(window), workspace)
                run_with_progress("Saving the figures…", steps, window, workspace.state)

            workspace.worker.compute_in_steps(object(), collector(workspace), save)

    def handout(self) -> None:
        def ask(figures: list[Figure]) -> None:
            HandoutDialog(figures, self._window, self._workspace).open()

        self._workspace.worker.compute_in_steps(self, collector(self._workspace), ask)
