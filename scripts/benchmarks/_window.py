"""The real window at 1920 × 1080, and a watch on its frames and its event loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, thread_time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from mentalbm.charts import Figure
from tests.ui.driver import Driver, expect
from ui.app import make_application
from ui.pages.figure_view import FigureView
from ui.shell.window import Window

SIZE = (1920, 1080)
_PROBE_MS = 4
_PATIENCE = 1800  # seconds


@contextmanager
def open_window(projector: bool = False) -> Iterator[Driver]:
    if not QApplication.instance():
        make_application()
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        window = Window(Path(home))
        window.appearance.set_dark(False)
        window.resize(*SIZE)
        window.show()
        window.appearance.set_projector(projector)
        driver = Driver(window, Path(home))
        try:
            driver.wait_until(window.windowHandle().isExposed, "the window to show")
            expect(window.size().toTuple() == SIZE, "a screen of 1920 × 1080")
            yield driver
        finally:
            window.shut_down()
            window.close()


@contextmanager
def every(milliseconds: int, call: Callable[[], object]) -> Iterator[None]:
    timer = QTimer(interval=milliseconds, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(call)
    timer.start()
    try:
        yield
    finally:
        timer.stop()


def train(driver: Driver) -> None:
    driver.open_page("train")
    driver.workspace.training.finish_at_once()
    driver.wait_until_idle()


def after(seconds: float) -> Callable[[], bool]:
    end = perf_counter() + seconds
    return lambda: perf_counter() > end


class Watch(QObject):
    """Runs the event loop until `done`. A frame is a paint of a new figure in the first view."""

    def __init__(
        self,
        driver: Driver,
        done: Callable[[], object],
        on_frame: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__()
        self.frames, self._on_frame = 0, on_frame
        turns, loop, too_late = [perf_counter()], QEventLoop(), after(_PATIENCE)

        def probe() -> None:
            turns.append(perf_counter())
            if done() or too_late():
                loop.quit()

        def display(figure: Figure | None) -> None:
            self._new = True
            FigureView.display(view, figure)

        view, self._new = driver.window.page.shown_views()[0], False
        view.display, canvas = display, view.canvas
        canvas.installEventFilter(self)
        used = thread_time()
        with every(_PROBE_MS, probe):
            loop.exec()
        self.work = thread_time() - used  # of the window's thread
        canvas.removeEventFilter(self)
        del view.display
        expect(not too_late(), "the work to end")
        self.seconds = turns[-1] - turns[0]
        # How long a key pressed in each millisecond would have waited for the loop's next turn.
        presses = np.arange(turns[0], turns[-1], 0.001)
        self._waits = np.array(turns)[np.searchsorted(turns, presses)] - presses

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self._new:
            self._new = False
            self.frames += 1
            self._on_frame()
        return False

    @property
    def rate(self) -> float:
        return self.frames / self.seconds

    def lag(self, percentile: float = 99) -> float:
        """In milliseconds."""
        return 1000 * float(np.percentile(self._waits, percentile))
