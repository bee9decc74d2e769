# PyInstaller's recipe: a folder on Linux, one file on Windows, an app on macOS. See `./run build`.
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)
from scripts.release import contents, identity, licences

work = Path(workpath)

found = Analysis(
    ["main.py"],
    hiddenimports=contents.own_modules(),
    datas=contents.own_files(),
    **contents.TRIMMED,
)
contents.finish(found)
notices = licences.write(work / licences.FILE_NAME, found)
found.datas.append((notices.name, str(notices), "DATA"))

program = [PYZ(found.pure), found.scripts]
options = {"name": identity.NAME, "console": False, "upx": False}

if sys.platform == "win32":
    EXE(
        *program,
        found.binaries,
        found.datas,
        icon=str(identity.write_icon(work / "icon.ico")),
        version=identity.windows_version(),
        **options,
    )
else:
    starter = EXE(*program, exclude_binaries=True, **options)
    folder = COLLECT(starter, found.binaries, found.datas, name=identity.NAME)
    if sys.platform == "darwin":
        BUNDLE(
            folder,
            name=f"{identity.NAME}.app",
            icon=str(identity.write_icon(work / "icon.icns")),
            version=identity.VERSION,
            bundle_identifier=identity.BUNDLE_ID,
            info_plist=identity.INFO_PLIST,
        )
