"""Drop-down lists."""

from collections.abc import Callable, Iterable
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox

from dicelab.gui.widgets.controls import ALIGN_LEFT
from dicelab.gui.widgets.fitted_text import draw_fitted_text


class FittedComboBox(QComboBox):
    """Scales down a current item that is too wide, which Qt would cut off."""

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        self.initStyleOption(option := QStyleOptionComboBox())
        control, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        rect = self.style().subControlRect(control, option, field, self)
        if self.fontMetrics().horizontalAdvance(self.currentText()) < rect.width():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            self.style().drawComplexControl(control, option, painter, self)
            painter.setPen(option.palette.text().color())
            draw_fitted_text(painter, rect, ALIGN_LEFT, self.currentText(), self.font())


def create_combo_box(
    name: str, on_activated: Callable[[int], object], items: Iterable[str] = ()
) -> QComboBox:
    """Create a combo box with the accessible `name`. A click does not give it the focus."""
    combo_box = FittedComboBox()
    combo_box.setAccessibleName(name)
    combo_box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    combo_box.addItems(list(items))
    combo_box.activated.connect(on_activated)
    return combo_box
