"""Long drawing, which must stay on the window's thread, done a slice at a time."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps

from ..widgets.controls import ProgressBar
from ..workspace.state import State


def run_with_progress(title: str, steps: Steps[None], parent: QWidget, state: State) -> None:
    dialog, bar = QProgressDialog(title, "Cancel", 0, 0, parent), ProgressBar("Progress")
    dialog.setWindowTitle("MentalBM")
    dialog.setBar(bar)  # set directly, since the dialog's own setValue would handle events
    timer = QTimer(dialog, interval=1)

    def advance() -> None:
        try:
            bar.display(next(steps).fraction)
        except Exception as end:
            dialog.reject()
            if isinstance(end, InputError):
                state.show_error(str(end))
            elif not isinstance(end, StopIteration):
                raise

    dialog.canceled.connect(dialog.reject)
    dialog.finished.connect(timer.stop)
    dialog.finished.connect(lambda: steps.close())
    dialog.finished.connect(dialog.deleteLater)
    timer.timeout.connect(advance)
    timer.start()
    dialog.open()
