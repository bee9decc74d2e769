"""The top row of the Compare page: what to run, how far it has come, and the list of studies."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from mentalbm.analysis.study import MAX_NETWORKS, Plan
from mentalbm.model.presets import HUMANLIKE

from ...figures.naming import code_title, counted
from ...widgets import dialogs
from ...widgets.controls import (
    Button,
    Choice,
    NumberBox,
    label,
    menu_button,
    menu_item,
    progress_bar,
)
from ...widgets.layouts import flowing, together, vbox
from ...workspace import Workspace


def _contents(plan: Plan) -> str:
    """A class's races have the same settings, and only their drawn codes tell them apart."""
    drawn = [code.name for code in plan.codes if code.matrix]
    return "; ".join(filter(None, [", ".join(drawn), plan.in_words()]))


class StudyBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._state, self._studies = workspace.state, workspace.studies
        studies = workspace.studies
        self.run_button = Button("Compare", self.run_or_pause, "primary", "play")
        self.cancel_button = Button("Cancel", studies.cancel, "", "stop", "Keeps what has finished")
        self.progress = progress_bar("Progress of the study")
        self._done = label(role="muted")
        self.codes = menu_button("Codes", self._fill_codes, tip="The codes to compare")
        self.networks = NumberBox(
            "Networks of each code", 1, MAX_NETWORKS, studies.entrants.set_networks
        )
        self.networks.refused.connect(self._state.show_error)
        self.list = Choice("Study on show", partial(self._state.attempt, studies.select))
        self.list.fit_characters(7)
        self.more = menu_button("More", self._fill_more)
        self._count_label = label("networks each")
        self._when_idle = [self.codes, together(self.networks, self._count_label)]
        self._when_running = [self.cancel_button, self.progress, self._done]
        row = flowing(self.run_button, *self._when_idle, *self._when_running, self.list, self.more)
        self.setLayout(vbox(row))

    def run_or_pause(self) -> None:
        if self._studies.running:
            self._studies.toggle_pause()
        else:
            self._state.attempt(self._studies.run)

    def _fill_codes(self, menu: QMenu) -> None:
        chosen = set(self._studies.entrants.names)
        for name, code in self._state.codes.items():
            menu_item(menu, code_title(code), partial(self._toggle, name), name in chosen)

    def _toggle(self, name: str) -> None:
        self._state.attempt(
            self._studies.entrants.choose_codes, set(self._studies.entrants.names) ^ {name}
        )

    def _fill_more(self, menu: QMenu) -> None:
        studies, attempt = self._studies, self._state.attempt
        menu_item(menu, "Run with new seeds", lambda: attempt(studies.run, None, True))
        menu_item(menu, "Run the model fitted to people", lambda: attempt(studies.run, HUMANLIKE))
        menu.addSeparator()
        predictions = studies.predictions
        menu_item(menu, "Draw your prediction", predictions.begin, enabled=not studies.running)
        for title in (each.title for each in predictions.kept.values() if each.locked):
            menu_item(menu, title, partial(predictions.begin, title))
        menu.addSeparator()
        menu_item(menu, "Rename this study…", self._rename, enabled=bool(studies.study))
        menu_item(menu, "Remove this study", studies.remove, enabled=bool(studies.study))

    def _rename(self) -> None:
        name = dialogs.ask_for_text(self, "Name of this study", self._studies.selected)
        if name is not None:
            self._state.attempt(self._studies.rename, name)

    def refresh(self, narrow: bool) -> None:
        studies = self._studies
        running = bool(studies.running)
        for widget in self._when_idle:
            widget.setVisible(not running)
        for widget in self._when_running:
            widget.setVisible(running)
        if running:
            self.run_button.present(*(("Go on", "play") if studies.paused else ("Pause", "pause")))
            self.progress.setValue(round(1000 * studies.fraction))
            study = studies.kept[studies.running]
            total = len(study.plan.codes) * study.plan.networks
            self._done.setText(f"{len(study.outcomes)} of {total} trained")
        else:
            self.run_button.present("Compare", "play")
        self.codes.present(counted(len(studies.entrants.names), "code"), "down")
        self.networks.display(studies.networks)
        titles = {name: f"{name}: {_contents(study.plan)}" for name, study in studies.kept.items()}
        self.list.offer(titles or {"": "No study yet"})
        self.list.display(studies.selected)
        self.list.setEnabled(bool(titles))
        self.list.setVisible(not narrow or (len(titles) > 1 and not running))
        self.more.setVisible(not (narrow and running))
        self._count_label.setText("each" if narrow else "networks each")
