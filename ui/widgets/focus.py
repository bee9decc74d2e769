"""What the control that has the keyboard does with it."""

from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QPlainTextEdit, QWidget


def enter_typed_value(window: QWidget) -> None:
    """As if the user had left the field, which a shortcut or closing the window does not do."""
    field = window.focusWidget()
    if isinstance(field, QAbstractSpinBox):
        field.interpretText()
    elif isinstance(field, QLineEdit) and field.isModified():
        field.editingFinished.emit()


def can_spare_space(control: QWidget | None) -> bool:
    """Text needs Space, and so does a number that is being typed, as in 1 000."""
    if isinstance(control, QAbstractSpinBox):
        return not control.lineEdit().isModified()
    return not isinstance(control, QLineEdit | QPlainTextEdit)
