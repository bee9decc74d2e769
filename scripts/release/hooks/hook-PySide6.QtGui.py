"""Picks Qt's plugins before PyInstaller follows their links, which lead to GTK, QML and more."""

from pathlib import PurePath

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_WANTED = (
    *(f"platforms/*q{name}.*" for name in ("windows", "cocoa", "xcb", "offscreen")),
    *(f"imageformats/*q{name}.*" for name in ("svg", "gif", "ico", "jpeg")),
    "iconengines/*",
    # Linux: accented letters, the desktop's own file dialog, and Wayland without OpenGL.
    "platforminputcontexts/libcompose*",
    "platforminputcontexts/libibus*",
    "platformthemes/libqxdgdesktopportal.*",
    "platforms/libqwayland-generic.*",
    "platforms/libqwayland.*",  # its name from Qt 6.10 on
    "wayland-decoration-client/*",
    "wayland-shell-integration/libxdg-shell.*",
)

hiddenimports, _plugins, datas = add_qt6_dependencies(__file__)
binaries = [plugin for plugin in _plugins if any(map(PurePath(plugin[0]).match, _WANTED))]
