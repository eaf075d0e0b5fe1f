"""The input for a prediction, and the answer that replaces it."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from dicelab.errors import InputError
from dicelab.gui.widgets.controls import ENTER_KEYS, announce_text, create_button, create_column, create_label
from dicelab.gui.widgets.line_edit import FittedLineEdit
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.lessons.question import Question
from dicelab.lessons.text import insert_nonbreaking_spaces
from dicelab.presentation.formatting import join_numbers

_MAX_PREDICTION_LENGTH = 24
_MAX_CHOICE_ROWS = 3


class _ChoiceSelector(QWidget):
    """Selects a choice by click, by arrow key, or by its 1-based position as a digit."""

    def __init__(self, on_confirm: Callable[[], None]) -> None:
        super().__init__(accessibleName=gettext("Your prediction"), focusPolicy=Qt.FocusPolicy.TabFocus)
        self._on_confirm = on_confirm
        self._labels: list[str] = []
        self.buttons: list[QPushButton] = []
        self.selected_index: int | None = None
        self._grid = QGridLayout(self)
        self._grid.setSpacing(4)
        theme.changed.connect(self._update_margins)
        self._update_margins()

    def _update_margins(self) -> None:
        margin = theme.scale_pixels(5)  # space for the focus ring
        self._grid.setContentsMargins(margin, margin, margin, margin)

    def set_labels(self, labels: list[str]) -> None:
        if labels == self._labels:
            return
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self._labels = labels
        self.buttons = [
            create_button(label, partial(self.select_index, i), "compact") for i, label in enumerate(labels)
        ]
        for index, button in enumerate(self.buttons):
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._grid.addWidget(button, *divmod(index, ceil(len(labels) / _MAX_CHOICE_ROWS)))
        self.select_index(None)

    def select_index(self, index: int | None) -> None:
        self.selected_index = index
        for position, button in enumerate(self.buttons):
            button.setChecked(position == index)
        template = (
            gettext("{choices}. Picked: none") if index is None else gettext("{choices}. Picked: {choice}")
        )
        choice = "" if index is None else self._labels[index]
        self.setAccessibleDescription(template.format(choices=join_numbers(self._labels), choice=choice))

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, index, count = event.key(), self.selected_index, len(self._labels)
        if key in (*ENTER_KEYS, Qt.Key.Key_Space):
            if index is not None:
                self._on_confirm()
            return
        if event.text().isdecimal():
            index = int(event.text()) - 1
        elif key in (Qt.Key.Key_Right, Qt.Key.Key_Down):
            index = 0 if index is None else (index + 1) % count
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Up):
            index = ((index or 0) - 1) % count
        else:
            super().keyPressEvent(event)
            return
        if 0 <= index < count:
            self.select_index(index)
            announce_text(self, self._labels[index])


class QuestionBox(QWidget):
    def __init__(self, on_confirm: Callable[[], None]) -> None:
        super().__init__()
        self.field = FittedLineEdit(gettext("Your prediction"), "entry")
        self.field.setMaxLength(_MAX_PREDICTION_LENGTH)
        self.field.returnPressed.connect(on_confirm)
        self.choice_selector = _ChoiceSelector(on_confirm)
        self.error_label, self.answer_label, self.feedback_label, self.explanation_label = labels = [
            create_label(role=role, wrap=True) for role in ("error", "answer", "strong", "")
        ]
        self.field.textEdited.connect(self.error_label.hide)
        self._widgets = self.field, self.choice_selector, *labels
        self.setLayout(create_column(*self._widgets, spacing=4))
        self.clear_prediction()

    @property
    def input_widget(self) -> QWidget:
        return self.choice_selector if self.field.isHidden() else self.field

    def clear_prediction(self) -> None:
        self.field.clear()
        self.choice_selector.select_index(None)
        self.error_label.hide()

    def show_question(self, question: Question) -> None:
        hint = (
            gettext("Such as 1/4, 25% or 1 in 4") if question.is_probability else gettext("Your prediction")
        )
        self.field.setPlaceholderText(hint)
        self.choice_selector.set_labels([choice.label for choice in question.choices])
        input_widget = self.choice_selector if question.choices else self.field
        self.show_only(input_widget, None if self.error_label.isHidden() else self.error_label)

    def show_answer(self, question: Question, feedback: str) -> None:
        self.answer_label.setText(question.answer)
        self.feedback_label.setText(feedback)
        self.explanation_label.setText(insert_nonbreaking_spaces(question.explanation))
        self.show_only(self.answer_label, self.explanation_label, self.feedback_label if feedback else None)

    def show_only(self, *visible_widgets: QWidget | None) -> None:
        """Hide all other widgets, first clearing their focus: Qt would pass it on to a button."""
        for widget in self._widgets:
            if widget not in visible_widgets:
                widget.clearFocus()
            widget.setVisible(widget in visible_widgets)
        self.setVisible(bool(visible_widgets))

    def grade_input(self, question: Question) -> str | None:
        """Return the feedback on the prediction. If it is invalid, show the error and return None."""
        if question.choices:
            return question.grade_choice(self.choice_selector.selected_index)
        try:
            return question.grade_prediction(self.field.text())
        except InputError as error:
            self.error_label.setText(str(error))
            self.error_label.show()
            self.field.selectAll()
            announce_text(self, str(error))
            return None
