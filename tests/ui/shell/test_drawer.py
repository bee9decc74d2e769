import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSlider

from mentalbm.model.settings import SETTINGS, resolve
from ui.shell.drawer import SCALES
from ui.workspace.state import LIVE_PRESETS


@pytest.fixture
def drawer(window, driver):
    driver.click("Settings")
    return window.side.drawer


def test_six_sliders_show_and_advanced_holds_all_else(window, drawer, driver):
    assert sum(slider.isVisible() for slider in drawer.findChildren(QSlider)) == 6
    assert {name for name, row in drawer.rows.items() if row.isVisible()} == set(SCALES)
    assert not drawer.seed.isVisible()
    driver.click("Advanced")
    assert {name for name, row in drawer.rows.items() if row.isVisible()} == set(SETTINGS)
    driver.enter(drawer.seed.lineEdit(), "1,000")
    assert driver.workspace.state.seed == 1000
    window.appearance.set_projector(True)
    window.showNormal()
    window.resize(1024, 768)
    driver.wait_until_idle()
    area = drawer.findChild(QScrollArea)
    assert area.widget().width() <= area.viewport().width()  # no row is cut off


@pytest.mark.parametrize("name", SCALES)
def test_a_slider_stops_at_allowed_values_and_at_every_presets(name):
    stops = [SETTINGS[name].check(stop) for stop in SCALES[name].stops]
    assert stops == sorted(stops)
    assert {resolve(preset).values()[name] for preset in LIVE_PRESETS} <= set(stops)


def test_a_slider_its_box_and_its_reset_agree(drawer, driver, notices):
    state, row = driver.workspace.state, drawer.rows["threshold"]
    driver.press(Qt.Key.Key_Right, row.slider)
    assert (state.settings.threshold, row.control.text()) == (0.05, "0.05")
    driver.enter(row.control.lineEdit(), "0,28")
    assert state.settings.threshold == 0.28  # the slider shows its nearest stop, and imposes none
    assert SCALES["threshold"].stops[row.slider.value()] == 0.3
    driver.enter(row.control.lineEdit(), "-1")
    assert (state.settings.threshold, row.control.text()) == (0.28, "0.28")
    assert "0.00001 to 10" in notices[0]
    driver.click("Reset Threshold")
    assert state.settings.changes() == {}
