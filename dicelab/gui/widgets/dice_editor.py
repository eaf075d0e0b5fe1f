"""The editor for the number of dice and their number of sides."""

from typing import override

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QValidator
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QWidget

from dicelab import limits
from dicelab.gui.widgets.controls import ENTER_KEYS, create_column, create_label, create_row
from dicelab.i18n import gettext

_MAX_TYPED_DIGITS = 6


class CountField(QSpinBox):
    """Commits on Enter, an arrow or focus loss, so that typing 20 does not pass through 2."""

    focus_released = Signal()
    value_rejected = Signal(str)

    def __init__(self, name: str, valid_range: range, range_message: str) -> None:
        super().__init__(minimum=valid_range[0], maximum=valid_range[-1])
        self._range_message = range_message.format(minimum=valid_range[0], maximum=valid_range[-1])
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)

    @override
    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Let 500 be typed and then rejected. Qt would drop its last digit and accept 50."""
        is_number = text.isdecimal() and len(text) <= _MAX_TYPED_DIGITS
        if is_number and not self.minimum() <= int(text) <= self.maximum():
            return QValidator.State.Intermediate, text, position
        return super().validate(text, position)

    @override
    def fixup(self, text: str) -> str:
        self.value_rejected.emit(self._range_message)
        return text

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in ENTER_KEYS:
            event.accept()  # so that it does not also press a dialog's default button
            self.focus_released.emit()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.focus_released.emit()


class DiceEditor(QWidget):
    counts_changed = Signal(int, int)  # dice count and side count; not emitted by `set_counts`
    value_rejected = Signal(str)  # a message that states the valid range
    focus_released = Signal()  # after Enter, or a click on an arrow

    def __init__(self) -> None:
        super().__init__()
        self.dice_field = CountField(
            gettext("Number of dice"),
            limits.DICE_COUNT_RANGE,
            gettext("Number of dice must be from {minimum} to {maximum}."),
        )
        self.sides_field = CountField(
            gettext("Number of sides"),
            limits.SIDE_COUNT_RANGE,
            gettext("Number of sides must be from {minimum} to {maximum}."),
        )
        self.setLayout(layout := create_row())
        for label, field in (gettext("Dice"), self.dice_field), (gettext("Sides"), self.sides_field):
            layout.addLayout(create_column(create_label(label, "small"), field, spacing=3), 1)
            field.valueChanged.connect(self._emit_counts)
            field.value_rejected.connect(self.value_rejected)
            field.focus_released.connect(self.focus_released)

    def set_counts(self, dice_count: int, side_count: int) -> None:
        for field, value in (self.dice_field, dice_count), (self.sides_field, side_count):
            if field.value() != value:  # setValue would discard half-typed text
                with QSignalBlocker(field):
                    field.setValue(value)

    def _emit_counts(self) -> None:
        self.counts_changed.emit(self.dice_field.value(), self.sides_field.value())
