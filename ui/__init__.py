"""The window. It shows and commands; the science is in mentalbm."""

import PySide6.QtWidgets  # noqa: F401  (pyqtgraph uses whichever Qt binding is already loaded)
