import pytest
from PySide6.QtCore import QCoreApplication, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest

from ui.widgets.controls import NumberBox, Slider


@pytest.mark.parametrize(
    ("limits", "text", "value"),
    [
        ((0, 5000), "1,000", 1000),
        ((0, 5000), "1 000", 1000),
        ((0, 5000), "١٢", 12),
        ((0.0, 5000), "1,000.5", 1000.5),
        ((0.0, 10), "0,5", 0.5),
        ((0.0, 10), "0,001", 0.001),
        ((-10.0, 10), "−2", -2.0),
        ((0.0, 10), "1,000", None),
        ((0, 512), "1000", None),
        ((0, 512), "2,5", None),
        ((0, 512), "nan", None),
    ],
)
def test_a_typed_number_is_taken_as_meant_or_refused(qtbot, limits, text, value):
    entered, refusals = [], []
    qtbot.addWidget(box := NumberBox("Size", *limits, entered.append))
    box.refused.connect(refusals.append)
    box.display(3)
    box.selectAll()
    for character in text:
        box.lineEdit().insert(character)
    QTest.keyClick(box, Qt.Key.Key_Return)
    if value is None:
        assert (box.text(), set(entered) - {3}) == ("3", set())
        assert len(refusals) == 1 and text in refusals[0]
    else:
        assert (entered, type(entered[0]), refusals) == ([value], type(value), [])


def test_the_wheel_changes_no_value(qtbot):
    changes, place = [], QPointF(5, 5)
    for control in (NumberBox("A", 0, 9, changes.append), Slider("B", changes.append)):
        qtbot.addWidget(control)
        held = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        turn = QWheelEvent(
            place, place, QPoint(), QPoint(0, 120), *held, Qt.ScrollPhase.NoScrollPhase, False
        )
        QCoreApplication.sendEvent(control, turn)
    assert changes == []
