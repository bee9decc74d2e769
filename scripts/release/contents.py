"""What goes into a frozen build, and what stays out."""

import sys
from pathlib import Path, PurePath

from PyInstaller.building.build_main import Analysis
from PyInstaller.depend.bindepend import resolve_library_path

from . import ROOT

_PACKAGES = ("mentalbm", "ui")
_HOOKS = Path(__file__).with_name("hooks")

_UNUSED_MODULES = [
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
    # OpenSSL, which nothing needs without a network (hashlib has its own), and GPL readline.
    *("ssl", "_ssl", "_hashlib", "readline", "curses", "sqlite3", "tkinter"),
    # Optional imports of our libraries, which a developer's environment may happen to satisfy.
    *("scipy", "sklearn", "matplotlib", "pandas", "h5py", "numba", "lxml", "yaml", "OpenGL"),
    *("pytest", "hypothesis", "mypy", "psutil", "setuptools", "pygments", "typing_extensions"),
    *("numpy.f2py", "pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter"),
]

# Arguments of Analysis.
TRIMMED = {"excludes": _UNUSED_MODULES, "hookspath": [str(_HOOKS)]}

# The window is in English and never uses OpenGL, and Windows 10 has its own C runtime.
_UNUSED_FILES = ("*.qm", "opengl32sw.dll", "ucrtbase.dll", "api-ms-win-*.dll")

# Qt links to these, and PyInstaller leaves them out lest they clash with a graphics driver. We
# load no driver, and a user without rights could not install them.
_LINUX_LIBRARIES = ("libGL.so.1", "libGLX.so.0", "libEGL.so.1", "libGLdispatch.so.0", "libxcb.so.1")


def own_modules() -> list[str]:
    """All of them, since commands, pages, experiments and tours are found at run time."""
    paths = (path for package in _PACKAGES for path in sorted((ROOT / package).rglob("*.py")))
    names = (".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths)
    return [name.removesuffix(".__init__") for name in names]


def own_files() -> list[tuple[str, str]]:
    """Everything but code, each with the folder that it goes to."""
    return [
        (str(path), str(path.parent.relative_to(ROOT)))
        for folder in (*_PACKAGES, "resources")
        for path in sorted((ROOT / folder).rglob("[!.]*"))
        if path.is_file() and path.suffix not in (".py", ".pyc")
    ]


def finish(found: Analysis) -> None:
    for entries in (found.binaries, found.datas):
        entries[:] = [e for e in entries if not any(map(PurePath(e[0]).match, _UNUSED_FILES))]
    if sys.platform == "linux":
        # After PyInstaller's own start-up scripts, which a runtime hook would come before.
        found.scripts.insert(-1, ("linux_start", str(_HOOKS / "linux_start.py"), "PYSOURCE"))
        for name in _LINUX_LIBRARIES:
            path = resolve_library_path(name)
            if path is None:
                raise SystemExit(f"The build needs {name}, which is not installed.")
            found.binaries.append((name, path, "BINARY"))
