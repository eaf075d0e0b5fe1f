"""Rows of mutually exclusive buttons."""

from collections.abc import Callable, Sequence
from itertools import batched
from math import ceil
from typing import Any, override

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QPushButton, QSizePolicy, QWidget

from dicelab.gui.widgets.controls import create_button, create_column, create_row, escape_mnemonics

_MAX_BUTTON_ROWS = 3


class SegmentedControl(QWidget):
    """A row of mutually exclusive buttons. `on_select` receives the value of the clicked button."""

    def __init__(
        self, name: str, on_select: Callable[[Any], object], role: str = "", spacing: int = 6
    ) -> None:
        super().__init__(accessibleName=name)
        self._on_select, self._role = on_select, role
        self._options: list[tuple[str, Any]] = []
        self._group = QButtonGroup(self)
        self._first_row = create_row(spacing=spacing)
        self._column = create_column(self._first_row, spacing=spacing)
        self.setLayout(self._column)
        self.buttons: list[QPushButton] = []

    def set_options(self, options: Sequence[tuple[str, Any]], current: Any) -> None:
        """Set the (text, value) `options`, and check `current`. Buttons are reused, which preserves focus."""
        self._options = list(options)
        while len(self.buttons) < len(options):
            self._add_button(len(self.buttons))
        self._group.setExclusive(False)  # `current` may match no option
        for index, widget in enumerate(self.buttons):
            if index < len(options):
                widget.setText(escape_mnemonics(options[index][0]))
                widget.setChecked(options[index][1] == current)
            widget.setVisible(index < len(options))
        self._group.setExclusive(True)

    def _add_button(self, index: int) -> None:
        widget = create_button("", lambda: self._on_select(self._options[index][1]), self._role)
        widget.setCheckable(True)
        self._group.addButton(widget)
        self._first_row.addWidget(widget)
        self.buttons.append(widget)


class WrappingSegmentedControl(SegmentedControl):
    """Uses further rows when the buttons do not fit one, so that it never widens its parent."""

    def __init__(self, name: str, on_select: Callable[[Any], object], role: str) -> None:
        super().__init__(name, on_select, role, spacing=2)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._rows = [self._first_row]

    @override
    def set_options(self, options: Sequence[tuple[str, Any]], current: Any) -> None:
        super().set_options(options, current)
        self._distribute_buttons()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._distribute_buttons()

    def _distribute_buttons(self) -> None:
        buttons, spacing = self.buttons[: len(self._options)], self._first_row.spacing()
        widths = [button.sizeHint().width() + spacing for button in buttons]
        for row_count in range(1, _MAX_BUTTON_ROWS + 1):
            row_length = max(ceil(len(buttons) / row_count), 1)
            if all(sum(row) - spacing <= self.width() for row in batched(widths, row_length, strict=False)):
                break
        for index, button in enumerate(buttons):
            row_index, column_index = divmod(index, row_length)
            if row_index == len(self._rows):
                self._rows.append(create_row(spacing=spacing))
                self._column.addLayout(self._rows[-1])
            if self._rows[row_index].indexOf(button) != column_index:
                self._rows[row_index].insertWidget(column_index, button)
            # One row shares its spare width in proportion, so that long labels do not run together.
            self._rows[row_index].setStretch(column_index, widths[index] if row_count == 1 else 0)
