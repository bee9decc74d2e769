"""Rewrite the tables of docs/settings.md from the declarations: python -m scripts.settings_table"""

from pathlib import Path

from mentalbm.model.presets import PRESETS
from mentalbm.model.settings import SETTINGS, resolve, show

PAGE = Path(__file__).parent.parent / "docs" / "settings.md"
MARK = "<!-- Below this line: written by `python -m scripts.settings_table`. -->\n"


def tables() -> str:
    lines = ["", "## Presets", "", "| preset | differs from the defaults in |", "| --- | --- |"]
    for preset in PRESETS:
        values = resolve(preset).values().items()
        changes = [f"`{name}={show(v)}`" for name, v in values if v != SETTINGS[name].default]
        lines.append(f"| `{preset}` | {', '.join(changes) or 'nothing'} |")
    for group in dict.fromkeys(setting.group for setting in SETTINGS.values()):
        lines += ["", f"## {group}", "", "| name | in the window | default | allowed | meaning |"]
        lines.append("| --- | --- | --- | --- | --- |")
        lines += [
            f"| `{s.name}` | {s.label} | `{show(s.default)}` | {s.allowed} | {s.help} |"
            for s in SETTINGS.values()
            if s.group == group
        ]
    return "\n".join(lines) + "\n"


def current_page() -> str:
    introduction, _ = PAGE.read_text(encoding="utf-8").split(MARK)
    return introduction + MARK + tables()


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8", newline="\n")
