"""Rewrite the settings in docs/reference.md: python -m scripts.settings_table"""

from pathlib import Path

from mentalbm.model.presets import DEFAULT_PRESET, PRESETS
from mentalbm.model.settings import SETTINGS, Setting, resolve, show

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
START = "<!-- From here to the next section: written by `python -m scripts.settings_table`. -->\n"
NEXT_SECTION = "\n## "


def _allowed(setting: Setting) -> str:
    if setting.choices:
        return f" ({', '.join(setting.choices)})"
    if isinstance(setting.default, bool):
        return ""
    return " ({} to {})".format(*map(show, setting.limits))


def lists() -> str:
    default = resolve(DEFAULT_PRESET)
    values = default.values()
    lines = ["", f"The values shown are those of the default preset, `{DEFAULT_PRESET}`."]
    for group in dict.fromkeys(setting.group for setting in SETTINGS.values()):
        lines += ["", f"### {group}", ""]
        lines += [
            f"- `{name}={show(values[name])}`{_allowed(setting)}. {setting.help}"
            for name, setting in SETTINGS.items()
            if setting.group == group
        ]
    lines += ["", "### Presets", ""]
    for name, preset in PRESETS.items():
        changes = resolve(name).changes(since=default)
        differences = ", ".join(f"`{setting}={show(value)}`" for setting, value in changes.items())
        lines.append(f"- `{name}` (*{preset.title}*). {preset.about} {differences}".rstrip())
    return "\n".join(lines) + "\n"


def current_page() -> str:
    before, rest = PAGE.read_text(encoding="utf-8").split(START)
    return before + START + lists() + rest[rest.index(NEXT_SECTION) :]


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8", newline="\n")
