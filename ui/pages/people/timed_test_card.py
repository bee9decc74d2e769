"""Around the timed test: how to start it, and what came of it."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QWidget

from mentalbm.human.reading.cleaning import LeftOut, describe_counts
from mentalbm.human.timed_test import forms
from mentalbm.human.timed_test.result_code import result_code
from mentalbm.human.timed_test.run import LONGEST_NICKNAME, score

from ...figures.naming import sentences
from ...style.appearance import Appearance
from ...widgets import dialogs
from ...widgets.controls import Button, Choice, TextField, label, menu_button, menu_item
from ...widgets.layouts import flowing, hbox, holding, together, vbox
from ...widgets.messages import Banner, Placeholder
from ...workspace import Workspace
from ...workspace.timed_test import PLACES, FinishedRun
from ..figure_view import FigureView
from .timed_test_phones import PhonesView
from .timed_test_window import TimedTestWindow

_ABOUT = (
    "Judge sums such as 1 + 2 = 3 true or false, on two keys, and see your times beside a "
    "network's. Hand in the result, and the instructor pools the class.\n\n"
    "Everybody gets the same equations in the same order. Each answer is saved at once, "
    "under your nickname and a random id. Nothing leaves this computer."
)


class TimedTestCard(QWidget):
    def __init__(self, workspace: Workspace, appearance: Appearance, figure: FigureView) -> None:
        super().__init__()
        self._workspace, self._appearance = workspace, appearance
        self._folder = workspace.home / "runs"
        self._test, self._figure = workspace.people.test, figure
        self.nickname = TextField("Nickname", 11, "Goes into your file. It need not be your name.")
        self.nickname.setMaxLength(LONGEST_NICKNAME)
        self.nickname.setPlaceholderText("anonymous")
        self.nickname.setAcceptDrops(False)
        self.nickname.returnPressed.connect(self.start)
        titles = {
            form: f"{title}, {forms.minutes(form):.0f} min" for form, title in forms.FORMS.items()
        }
        self.form = Choice("Form of the test", self._test.choose_form, titles)
        self.where = Choice("Where the test is taken", self._test.choose_place, PLACES)
        self.start_button = Button("Start", self.start, "primary", "play")
        self._starting = together(label("Nickname"), self.nickname, self.start_button)

        self.counts = label(role="small", wrap=True)
        self.trouble = Banner()
        self.place = label(role="small", wrap=True)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.hand_in = menu_button("Hand in", self._fill_hand_in)
        self._details = figure.give_heading_to_page()
        self.states = QStackedWidget()
        introduction = Placeholder("Start", self.start)
        introduction.button.hide()
        introduction.message.setProperty("large", True)
        introduction.say("True or false?", _ABOUT)
        self.states.addWidget(introduction)
        self.states.addWidget(figure)
        footer = hbox((vbox(self.counts, self.place, gap=0), 1), self.hand_in, self._details)
        self._here = holding(vbox(self.trouble, (self.states, 1), footer, gap=8))
        self.phones = PhonesView(workspace, appearance)
        top = flowing(self.where, self.form, self._starting, None)
        self.setLayout(vbox(top, (self._here, 1), (self.phones, 1), gap=5))
        appearance.changed.connect(self.refresh)

    def start(self) -> None:
        self._workspace.state.attempt(self._start)

    def _start(self) -> None:
        run = self._test.begin(self._folder, self.nickname.text())
        window = TimedTestWindow(self.window(), run, self._test.pace, self._appearance.theme)
        window.finished.connect(self._finish)
        window.show()
        window.activateWindow()

    def _finish(self) -> None:
        self._test.end()
        self.refresh()
        self.window().activateWindow()
        (self.hand_in if self._test.result else self.start_button).setFocus()

    def _fill_hand_in(self, menu: QMenu) -> None:
        taken = self._test.result is not None
        menu_item(menu, "Copy your result, to paste it", self._copy_code, enabled=taken)
        menu_item(menu, "Save a copy to hand in…", self._save_copy, enabled=taken)
        menu_item(menu, "Open the folder", self._open_folder)

    def _save_copy(self) -> None:
        result = self._test.result
        if result and (path := dialogs.ask_where_to_save(self, result.run.path.name, "CSV")):
            self._workspace.state.attempt(self._test.save_copy, path)

    def _copy_code(self) -> None:
        if result := self._test.result:
            run = result.run
            code = result_code(run.id, run.nickname, run.form, run.trials)
            QGuiApplication.clipboard().setText(code)
            self._workspace.state.tell("Copied. Paste all of it where your instructor says.")

    def _open_folder(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self._folder)):
            self._workspace.state.show_error(
                f"The folder could not be opened. It is {self._folder}"
            )

    def refresh(self) -> None:
        result, here = self._test.result, self._test.place == "here"
        self.where.display(self._test.place)
        self.form.display(self._test.form)
        self._starting.setVisible(here)
        self._here.setVisible(here)
        self.phones.setVisible(not here)
        self.phones.refresh()
        self.states.setCurrentIndex(int(result is not None))
        self._details.setVisible(result is not None)
        self.hand_in.setVisible(result is not None or self._folder.is_dir())
        hidden = self._appearance.projector  # the file is named after the nickname
        saved = result and not hidden and f"Saved to {result.run.path}"
        self.place.setText(saved or f"Saves in {self._folder}")
        self.nickname.setEchoMode(
            TextField.EchoMode.Password if hidden else TextField.EchoMode.Normal
        )
        self.start_button.present("Start again" if result else "Start", "play")
        failure = result and result.run.save_error
        cause = "The run's file cannot be written." if hidden else failure
        self.trouble.say(f"{cause} Save a copy, or it is lost." if failure else "", "problem")
        if result:
            self.counts.setText(_counts(result))
            self._figure.display(self._workspace.people.shown.get("test"))


def _counts(result: FinishedRun) -> str:
    trials = [trial for trial in result.run.trials if not trial.practice]
    total = len(result.run.items)
    expected = LeftOut.PRACTICE, LeftOut.FALSE_EQUATION
    left_out = {why: n for why, n in result.effects.left_out.items() if why not in expected}
    return sentences(
        f"Stopped after {len(trials)} of {total}." if len(trials) < total else "",
        f"{score(trials)}." if trials else "",
        f"Not plotted: {describe_counts(left_out)}." if left_out else "",
    )
