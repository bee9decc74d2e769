"""What to call a curve that stays on a plot from before a setting changed."""

from mentalbm.model.settings import SETTINGS, Settings


def ghost_label(then: Settings, now: Settings) -> str:
    """Such as "before, with threshold 0.03"."""
    old, new = then.values(), now.values()
    changed = [(SETTINGS[name], old[name]) for name in old if old[name] != new[name]]
    if len(changed) != 1:
        return "before the settings changed"
    ((setting, value),) = changed
    return f"before, with {setting.label.lower()} {setting.say(value)}"
