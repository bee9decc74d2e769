"""The yardstick for start-up: the least that a PySide6 and pyqtgraph program can show."""

from PySide6.QtWidgets import QApplication  # noqa: I001 (pyqtgraph uses the binding already loaded)

import pyqtgraph

application = QApplication([])
plot = pyqtgraph.PlotWidget(background="white")
plot.plot([0, 1, 4, 9], pen="black")
plot.resize(1280, 800)
plot.show()
application.exec()
