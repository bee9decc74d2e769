"""Runs before main.py on Linux, so that a file manager that we open loads none of our libraries.

The loader has read its path by now, and Qt finds its plugins through PyInstaller's qt.conf.
"""

import os

for _name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
    os.environ.pop(_name, None)
if "LD_LIBRARY_PATH_ORIG" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # a study's children then set the path anew
