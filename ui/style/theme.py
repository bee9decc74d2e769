"""Every colour, and the one size (`em`, the height of body text in pixels) behind all others."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import cycle, islice

from mentalbm.charts import DRAWN, NOT_CODES

BASE_EM = 14

# Okabe and Ito's colour-blind safe hues, darkened or lightened to stand out from the ground.
_ON_LIGHT: tuple[str, ...] = ("#0068a8", "#cc5200", "#00845f", "#b34d8a", "#9a7000")
_ON_LIGHT += ("#5b4bb7", "#3c4654", "#a3122e", "#0b7f92", "#6b4a2b")  # for what is not a code
_ON_DARK: tuple[str, ...] = ("#5cb8f0", "#ff9457", "#35cba0", "#eb9fca", "#e8c535")
_ON_DARK += ("#aa9cff", "#d5dbe3", "#ff7d8f", "#5fdbe8", "#c9a27e")
# For drawn codes. Each was the farthest from the five codes' colours and from those before it, in
# full colour and in three simulated colour blindnesses. The last lie close, so markers matter.
_ON_LIGHT += ("#940063", "#643b12", "#0000b2", "#8f1fff")
_ON_LIGHT += ("#1c4a3b", "#660000", "#18528b", "#4c6024")
_ON_DARK += ("#dc38a5", "#a6733f", "#7070ff", "#dec7f5")
_ON_DARK += ("#00f5a3", "#cb7676", "#5299e0", "#acff05")
# Numerosity's is far from the text's, which people have: they share a marker.
_GREYS_ON_LIGHT = ("#8a8a8a", "#333333", "#666666", "#919191", "#4d4d4d", "#777777")
_GREYS_ON_DARK = ("#808080", "#dddddd", "#a5a5a5", "#777777", "#c0c0c0", "#929292")
_MARKERS: tuple[str, ...] = ("o", "s", "t1", "d", "t", "p", "star", "t2", "h", "t3")
_MARKERS += ("star", "+", "x", "t2", "crosshair", "h", "t3", "p")  # pyqtgraph's names
_CODES = ("numerosity", "symbolic", "bar", "linear", "log")
_SERIES = _CODES + NOT_CODES + DRAWN  # the roles of those hues and markers, in their order


def _series_index(role: str) -> int:
    """Codes and models beyond the five share the next hue."""
    return _SERIES.index(role) if role in _SERIES else len(_CODES)


def marker(role: str) -> str:
    return "o" if role in LIGHT.roles else _MARKERS[_series_index(role)]


def _grey(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#" + f"{round(0.299 * red + 0.587 * green + 0.114 * blue):02x}" * 3


@dataclass(frozen=True)
class Theme:
    name: str
    roles: Mapping[str, str]
    series: tuple[str, ...]
    sequential: tuple[str, ...]  # from nothing to much
    em: float = BASE_EM
    weight: float = 1  # of lines
    grey: bool = False

    def __getitem__(self, role: str) -> str:
        """The colour of a role, a `code_colour` or a `series_colour`."""
        return self.roles.get(role) or self.series[_series_index(role)]

    @property
    def diverging(self) -> tuple[str, ...]:
        if self.grey:  # without hue, only a scale from light to dark can tell the sign
            return self["surface"], self["negative"], self["positive"]
        return self["negative"], self["sunken"], self["positive"]

    def in_grey(self) -> "Theme":
        """The series' hues are about equally dark, so they get greys of their own."""
        roles = {role: _grey(colour) for role, colour in self.roles.items()}
        greys = _GREYS_ON_DARK if self.name == "dark" else _GREYS_ON_LIGHT
        roles |= {"positive": roles["text"], "negative": greys[0]}
        series = tuple(islice(cycle(greys), len(self.series)))
        sequential = tuple(map(_grey, self.sequential))
        return replace(self, roles=roles, series=series, sequential=sequential, grey=True)

    def px(self, ems: float) -> int:
        return max(1, round(ems * self.em))

    def sized(self, em: float) -> "Theme":
        return replace(self, em=em)


# fmt: off
LIGHT = Theme("light", {
    "window": "#f0f3f7", "surface": "#ffffff", "sunken": "#f3f5f8", "border": "#d3d9e1",
    "edge": "#ffffff",  # of a card; space sets it apart, and no line
    "grid": "#e6eaef", "outline": "#7b8694", "text": "#18212c", "muted": "#525d6b",
    "accent": "#0b63b0", "on_accent": "#ffffff", "tint": "#e1ebfb",
    "good": "#12703f", "good_fill": "#cdeed9", "bad": "#b3261e", "bad_fill": "#fbdcd7",
    "warning": "#7a4f00", "warning_fill": "#fff1cc", "positive": "#c2410c", "negative": "#1d5fb8",
}, _ON_LIGHT, ("#f3f5f8", "#a9cde6", "#4b8fc7", "#1f4f96", "#141f4d"))

DARK = Theme("dark", {
    "window": "#12161c", "surface": "#1c222b", "sunken": "#252c37", "border": "#38414f",
    "edge": "#1c222b",
    "grid": "#2b333f", "outline": "#8591a1", "text": "#e9edf2", "muted": "#a9b3c1",
    "accent": "#7fb2ff", "on_accent": "#0c1a30", "tint": "#243754",
    "good": "#74dba0", "good_fill": "#1b4631", "bad": "#ffa198", "bad_fill": "#582723",
    "warning": "#ffd479", "warning_fill": "#433410", "positive": "#ff9a62", "negative": "#69adff",
}, _ON_DARK, ("#252c37", "#244d80", "#3d86c6", "#8fcbee", "#eefaff"))

# A poor projector washes out greys and thin lines, so this has few of either.
PROJECTOR = Theme("projector", {
    **LIGHT.roles,
    "window": "#ffffff", "sunken": "#eceff3", "border": "#7b8694", "grid": "#d0d6de",
    "edge": "#7b8694",
    "outline": "#39424e", "text": "#000000", "muted": "#272e38", "accent": "#083a8c",
    "tint": "#d3e2fb", "good": "#07512a", "good_fill": "#aee5c2", "bad": "#8c130d",
    "bad_fill": "#fbc6be", "warning": "#573800",
}, _ON_LIGHT, LIGHT.sequential, weight=1.4)
# fmt: on

THEMES = {theme.name: theme for theme in (LIGHT, DARK, PROJECTOR)}
