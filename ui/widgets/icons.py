"""Our own small icons, drawn in any colour, since fonts differ in which symbols they have."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_PIXELS = 96
# SVG paths on a 16 × 16 grid: what is filled, and what is stroked.
_SHAPES = {
    "play": ("M4 2.5v11l9-5.5z", ""),
    "pause": ("M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z", ""),
    "stop": ("M3.5 3.5h9v9h-9z", ""),
    "end": ("M3 3v10l7-5z", "M12.5 3.5v9"),
    "back": ("", "M10 3.5 5.5 8l4.5 4.5"),
    "forward": ("", "M6 3.5 10.5 8 6 12.5"),
    "down": ("", "M4 6.5l4 4 4-4"),
    "restart": ("M1.2 2v5h5z", "M3.6 5.5A5.2 5.2 0 1 1 3.7 11"),
    "export": ("", "M8 2v8M4.8 7 8 10.2 11.2 7M2.8 11.5v2.2h10.4v-2.2"),
    "enlarge": ("", "M9.5 2.5h4v4M13.5 2.5 9.3 6.7M6.5 13.5h-4v-4M2.5 13.5l4.2-4.2"),
    "menu": ("", "M2.5 4h11M2.5 8h11M2.5 12h11"),
    "close": ("", "M4 4l8 8M12 4l-8 8"),
}


@cache
def icon(name: str, colour: str) -> QIcon:
    filled, stroked = _SHAPES[name]
    paths = f'<path d="{filled}" fill="{colour}"/>' if filled else ""
    if stroked:
        paths += (
            f'<path d="{stroked}" fill="none" stroke="{colour}" stroke-width="1.7" '
            'stroke-linecap="round" stroke-linejoin="round"/>'
        )
    pixmap = QPixmap(_PIXELS, _PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(f'<svg viewBox="0 0 16 16">{paths}</svg>'.encode())).render(painter)
    return QIcon(pixmap)
