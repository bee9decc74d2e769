"""The controls of the Compare page that run a study, and choose among those that have run."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from mentalbm.model.presets import HUMANLIKE

from ...figures.naming import counted
from ...style.stylesheet import set_role
from ...widgets import dialogs
from ...widgets.controls import Button, ProgressBar, menu_button, menu_item
from ...widgets.layouts import hbox
from ...workspace import Workspace


class StudyBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._state, self._compare = workspace.state, workspace.compare
        self._studies = studies = workspace.studies
        self._progress = ProgressBar("Progress of the study")
        self._menu = menu_button("Study", self._fill, "quiet", "What to run, and earlier studies")
        self._cancel = Button("Cancel", studies.cancel, "quiet", tip="Keeps what has finished")
        self._run = Button("Run", self.run_or_pause, "primary", "play", "Run or pause (Space)")
        self.setLayout(hbox((self._progress, 1), None, self._cancel, self._menu, self._run))

    def run_or_pause(self) -> None:
        if self._studies.running:
            self._studies.training.set_paused(not self._studies.training.paused)
        else:
            self._studies.run()

    def select(self, name: str) -> None:
        self._studies.select(name)
        self._compare.open_tab()

    def _fill(self, menu: QMenu) -> None:
        studies, selection = self._studies, self._studies.selection
        for name, study in studies.kept.items():
            # A class's races have the same settings, and only their drawn codes tell them apart.
            drawn = [code.name for code in study.plan.codes if code.matrix]
            title = f"{name}: {'; '.join([*drawn, study.plan.settings.in_words()])}"
            menu_item(menu, title, partial(self.select, name), name == studies.selected)
        menu_item(menu, "Rename this study…", self._rename, enabled=bool(studies.study))
        menu_item(menu, "Remove this study", studies.remove, enabled=bool(studies.study))
        menu.addSeparator()
        plan = selection.plan()
        codes = menu.addMenu(f"Next time: {counted(len(plan.codes), 'code')}")
        for name, code in self._state.codes.items():
            toggle = partial(selection.choose_codes, {*plan.names} ^ {name})
            menu_item(codes, code.title, toggle, name in plan.names)
        title = f"Next time: {counted(plan.networks, 'network')} of each…"
        menu_item(menu, title, partial(self._ask_for_count, plan.networks))
        menu_item(menu, "Run with other networks", studies.run_other_networks)
        menu_item(menu, "Run the model fitted to people", partial(studies.ensure, HUMANLIKE))
        menu.addSeparator()
        menu_item(menu, "Open a folder of the class's codes…", self._open_class)
        predictions = self._compare.predictions
        menu_item(menu, "Draw your prediction", predictions.begin)
        for title, prediction in predictions.kept.items():
            if prediction.locked:
                menu_item(menu, title, partial(predictions.begin, title))

    def _ask_for_count(self, present: int) -> None:
        if count := dialogs.ask_for_text(self, "Networks of each code", str(present)):
            self._studies.selection.set_networks(count)

    def _open_class(self) -> None:
        if folder := dialogs.ask_for_folder(self, "The class's codes"):
            self._compare.class_codes.read([folder])

    def _rename(self) -> None:
        if name := dialogs.ask_for_text(self, "Name of this study", self._studies.selected):
            self._studies.rename(name)

    def refresh(self) -> None:
        studies, training = self._studies, self._studies.training
        self._progress.setVisible(bool(studies.running))
        self._progress.display(training.fraction)
        self._cancel.setVisible(studies.running_on_request)
        self._menu.setVisible(not studies.running_on_request)
        self._menu.present(studies.selected[:20] or "Study", "down")
        if studies.running and not training.paused:
            self._run.present("Pause", "pause")
        else:
            self._run.present("Go on" if studies.running else "Run", "play")
        set_role(self._run, "" if studies.study and not self._compare.sketching else "primary")
