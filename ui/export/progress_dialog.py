"""Long drawing, which must stay on the window's thread, done a slice at a time."""

from collections.abc import Generator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from mentalbm.errors import InputError

from ..widgets.controls import Button, label, named
from ..widgets.layouts import across, down
from ..workspace import Workspace

Steps = Generator[float, None, None]  # yields the share that is done


class Chore(QDialog):
    """Shows progress and Cancel while it runs the steps."""

    def __init__(self, title: str, steps: Steps, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("MentalBM")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._steps, self._workspace = steps, workspace
        self._bar = named(QProgressBar(), "Progress")
        self._bar.setTextVisible(False)
        self._bar.setMinimumWidth(320)
        cancel = Button("Cancel", self.reject)
        self.setLayout(down(label(title), self._bar, across(None, cancel), margin=16))
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._advance)
        self._timer.start()
        self.open()

    def _advance(self) -> None:
        try:
            self._bar.setValue(round(100 * next(self._steps)))
        except StopIteration:
            self.accept()
        except Exception as error:
            self.reject()
            if not isinstance(error, InputError):
                raise
            self._workspace.complain(str(error))

    def done(self, result: int) -> None:
        self._timer.stop()
        self._steps.close()
        super().done(result)
