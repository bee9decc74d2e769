"""Draws hundreds of links: solid if they excite, dashed if they inhibit, bolder if stronger.

Qt needs 7 ms for a hundred smooth lines. So on the screen each curve's pixels are found once,
and a frame only looks up their colours. An export gets the same curves as vectors.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainterPath

from mentalbm.arrays import Array

from ..style.theme import BASE_EM
from .painter import Painter, pen

Curve = tuple[complex, complex, complex, complex]  # a cubic Bézier's points, each as x + yj
_LEVELS = 32  # of strength
_DASH, _PERIOD = 6, 10  # pixels at the usual text size
_FINE = 8  # distances from a curve are kept in these parts of a pixel
_FAR = 127  # the largest of them; a pixel between two dashes has _FAR + 1 added


def _width(strength: Array | float) -> Array | float:
    return 0.6 + 2.8 * strength**1.5


def _opacity(strength: Array | float) -> Array | float:
    return 0.1 + 0.8 * strength


def stroke_link(painter: Painter, curve: Curve, strength: float) -> None:
    """One link, as a vector. `strength` runs from -1 to 1."""
    role, width = "positive" if strength >= 0 else "negative", float(_width(abs(strength)))
    stroke = pen(painter.theme, role, width, opacity=float(_opacity(abs(strength))))
    stroke.setCapStyle(Qt.PenCapStyle.FlatCap)
    if strength < 0:
        stroke.setDashPattern([_DASH / width, (_PERIOD - _DASH) / width])
    start, *others = ((point.real, point.imag) for point in curve)
    path = QPainterPath()
    path.moveTo(*start)
    path.cubicTo(*others[0], *others[1], *others[2])
    painter.set_style(None, stroke)
    painter.qt.drawPath(path)


@lru_cache(maxsize=700)
def _pixels_near(
    curve: Curve, corner: complex, ratio: float, image_width: int, zoom: float
) -> tuple[Array, Array]:
    """Indices into the image, and distances: (strands, length), from the middle strand outwards."""
    a, b, c, d = ((point - corner) * ratio for point in curve)
    t = np.linspace(0, 1, 2 + int(3 * max(abs(b - a), abs(c - b), abs(d - c))))
    s = 1 - t
    points = s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)
    points, steps = points[1:], np.diff(points) + 1e-9
    lengths, flat = np.abs(steps), np.abs(steps.real) > np.abs(steps.imag)
    in_gap = lengths.cumsum() % (_PERIOD * zoom) > _DASH * zoom
    # One point for each column that a flat stretch crosses, and for each row of a steep one.
    kept = np.diff(np.floor(np.where(flat, points.real, points.imag)), prepend=-1) != 0
    points, flat, heading = points[kept], flat[kept], (steps / lengths)[kept]
    strand = np.arange(_strands(_width(1) * zoom))[:, None]
    aside = (strand + 1) // 2 * (-1) ** strand
    x, y = points.real.astype(int) + aside * ~flat, points.imag.astype(int) + aside * flat
    distance = np.abs(
        (x + 0.5 - points.real) * heading.imag - (y + 0.5 - points.imag) * heading.real
    )
    distance = np.minimum(distance * _FINE, _FAR) + (_FAR + 1) * in_gap[kept]
    return (y * image_width + x).astype(np.int32), distance.astype(np.uint8)


def _strands(width: Array | float) -> int:
    """Pixels side by side that a slanting line of this width touches."""
    return 1 + 2 * math.ceil(0.65 * width)


@lru_cache(maxsize=8)
def _shades(colour: str, dashed: bool, zoom: float) -> Array:
    """(levels, distances): premultiplied ARGB."""
    strength = np.linspace(0, 1, _LEVELS)[:, None]
    distance = (np.arange(_FAR + 1) + 0.5) / _FINE
    width = _width(strength) * zoom
    alpha = (width / 2 + 0.5 - distance).clip(0, np.minimum(width, 1)) * _opacity(strength)
    alpha = np.hstack([alpha, np.zeros_like(alpha) if dashed else alpha])
    ink = QColor(colour)
    channels = alpha[..., None] * [ink.blue(), ink.green(), ink.red(), 255]
    return np.asarray(channels.astype(np.uint8).view("<u4")[..., 0])


def draw_links(painter: Painter, area: QRectF, curves: Sequence[Curve], strengths: Array) -> None:
    """`strengths` run from -1 to 1. The curves stay within the area."""
    if painter.exporting:
        for index in np.argsort(np.abs(strengths)):
            stroke_link(painter, curves[index], float(strengths[index]))
        return
    theme, ratio = painter.theme, painter.qt.deviceTransform().m11()
    zoom = theme.weight * max(theme.em / BASE_EM, 1) * ratio
    margin = _strands(_width(1) * zoom)
    box = area.toAlignedRect().adjusted(-margin, -margin, margin, margin)
    width, height, corner = (
        int(box.width() * ratio),
        int(box.height() * ratio),
        complex(box.x(), box.y()),
    )
    if min(area.width(), area.height()) <= 0:
        return
    pixels = np.zeros(width * height, np.uint32)
    exciting, inhibiting = (
        _shades(theme["positive"], False, zoom),
        _shades(theme["negative"], True, zoom),
    )
    for curve, strength in zip(curves, strengths.tolist(), strict=True):
        places, distances = _pixels_near(curve, corner, ratio, width, zoom)
        shades = (exciting if strength >= 0 else inhibiting)[round(abs(strength) * (_LEVELS - 1))]
        strands = _strands(_width(abs(strength)) * zoom)
        # Alpha is the highest byte, so where links cross, the stronger one shows.
        np.maximum.at(pixels, places[:strands].ravel(), shades.take(distances[:strands].ravel()))
    image = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    painter.qt.drawImage(box.topLeft(), image)
