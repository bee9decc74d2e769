"""Draws hundreds of links: solid if they excite, dashed if they inhibit, bolder if stronger.

Qt needs 7 ms for a hundred smooth lines. So on the screen each curve's pixels are found once,
and a frame only looks up their colours. An export gets the same curves as vectors.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainterPath, QPen

from mentalbm.arrays import Array

from ..style.theme import BASE_EM, Theme
from .painter import Painter, colour

Curve = tuple[complex, complex, complex, complex]  # a cubic Bézier's points, each as x + yj
_BATCH = 16  # links
_LEVELS = 32  # of strength
_DASH, _PERIOD = 6, 10  # pixels at the usual text size
_FINE = 8  # distances from a curve are kept in these parts of a pixel
_FAR = 255  # the largest of them


class _Image(NamedTuple):
    """Where links are drawn on the screen, and how."""

    corner: complex
    ratio: float  # the screen's pixels in one of Qt's
    width: int
    height: int
    zoom: float
    inks: tuple[str, str]  # for links that excite, and for those that inhibit


def _along(curve: Curve, share: Any) -> Any:
    """The point this far along it, from 0 to 1; for an array of shares, an array of points."""
    (a, b, c, d), rest = curve, 1 - share
    return rest * rest * (rest * a + 3 * share * b) + share * share * (3 * rest * c + share * d)


def draw_pulse(painter: Painter, curve: Curve, share: float, radius: float) -> None:
    """A dot this far along a link, in the present style. Its radius is in ems."""
    point, radius = _along(curve, share), radius * painter.em
    painter.qt.drawEllipse(QPointF(point.real, point.imag), radius, radius)


def _width(strength: Any) -> Any:
    return 0.6 + 2.8 * strength**1.5


def _opacity(strength: Any) -> Any:
    return 0.06 + 0.89 * strength**0.75


def stroke_link(painter: Painter, curve: Curve, strength: float) -> None:
    """One link, as a vector. `strength` runs from -1 to 1."""
    role, width = "positive" if strength >= 0 else "negative", _width(abs(strength))
    ink = colour(painter.theme, role, _opacity(abs(strength)))
    stroke = QPen(ink, width * _zoom(painter.theme), c=Qt.PenCapStyle.FlatCap)
    if strength < 0:
        stroke.setDashPattern([_DASH / width, (_PERIOD - _DASH) / width])
    start, *others = (QPointF(point.real, point.imag) for point in curve)
    path = QPainterPath(start)
    path.cubicTo(*others)
    painter.set_style(None, stroke)
    painter.qt.drawPath(path)


@lru_cache(maxsize=512)
def _pixels_near(curve: Curve, dashed: bool, image: _Image) -> tuple[Array, Array, list[int]]:
    """Indices into the image and distances, nearest first; and how many each level touches."""
    a, b, c, d = ((point - image.corner) * image.ratio for point in curve)
    zoom = image.zoom
    t = np.linspace(0, 1, 2 + int(3 * max(abs(b - a), abs(c - b), abs(d - c))))
    points = _along((a, b, c, d), t)
    points, steps = points[1:], np.diff(points) + 1e-9
    lengths, flat = np.abs(steps), np.abs(steps.real) > np.abs(steps.imag)
    # One point for each column that a flat stretch crosses, and for each row of a steep one.
    kept = np.diff(np.floor(np.where(flat, points.real, points.imag)), prepend=-1) != 0
    if dashed:
        kept &= lengths.cumsum() % (_PERIOD * zoom) <= _DASH * zoom
    points, flat, heading = points[kept], flat[kept], (steps / lengths)[kept]
    aside = np.arange(-_margin(zoom), _margin(zoom) + 1)[:, None]
    x, y = points.real.astype(int) + aside * ~flat, points.imag.astype(int) + aside * flat
    across = (x + 0.5 - points.real) * heading.imag - (y + 0.5 - points.imag) * heading.real
    distances = np.minimum(np.abs(across) * _FINE, _FAR).astype(np.uint8)
    distances[(x < 0) | (x >= image.width) | (y < 0) | (y >= image.height)] = _FAR
    order = distances.argsort(axis=None, kind="stable")
    reach = _FINE * (_width(np.linspace(0, 1, _LEVELS)) * zoom + 0.8) / 2
    counts = np.searchsorted(distances.take(order), reach).tolist()
    touched = order[: counts[-1]]
    return (y * image.width + x).take(touched), distances.take(touched), counts


def _margin(zoom: float) -> int:
    """Pixels to either side that the boldest link may touch, where it slants."""
    return math.ceil(0.71 * (_width(1) * zoom + 1))


def _zoom(theme: Theme) -> float:
    """Links grow less than the text does, or they would fill the picture."""
    return math.sqrt(theme.weight * max(theme.em / BASE_EM, 1))


@lru_cache(maxsize=8)
def _shades(name: str, zoom: float) -> Array:
    """(levels, distances): premultiplied ARGB."""
    strength = np.linspace(0, 1, _LEVELS)[:, None]
    distance = (np.arange(_FAR + 1) + 0.5) / _FINE
    width = _width(strength) * zoom
    alpha = (width / 2 + 0.5 - distance).clip(0, np.minimum(width, 1)) * _opacity(strength)
    ink = QColor(name)
    channels = alpha[..., None] * [ink.blue(), ink.green(), ink.red(), 255]
    return np.asarray(channels.astype(np.uint8).view("<u4")[..., 0])


@lru_cache(maxsize=512)
def _stamp(curve: Curve, inhibits: bool, level: int, image: _Image) -> tuple[Array, Array]:
    """A link's pixels and their colours. Most links keep their level from one frame to the next."""
    places, distances, counts = _pixels_near(curve, inhibits, image)
    shades = _shades(image.inks[inhibits], image.zoom)[level]
    return places[: counts[level]], shades.take(distances[: counts[level]])


@lru_cache(maxsize=1)
def _scratch(size: int) -> Array:
    """Used again, since fresh memory for every frame would cost more than the links do."""
    return np.empty(size, np.uint32)


@lru_cache(maxsize=1)
def _picture(links: tuple[tuple[Curve, bool, int], ...], image: _Image) -> QImage:
    """The last is kept, since the links stand still while pulses travel along them."""
    pixels, stamps = _scratch(image.width * image.height), [_stamp(*link, image) for link in links]
    pixels.fill(0)
    # In batches, joined as bytes: each call of NumPy would let a training thread cut in.
    for first in range(0, len(stamps), _BATCH):
        places, colours = map(b"".join, zip(*stamps[first : first + _BATCH], strict=True))
        # Alpha is the highest byte, so where links cross, the stronger one shows.
        np.maximum.at(pixels, np.frombuffer(places, int), np.frombuffer(colours, np.uint32))
    kind = QImage.Format.Format_ARGB32_Premultiplied
    picture = QImage(pixels.data, image.width, image.height, kind)
    picture.setDevicePixelRatio(image.ratio)
    return picture


def draw_links(painter: Painter, area: QRectF, curves: Sequence[Curve], strengths: Array) -> None:
    """`strengths` run from -1 to 1. On the screen, a curve is cut off outside the area."""
    if painter.exporting:
        for index in np.argsort(np.abs(strengths)):
            stroke_link(painter, curves[index], float(strengths[index]))
    elif not area.isEmpty():
        theme, ratio = painter.theme, painter.qt.deviceTransform().m11()
        zoom, inks = _zoom(theme) * ratio, (theme["positive"], theme["negative"])
        margin = math.ceil(_margin(zoom) / ratio) + 2
        box = area.toAlignedRect().adjusted(-margin, -margin, margin, margin)
        width, height = int(box.width() * ratio), int(box.height() * ratio)
        image = _Image(complex(box.x(), box.y()), ratio, width, height, zoom, inks)
        levels = np.rint(np.abs(strengths) * (_LEVELS - 1)).astype(int).tolist()
        links = tuple(zip(curves, (strengths < 0).tolist(), levels, strict=True))
        painter.qt.drawImage(box.topLeft(), _picture(links, image))
