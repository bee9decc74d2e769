"""The oldest system that a build runs on, which is that of its most demanding library."""

import re
import subprocess
import sys
from pathlib import Path

# What docs/getting-started.md promises: versions of the C library, and of macOS.
PROMISED = {"linux": (2, 35), "darwin": (12, 0)}
_NAMES = {"linux": "glibc", "darwin": "macOS"}


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def check_oldest_system(app: Path, for_release: bool) -> None:
    """Say what the app needs. A release that needs more than is promised fails."""
    if sys.platform not in PROMISED:
        return
    needs = _macos_of if sys.platform == "darwin" else _glibc_of
    files = (path for path in app.rglob("*") if path.is_file() and not path.is_symlink())
    version, library = max((needs(path), path.name) for path in files)
    print(f"It needs {_NAMES[sys.platform]} {dotted(version)}, for {library}.", flush=True)
    if for_release and version > PROMISED[sys.platform]:
        sys.exit(f"A release must run on {dotted(PROMISED[sys.platform])}.")


def _glibc_of(path: Path) -> tuple[int, ...]:
    with path.open("rb") as file:
        if file.read(4) != b"\x7fELF":
            return ()
    headers = subprocess.check_output(["objdump", "--private-headers", path], text=True)
    versions = re.findall(r"\bGLIBC_(\d+)\.(\d+)", headers)
    return max(((int(major), int(minor)) for major, minor in versions), default=())


def _macos_of(path: Path) -> tuple[int, ...]:
    from macholib.util import is_platform_file  # comes with PyInstaller, on a Mac only
    from PyInstaller.utils.osx import macosx_version_min

    return macosx_version_min(str(path))[:2] if is_platform_file(str(path)) else ()
