from mentalbm.model.settings import SETTINGS
from scripts.settings_table import PAGE, current_page


def test_the_page_of_settings_is_current():
    page = PAGE.read_text(encoding="utf-8")
    assert page == current_page(), "Run: python -m scripts.settings_table"
    assert all(f"- `{name}=" in page for name in SETTINGS)
