"""The controls of the Compare page that run a study, and choose among those that have run."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from mentalbm.analysis.study import Plan
from mentalbm.model.presets import HUMANLIKE

from ...figures.naming import counted
from ...style.stylesheet import set_role
from ...widgets import dialogs
from ...widgets.controls import Button, menu_button, menu_item, progress_bar
from ...widgets.layouts import hbox
from ...workspace import Workspace

_USUAL_COUNTS = (1, 5, 10, 20, 50)  # of networks


def _contents(plan: Plan) -> str:
    """A class's races have the same settings, and only their drawn codes tell them apart."""
    drawn = [code.name for code in plan.codes if code.matrix]
    return "; ".join(filter(None, [", ".join(drawn), plan.settings.in_words()]))


class StudyBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._state, self._studies = workspace.state, workspace.studies
        self._progress = progress_bar("Progress of the study")
        self.menu = menu_button(
            "Study", self._fill_menu, "quiet", "What to run, and earlier studies"
        )
        self.cancel_button = Button(
            "Cancel", self._studies.cancel, "quiet", tip="Keeps what has finished"
        )
        self.run_button = Button(
            "Run", self.run_or_pause, "primary", "play", "Run or pause (Space)"
        )
        self.setLayout(
            hbox((self._progress, 1), None, self.cancel_button, self.menu, self.run_button)
        )

    def run_or_pause(self) -> None:
        if self._studies.running:
            self._studies.toggle_pause()
        else:
            self._state.attempt(self._studies.run)

    def _fill_menu(self, menu: QMenu) -> None:
        studies, attempt = self._studies, self._state.attempt
        for name, study in studies.kept.items():
            title = f"{name}: {_contents(study.plan)}"
            menu_item(menu, title, partial(studies.select, name), name == studies.selected)
        menu_item(menu, "Rename this study…", self._rename, enabled=bool(studies.study))
        menu_item(menu, "Remove this study", studies.remove, enabled=bool(studies.study))
        menu.addSeparator()
        self._fill_next_study(menu)
        menu_item(menu, "Run with other networks", lambda: attempt(studies.run, None, True))
        menu_item(menu, "Run the model fitted to people", lambda: attempt(studies.run, HUMANLIKE))
        menu.addSeparator()
        menu_item(menu, "Open a folder of the class's codes…", self._open_class)
        predictions = studies.predictions
        menu_item(
            menu, "Draw your prediction", predictions.begin, enabled=not studies.running_on_request
        )
        for prediction in predictions.kept.values():
            if prediction.locked:
                menu_item(menu, prediction.title, partial(predictions.begin, prediction.title))

    def _fill_next_study(self, menu: QMenu) -> None:
        selection, networks = self._studies.entrants, self._studies.networks
        chosen = set(selection.names)
        codes = menu.addMenu(f"Next time: {counted(len(chosen), 'code')}")
        for name, code in self._state.codes.items():
            toggle = partial(self._state.attempt, selection.choose_codes, chosen ^ {name})
            menu_item(codes, code.title, toggle, name in chosen)
        counts = menu.addMenu(f"Next time: {counted(networks, 'network')} of each")
        for count in sorted({*_USUAL_COUNTS, networks}):
            menu_item(counts, str(count), partial(selection.set_networks, count), count == networks)
        menu_item(counts, "Another number…", self._ask_for_count)

    def _ask_for_count(self) -> None:
        count = dialogs.ask_for_text(self, "Networks of each code", str(self._studies.networks))
        if count is not None:
            self._state.attempt(self._studies.entrants.set_networks, count)

    def _open_class(self) -> None:
        if folder := dialogs.ask_for_folder(self, "The class's codes"):
            self._studies.class_codes.read([folder])

    def _rename(self) -> None:
        name = dialogs.ask_for_text(self, "Name of this study", self._studies.selected)
        if name is not None:
            self._state.attempt(self._studies.rename, name)

    def refresh(self) -> None:
        studies = self._studies
        running = studies.running
        self._progress.setVisible(bool(running))
        self.cancel_button.setVisible(studies.running_on_request)
        self.menu.setVisible(not studies.running_on_request)
        self.menu.present(studies.selected[:20] or "Study", "down")
        if running:
            self.run_button.present(*(("Go on", "play") if studies.paused else ("Pause", "pause")))
            self._progress.setValue(round(1000 * studies.fraction))
        else:
            self.run_button.present("Run", "play")
        has_result = studies.study and not studies.predictions.sketching
        set_role(self.run_button, "" if has_result else "primary")
