"""Text fields."""

from collections.abc import Callable
from typing import override

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QStyle, QStyleOptionFrame

from dicelab.errors import InputError
from dicelab.gui.widgets.controls import ALIGN_LEFT, create_paragraph, set_optional_text
from dicelab.gui.widgets.fitted_text import draw_fitted_text
from dicelab.gui.widgets.theme import theme


class FittedLineEdit(QLineEdit):
    """Scales down a placeholder that is too wide, which Qt would elide. style.qss hides Qt's own."""

    def __init__(self, accessible_name: str, role: str) -> None:
        super().__init__()
        self.setAccessibleName(accessible_name)
        self.setProperty("role", role)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.text():
            self.initStyleOption(option := QStyleOptionFrame())
            rect = self.style().subElementRect(QStyle.SubElement.SE_LineEditContents, option, self)
            with QPainter(self) as painter:
                painter.setPen(QColor(theme.colors.muted))
                text = self.placeholderText()
                draw_fitted_text(painter, rect.adjusted(2, 0, 0, 0), ALIGN_LEFT, text, self.font())


class ValidatedLineEdit(FittedLineEdit):
    """Calls `apply_text` on each edit. An `InputError` appears in `error_label` once editing ends."""

    validity_changed = Signal()

    def __init__(self, name: str, apply_text: Callable[[str], object]) -> None:
        super().__init__(name, "flat")
        self.setMaxLength(2**20)
        self.error_label = create_paragraph(role="error")
        self.error_label.hide()
        self._apply_text = apply_text
        self._error_message = ""
        self.textEdited.connect(self._on_text_edited)
        self.returnPressed.connect(self._on_return_pressed)

    @property
    def is_valid(self) -> bool:
        return not self._error_message

    def reset_text(self, text: str) -> None:
        self.setText(text)
        self._set_error_message("")

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        set_optional_text(self.error_label, self._error_message)

    def _set_error_message(self, message: str) -> None:
        was_valid, self._error_message = self.is_valid, message
        set_optional_text(self.error_label, "")
        if self.is_valid != was_valid:
            self.validity_changed.emit()

    def _on_text_edited(self, text: str) -> None:
        try:
            self._apply_text(text)
        except InputError as error:
            self._set_error_message(str(error))
        else:
            self._set_error_message("")

    def _on_return_pressed(self) -> None:
        set_optional_text(self.error_label, self._error_message)
        if not self._error_message:
            self.clearFocus()
