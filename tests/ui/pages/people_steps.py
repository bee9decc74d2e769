"""What the tests of the People page do again and again."""

from itertools import product

from PySide6.QtGui import QAction, QGuiApplication

from mentalbm.files import csv_text
from mentalbm.human.timed_test.forms import PRACTICE, form_items
from mentalbm.human.timed_test.result_code import result_code
from mentalbm.human.timed_test.run import Trial


def write(path, base=600, header="problem,rt,correct", operands=range(2, 10)):
    """A person who takes 30 ms more for each unit of the sum."""
    path.parent.mkdir(exist_ok=True)
    extra, problems = ",{}" * (header.count(",") - 2), product(operands, repeat=2)
    rows = [f"{a} + {b},{base + 30 * (a + b)},1" + extra.format(2000 + a) for a, b in problems]
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


def preview(driver, *paths, into=None):
    driver.workspace.people.import_files(paths, into)
    driver.wait_until_idle(paint=False)
    return driver.window.page.preview


def choose(driver, choice, title):
    choice.setCurrentText(title)
    assert choice.currentText() == title
    choice.activated.emit(choice.currentIndex())
    driver.wait_until_idle(paint=False)


def from_menu(driver, button, title):
    """Or from one of its submenus."""
    button.menu().aboutToShow.emit()
    actions = button.menu().findChildren(QAction)
    next(action for action in reversed(actions) if action.text().startswith(title)).trigger()
    driver.wait_until_idle(paint=False)


def paste_class(driver):
    """Each takes 100 ms longer than the one before, and the fourth always says "true"."""
    rows, items = [["Name", "Room", "Code"]], (*PRACTICE, *form_items("short"))
    for n, name in enumerate(["Annabel", "Benedict", "Cornelia", "Guesser"]):
        trials = [Trial(item, item.true or n == 3, 800 + 100 * n) for item in items]
        code = result_code(f"r{n:012x}", "x", "short", trials)
        rows.append([name, ("east", "west")[n % 2], code])
    QGuiApplication.clipboard().setText(csv_text([*rows, ["Dorothea", "east", code[:-30]]]))
    driver.open_page("people")
    from_menu(driver, driver.window.page.import_button, "Paste results")
    return driver.window.page


def lines(roster, column=0):
    model = roster.lines
    return [model.data(model.index(row, column)) for row in range(model.rowCount())]
