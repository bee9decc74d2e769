"""Around the timed test: how to start it, and what came of it."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QWidget

from mentalbm.errors import InputError
from mentalbm.human.timed_test.forms import FORMS, PRACTICE, minutes
from mentalbm.human.timed_test.result_code import result_code
from mentalbm.human.timed_test.run import ANONYMOUS, LONGEST_NICKNAME, Run, score

from ...widgets.controls import Button, Choice, TextField, frame, label, menu_button, menu_item
from ...widgets.layouts import flowing, hbox, holding, together, vbox
from ...widgets.messages import Banner
from ...workspace.timed_test import PLACES
from ..base import Page
from .saving import save_as
from .timed_test_phones import PhonesView
from .timed_test_window import TimedTestWindow

_ABOUT = (
    "Judge sums such as 1 + 2 = 3 true or false, on two keys, and see your times beside a "
    "network's. Hand in the result, and the instructor pools the class.\n\n"
    "Everybody gets the same equations in the same order. Each answer is saved at once, "
    "under your nickname and a random id. Nothing leaves this computer."
)


class TimedTestCard(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._test = page, page.workspace.people.test
        self._folder = page.workspace.home / "runs"
        where = Choice("Where the test is taken", self._test.choose_place, PLACES)
        titles = {form: f"{title}, {minutes(form):.0f} min" for form, title in FORMS.items()}
        form = Choice("Form of the test", lambda form: page.state.put(test_form=form), titles)
        page.bind(where, lambda: self._test.place)
        page.bind(form, lambda: page.state.work.test_form)
        self.start_button = Button("Start", self._start, "primary", "play")
        self.nickname = TextField("Nickname", 11, "Goes into your file. It need not be your name.")
        self.nickname.setMaxLength(LONGEST_NICKNAME)
        self.nickname.setPlaceholderText(ANONYMOUS)
        self.nickname.setAcceptDrops(False)
        self.nickname.returnPressed.connect(self.start_button.click)
        self._starting = together(label("Nickname"), self.nickname, self.start_button)

        self._about = frame("card")
        self._about.setLayout(vbox(label(_ABOUT, "lead", wrap=True, centred=True), margin=60))
        self.figure, self.phones = page.view("Your own times"), PhonesView(page)
        self._screens = QStackedWidget()
        for screen in (self._about, self.figure, self.phones):
            self._screens.addWidget(screen)
        self.trouble, self.status = Banner(), label(role="small", wrap=True)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.hand_in = menu_button("Hand in", self._fill_hand_in)
        self._details = self.figure.give_heading_to_page()
        self._footer = holding(hbox((self.status, 1), self.hand_in, self._details))
        top = flowing(where, form, self._starting, None)
        self.setLayout(vbox(top, self.trouble, (self._screens, 1), self._footer))

    def _start(self) -> None:
        run = self._test.begin(self._folder, self.nickname.text())
        window = TimedTestWindow(self.window(), run, self._test.pace, self._page.appearance.theme)
        window.finished.connect(self._finish)
        window.show()
        window.activateWindow()

    def _finish(self) -> None:
        self._test.end()
        self._page.catch_up()
        self.window().activateWindow()
        (self.hand_in if self._test.result else self.start_button).setFocus()

    def _fill_hand_in(self, menu: QMenu) -> None:
        if run := self._test.result:
            save = partial(save_as, self._page, run.path.name, "CSV", run.save_copy)
            menu_item(menu, "Copy your result, to paste it", partial(self._copy_code, run))
            menu_item(menu, "Save a copy to hand in…", save)
        menu_item(menu, "Open the folder", self._open_folder)

    def _copy_code(self, run: Run) -> None:
        QGuiApplication.clipboard().setText(result_code(run.id, run.nickname, run.form, run.trials))
        self._page.state.tell("Copied. Paste all of it where your instructor says.")

    def _open_folder(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self._folder)):
            raise InputError(f"The folder could not be opened. It is {self._folder}")

    def refresh(self) -> None:
        run, here = self._test.result, self._test.place == "here"
        own_screen = self.figure if run else self._about
        self._screens.setCurrentWidget(own_screen if here else self.phones)
        self.phones.refresh()
        self._starting.setVisible(here)
        self._footer.setVisible(here)
        self._details.setVisible(run is not None)
        self.hand_in.setVisible(run is not None or self._folder.is_dir())
        self.start_button.present("Start again" if run else "Start", "play")
        hidden = self._page.appearance.projector  # the file is named after the nickname too
        modes = TextField.EchoMode
        self.nickname.setEchoMode(modes.Password if hidden else modes.Normal)
        saved = f"Saved to {run.path}" if run and not hidden else f"Saves in {self._folder}"
        self.status.setText(f"{_progress(run)}\n{saved}" if run else saved)
        failure = run and run.save_error
        cause = "The run's file cannot be written." if hidden else failure
        self.trouble.say(f"{cause} Save a copy, or it is lost." if failure else "", "problem")


def _progress(run: Run) -> str:
    done, total = max(run.done, 0), len(run.items)
    stage = f"Stopped after {done} of {total}" if done < total else "Done"
    return f"{stage}: {score(run.trials[len(PRACTICE) :])}."
