"""What to call a curve that stays on a plot from before a setting changed."""

from mentalbm.model.settings import SETTINGS, Settings, show


def ghost_label(then: Settings, now: Settings) -> str:
    """Such as "before, with threshold 0.03"."""
    old, new = then.values(), now.values()
    changed = [f"{SETTINGS[n].label.lower()} {show(old[n])}" for n in old if old[n] != new[n]]
    return f"before, with {changed[0]}" if len(changed) == 1 else "before the settings changed"
