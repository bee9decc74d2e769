"""Gathers into one text the licences of whatever a build turned out to contain."""

import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path, PurePath

from PyInstaller.building.build_main import Analysis

from . import ROOT

FILE_NAME = "LICENCES.txt"

Notice = tuple[str, str]  # a title and a text

_QT = """\
MentalBM uses Qt and Qt for Python (PySide6, Shiboken6) {version}, copyright The Qt Company Ltd. and
other contributors, under the GNU Lesser General Public License, version 3. That licence follows,
with the GNU General Public License that it extends.

The libraries are unchanged and dynamically linked. You may replace them, in the app's folder or by
building MentalBM from its source with the ones you want (docs/development.md there).

The source code of these very versions:
  https://download.qt.io/archive/qt/{series}/{version}/
  https://download.qt.io/official_releases/QtForPython/pyside6/PySide6-{version}-src/
The third-party code inside Qt, and its licences: https://doc.qt.io/qt-6/licenses-used-in-qt.html
"""


def write(path: Path, found: Analysis) -> Path:
    entries = [*found.pure, *found.binaries, *found.datas]
    top_names = {re.split(r"[./\\]", name)[0] for name, _, _ in entries}
    notices = [
        ("MentalBM", _read(ROOT / "LICENSE")),
        ("People's reaction times", _data_notice()),
        *_qt(),
        *_python(),
        *_packages(top_names),
        *_debian([source for _, source, kind in found.binaries if kind == "BINARY"]),
    ]
    rule = "=" * 100
    listing = "".join(f"  {title}\n" for title, _ in notices)
    texts = "".join(f"\n{rule}\n{title}\n{rule}\n\n{text}\n" for title, text in notices)
    path.write_text(f"MentalBM and what it contains:\n\n{listing}{texts}", encoding="utf-8")
    return path


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _data_notice() -> str:
    _, section = _read(ROOT / "docs" / "data.md").split("## Sources and licences\n")
    return section


def _qt() -> Iterator[Notice]:
    """Qt's wheels carry no licence text."""
    version = metadata.version("PySide6-Essentials")
    yield "Qt and PySide6", _QT.format(version=version, series=".".join(version.split(".")[:2]))
    for name in ("LGPL-3.0", "GPL-3.0"):
        yield name, _read(metadata.distribution("spdx").locate_file(f"spdx/data/{name}.txt"))


def _python() -> Iterator[Notice]:
    home = Path(sys.base_prefix)
    places = [*Path(sysconfig.get_path("stdlib")).glob("LICENSE*"), *home.glob("LICENSE*")]
    if not places:
        raise SystemExit(f"Cannot find the licence of the Python in {home}.")
    yield f"Python {sys.version.split()[0]}", _read(places[0])
    for folder in sorted(home.glob("library-licences/*")):  # put there by windows.sh
        yield folder.name, "\n".join(_read(p) for p in sorted(folder.rglob("*")) if p.is_file())


def _packages(top_names: set[str]) -> Iterator[Notice]:
    owners = metadata.packages_distributions()
    # PyInstaller's own part is the program that starts Python.
    ours = (top_names | {"PyInstaller"}) - {"PySide6", "shiboken6", "mentalbm"}
    for name in sorted({owner for top in ours for owner in owners.get(top, [])}, key=str.lower):
        package = metadata.distribution(name)
        files = [file for file in package.files or [] if _is_licence(file)]
        if not files:
            raise SystemExit(f"{name} is in the build, but has no licence file.")
        yield f"{name} {package.version}", "\n".join(_read(file.locate()) for file in files)


def _is_licence(file: PurePath) -> bool:
    named = re.search("licen[cs]e|copying", str(file), re.IGNORECASE)
    return bool(named) and file.parts[0].endswith(".dist-info")


def _debian(libraries: list[str]) -> Iterator[Notice]:
    """The system's libraries that came along."""
    if sys.platform != "linux":
        return
    system = platform.freedesktop_os_release()
    if not {"debian", "ubuntu"} & {system["ID"], *system.get("ID_LIKE", "").split()}:
        print("Not Debian or Ubuntu: system libraries' licences are left out.", file=sys.stderr)
        return
    # dpkg may know /usr/lib/x as /lib/x, or the other way round.
    paths = [str(Path(library).resolve()).removeprefix("/usr") for library in libraries]
    search = ["dpkg-query", "--search", *paths, *(f"/usr{path}" for path in paths)]
    owned = subprocess.run(search, capture_output=True, text=True).stdout
    cited: set[str] = set()
    for package in sorted(set(re.findall(r"^([^\s:,]+)\S*: /", owned, re.MULTILINE))):
        text = _read(Path("/usr/share/doc", package, "copyright"))
        cited.update(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text))
        yield package, text
    yield from ((path, _read(Path(path))) for path in sorted(cited) if Path(path).exists())
