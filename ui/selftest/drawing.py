"""A code of one's own, from the keyboard to a workbook and back."""

from PySide6.QtCore import Qt

from .driver import Driver, expect


def own_code(driver: Driver) -> None:
    """A code is painted, trained, saved for Excel and read again"""
    codes, path = driver.workspace.codes, driver.folder / "Own code.xlsx"
    driver.open_page("numbers")
    codes.add("numerosity", path.stem)
    driver.wait_until_idle()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Space):
        driver.press(key, driver.window.page.first_control())
    expect(codes.matrix[0, :4].tolist() == [1, 0, 1, 0], "the third unit to be painted")
    driver.screenshot("own-code")
    drawn, training = codes.ready(), driver.workspace.training
    training.step()
    driver.wait_until_idle()
    expect((training.network.code, training.network.epoch) == (path.stem, 1), "its network")
    codes.export_sheet(path)
    codes.remove()
    driver.window.files.take([path])
    expect(codes.editing == drawn, "the workbook to give the same code")


CHECKS = [own_code]
