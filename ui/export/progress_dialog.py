"""Long drawing, which must stay on the window's thread, done a slice at a time."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QWidget

from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps

from ..widgets.controls import Button, label, progress_bar
from ..widgets.layouts import hbox, vbox
from ..workspace.state import State


class ProgressDialog(QDialog):
    """Shows progress and Cancel while it runs the steps."""

    def __init__(self, title: str, steps: Steps[None], parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.setWindowTitle("MentalBM")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._steps, self._state = steps, state
        self._bar = progress_bar("Progress")
        self._bar.setMinimumWidth(320)
        cancel = Button("Cancel", self.reject)
        self.setLayout(vbox(label(title), self._bar, hbox(None, cancel), margin=16))
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._advance)
        self._timer.start()
        self.open()

    def _advance(self) -> None:
        try:
            self._bar.setValue(round(1000 * next(self._steps).fraction))
        except StopIteration:
            self.accept()
        except Exception as error:
            self.reject()
            if not isinstance(error, InputError):
                raise
            self._state.show_error(str(error))

    def done(self, result: int) -> None:
        self._timer.stop()
        self._steps.close()
        super().done(result)
