"""What a build could lose without any other check noticing."""

import sys
from typing import cast

from ..pages.help import HelpPage
from ..pages.people.page import PeoplePage
from .driver import Driver, expect


def web_page(driver: Driver) -> None:
    """The timed test is saved as a web page, and its address shows as a QR code"""
    people, path = driver.workspace.people, driver.folder / "test.html"
    driver.open_page("people")
    people.show_view("test")
    people.test.choose_place("phones")
    people.test.save_page(path)
    expect("7 + 7 = 14" in path.read_text(encoding="utf-8"), "the equations in the page")
    people.test.set_address("example.edu/test.html")
    code = cast(PeoplePage, driver.window.page).test.phones.qr
    driver.wait_until(lambda: code.isVisible() and code.address, "a QR code", 20)
    driver.screenshot("people-phones")
    people.test.set_address("")
    people.show_view("data")


def licences(driver: Driver) -> None:
    """Help shows the notices that Qt's licence requires"""
    driver.open_page("help")
    driver.click("Licences")
    text = " ".join(cast(HelpPage, driver.window.page).licences.toPlainText().split())
    for notice in (
        "MentalBM uses Qt",
        "GNU LESSER GENERAL PUBLIC LICENSE Version 3",
        "GNU GENERAL PUBLIC LICENSE Version 3",
    ):
        expect(notice in text, f'"{notice}" among the licences')
    driver.screenshot("licences")
    driver.click("Back to the help")


# Only a standalone app contains other people's libraries.
CHECKS = [web_page, licences] if getattr(sys, "frozen", False) else [web_page]
