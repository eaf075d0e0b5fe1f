"""The scrollable part of the Lesson panel: a step's text, its question and its links."""

from math import ceil
from typing import override

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from dicelab.gui.lessons.question_box import QuestionBox
from dicelab.gui.widgets.controls import LayoutItem, create_column, create_label, create_scroll_area
from dicelab.gui.widgets.theme import BASE_FONT_SIZE, theme
from dicelab.i18n import gettext
from dicelab.lessons.step_state import StepState
from dicelab.lessons.text import insert_nonbreaking_spaces

_NORMAL_FONT_SIZE, _PRESENTER_FONT_SIZE = 15, 17  # pixels at text scale 1
_MIN_SCREEN_HEIGHT_FRACTION = 1 / 32  # the font size that the back of a classroom can read


class LessonTextPane(QWidget):
    def __init__(self, question_box: QuestionBox, *footer_items: LayoutItem) -> None:
        super().__init__()
        self.text_label, self._question_box = create_label(wrap=True), question_box
        self._is_answer_shown = False
        self._layout = create_column(self.text_label, question_box, *footer_items)
        self.scroll_area = create_scroll_area(self._layout)
        self.setLayout(create_column(self.scroll_area))

    def reset_input(self) -> None:
        self._question_box.clear_prediction()
        self.scroll_area.verticalScrollBar().setValue(0)

    def show_step(self, state: StepState, *, is_presenting: bool) -> None:
        content = state.content
        self.text_label.setText(
            insert_nonbreaking_spaces(content.text) if content else gettext("Calculating…")
        )
        question = content.question if content else None
        self._is_answer_shown = bool(question and state.graded_question)
        if not question:
            self._question_box.show_only()
        elif self._is_answer_shown:
            self._question_box.show_answer(question, state.get_feedback(question))
        else:
            self._question_box.show_question(question)
        self._apply_font_size(is_presenting)
        self._update_text_visibility()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_text_visibility()

    def _apply_font_size(self, is_presenting: bool) -> None:
        """Set a font size that depends on the text scale and the screen, never on the step or the layout."""
        pixels = theme.scale_pixels(_NORMAL_FONT_SIZE)
        if is_presenting:
            screen = self.screen().size()
            # On a screen narrower than 4:3, presenter mode's zoom follows the width and not the height.
            font_size = _PRESENTER_FONT_SIZE * max(4 * screen.height() / (3 * screen.width()), 1)
            pixels = max(theme.scale_pixels(font_size), ceil(screen.height() * _MIN_SCREEN_HEIGHT_FRACTION))
        style_sheet = (
            f"* {{ font-size: {pixels}px }}"
            f'[role="answer"] {{ font-size: {round(1.45 * pixels)}px; font-weight: 600;'
            f" color: {theme.colors.exact} }}"
            f'[role="small"] {{ font-size: {theme.scale_pixels(BASE_FONT_SIZE)}px }}'
        )
        if style_sheet != self.styleSheet():
            self.setStyleSheet(style_sheet)

    def _update_text_visibility(self) -> None:
        """Hide the question's text if it does not fit together with the answer."""
        self.text_label.show()
        if self._is_answer_shown:
            self._layout.invalidate()
            self.text_label.setVisible(self._layout.heightForWidth(self.width()) <= self.height())
