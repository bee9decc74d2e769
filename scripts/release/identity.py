"""How the app shows itself to each system: name, version, icon and file type."""

import io
import re
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from mentalbm.storage import SUFFIX
from mentalbm.version import __version__ as VERSION

from . import ROOT
from .oldest import PROMISED, dotted

NAME = "MentalBM"
BUNDLE_ID = "org.mentalbm.MentalBM"
_COPYRIGHT = re.findall("Copyright.*", (ROOT / "LICENSE").read_text(encoding="utf-8"))[0]
_ICON_PIXELS = {".png": 256, ".ico": 256, ".icns": 1024}  # Pillow adds the smaller sizes

INFO_PLIST = {
    "CFBundleVersion": VERSION,
    "NSHumanReadableCopyright": _COPYRIGHT,
    "LSMinimumSystemVersion": dotted(PROMISED["darwin"]),
    "NSHighResolutionCapable": True,
    "LSApplicationCategoryType": "public.app-category.education",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": f"{NAME} file",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [f"{BUNDLE_ID}.work"],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": f"{BUNDLE_ID}.work",
            "UTTypeDescription": f"{NAME} file",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX.lstrip(".")]},
        }
    ],
}


def write_icon(path: Path) -> Path:
    """resources/icon.svg in the format that the path's ending names."""
    pixels = _ICON_PIXELS[path.suffix]
    image = QImage(pixels, pixels, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
    png = QBuffer()
    image.save(png, "PNG")
    Image.open(io.BytesIO(png.data().data())).save(path)
    return path


def windows_version() -> object:
    """What Explorer shows under Properties."""
    from PyInstaller.utils.win32 import versioninfo as info  # imports only on Windows

    numbers = (*map(int, re.findall(r"\d+", VERSION)[:3]), 0)
    texts = {
        "ProductName": NAME,
        "FileDescription": NAME,
        "OriginalFilename": f"{NAME}.exe",
        "ProductVersion": VERSION,
        "FileVersion": VERSION,
        "LegalCopyright": _COPYRIGHT,
    }
    english, unicode = 0x0409, 1200
    table = info.StringTable(
        f"{english:04X}{unicode:04X}", [info.StringStruct(*text) for text in texts.items()]
    )
    return info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[
            info.StringFileInfo([table]),
            info.VarFileInfo([info.VarStruct("Translation", [english, unicode])]),
        ],
    )
