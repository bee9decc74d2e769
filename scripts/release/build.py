"""Build the standalone app for this system, and the download to hand out, in dist."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from argparse import ArgumentParser
from pathlib import Path

from . import DIST, ROOT, WORK, identity, licences
from .checks import check_program
from .identity import NAME
from .oldest import check_oldest_system

MOST_MEGABYTES = 80

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
PROGRAM = {
    "windows": DIST / f"{NAME}.exe",
    "macos": DIST / f"{NAME}.app" / "Contents" / "MacOS" / NAME,
}.get(SYSTEM, DIST / NAME / NAME)
# Otherwise PyInstaller only warns, and Apple silicon refuses to start what it made.
_STRICT_SIGNING = {
    "PYINSTALLER_STRICT_BUNDLE_CODESIGN_ERROR": "1",
    "PYINSTALLER_VERIFY_BUNDLE_SIGNATURE": "1",
}


def freeze(spec: Path, into: Path) -> None:
    options = ["--noconfirm", "--log-level=WARN", "--distpath", into, "--workpath", WORK / SYSTEM]
    shutil.rmtree(WORK / SYSTEM / spec.stem, ignore_errors=True)  # or deleted files would linger
    command = [sys.executable, "-m", "PyInstaller", *options, spec]
    subprocess.run(command, check=True, cwd=ROOT, env={**os.environ, **_STRICT_SIGNING})


def pack() -> Path:
    """The one file to hand out."""
    notices = WORK / SYSTEM / "build" / licences.FILE_NAME
    stem = f"{NAME}-{SYSTEM}-{platform.machine()}"
    if SYSTEM != "linux":  # they are inside the app too, but hard to get at there
        shutil.copy(notices, DIST / f"{NAME}-{SYSTEM}-{notices.name}")
    if SYSTEM == "windows":
        return PROGRAM
    if SYSTEM == "macos":
        archive = DIST / f"{stem}.zip"
        # Unlike zipfile, ditto keeps the links inside Qt's frameworks.
        subprocess.run(
            ["ditto", "-c", "-k", "--keepParent", DIST / f"{NAME}.app", archive], check=True
        )
        return archive
    folder, archive = PROGRAM.parent, DIST / f"{stem}.tar.gz"
    _strip_python(folder / "_internal")
    shutil.copy(notices, folder)
    shutil.copytree(Path(__file__).with_name("linux"), folder, dirs_exist_ok=True)
    identity.write_icon(folder / "mentalbm.png")
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(folder, NAME)
    return archive


def _strip_python(folder: Path) -> None:
    """A Python built from source has debugging data. Stripping can break wheels' libraries."""
    for path in [*folder.glob("libpython*"), *folder.glob("python3*/lib-dynload/*")]:
        if b".debug_info" in path.read_bytes():
            subprocess.run(["strip", "--strip-debug", path], check=True)


def main() -> None:
    parser = ArgumentParser(prog="./run build", description=__doc__)
    parser.add_argument("--check", action="store_true", help="then self-test what was built")
    parser.add_argument(
        "--release", action="store_true", help="fail if it needs a newer system than is promised"
    )
    arguments = parser.parse_args()
    print(f"Building {NAME} {identity.VERSION} for {SYSTEM}", flush=True)
    freeze(ROOT / "build.spec", DIST)
    app = DIST / f"{NAME}.app" if SYSTEM == "macos" else PROGRAM.parent
    check_oldest_system(app, arguments.release)
    download = pack()
    megabytes = download.stat().st_size / 1e6
    print(f"{download}: {megabytes:.1f} MB", flush=True)
    if megabytes > MOST_MEGABYTES:
        sys.exit(f"The download is over {MOST_MEGABYTES} MB.")
    if arguments.check:
        check_program(PROGRAM, WORK / f"self-test-{SYSTEM}")


if __name__ == "__main__":
    main()
