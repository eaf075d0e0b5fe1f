"""The text field for a dice expression, which evaluates its text in the background on every edit."""

from functools import partial
from typing import override

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPainter, QPaintEvent

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.expressions.errors import ExpressionError
from dicelab.gui.widgets.background_task import BackgroundTask, report_progress
from dicelab.gui.widgets.controls import ENTER_KEYS, HELP_PAGE_PROPERTY, announce_text
from dicelab.gui.widgets.line_edit import FittedLineEdit
from dicelab.gui.widgets.theme import create_tint, theme

_COMMIT_TIMEOUT_SECONDS = 0.25
_TRANSIENT_FOCUS_REASONS = frozenset(
    {
        Qt.FocusReason.ActiveWindowFocusReason,
        Qt.FocusReason.PopupFocusReason,
        Qt.FocusReason.MenuBarFocusReason,
    }
)


def evaluate_expression(text: str) -> ExpressionExperiment | ExpressionError:
    """Return the experiment of `text` with its cached values filled, or the error. Call this in a task."""
    try:
        experiment = ExpressionExperiment.from_text(text, partial(report_progress, 0))
    except ExpressionError as error:
        return error
    _ = experiment.fair_distribution.variance, experiment.fair_distribution.probabilities
    return experiment


class ExpressionField(FittedLineEdit):
    """Enter, or moving the focus to another control, commits valid text. Esc cancels the edit.

    Enter keeps the focus in the field, so that further typing cannot be recorded as real rolls.
    """

    status_changed = Signal()  # `experiment`, `error` or `is_calculating`
    committed = Signal(object)  # an `ExpressionExperiment`
    cancelled = Signal()
    focus_lost = Signal()

    def __init__(self, accessible_name: str) -> None:
        super().__init__(accessible_name, "entry")
        self.setProperty(HELP_PAGE_PROPERTY, "notation")
        self.experiment: ExpressionExperiment | None = None  # of the latest valid text since `reset_text`
        self.error: ExpressionError | None = None
        self._task = BackgroundTask(self)
        self._is_commit_pending = False
        self.textEdited.connect(self._start_evaluation)

    @property
    def is_calculating(self) -> bool:
        return self._task.is_busy

    def reset_text(self, text: str = "") -> None:
        """Show `text` without evaluating it, and discard any edit."""
        self._task.cancel_task()
        self.experiment, self.error, self._is_commit_pending = None, None, False
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(len(text) if self.hasFocus() else 0)
        self.status_changed.emit()
        self.update()

    def replace_text(self, text: str) -> None:
        """Replace the text as an edit that can be undone."""
        self.setFocus()
        self.selectAll()
        self.insert(text)

    def commit_text(self) -> None:
        """Emit `committed` if the text is valid: now, or when a slow calculation ends."""
        self._task.wait_for_result(_COMMIT_TIMEOUT_SECONDS)
        self._is_commit_pending = self.is_calculating
        if self.experiment and self.text().strip() and not (self.error or self.is_calculating):
            self.committed.emit(self.experiment)

    def cancel_pending_commit(self) -> None:
        self._is_commit_pending = False

    def get_error_rect(self) -> QRect:
        """Return the rectangle around the span of `error`. An empty span is one space wide."""
        if not self.error:
            return QRect()
        text, metrics, cursor_rect = self.text(), self.fontMetrics(), self.cursorRect()
        origin = cursor_rect.center().x() + 1 - metrics.horizontalAdvance(text, self.cursorPosition())
        left, right = (origin + metrics.horizontalAdvance(text[:index]) for index in self.error.span)
        width = max(right - left, metrics.horizontalAdvance("0"))
        return QRect(left, cursor_rect.top(), width, cursor_rect.height())

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.commit_text()
            if self.error:
                announce_text(self, str(self.error))
        elif event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
            self.clearFocus()
        else:
            super().keyPressEvent(event)
            event.accept()  # an unhandled key must not reach the window, which records rolls

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in _TRANSIENT_FOCUS_REASONS:
            self.commit_text()
            self.focus_lost.emit()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.error:
            rect, color = self.get_error_rect(), QColor(theme.colors.error)
            with QPainter(self) as painter:
                painter.setClipRect(self.rect().adjusted(3, 0, -3, 0))
                painter.fillRect(rect.left(), rect.bottom(), rect.width(), theme.scale_pixels(2), color)
                painter.fillRect(rect, create_tint(theme.colors.error, 0.18))

    def _start_evaluation(self, text: str) -> None:
        self.error, self._is_commit_pending = None, False
        if text.strip():
            self._task.submit_task(partial(evaluate_expression, text), self._store_result, 0.008)
        else:
            self._task.cancel_task()
        if self.is_calculating or not text.strip():
            self.status_changed.emit()

    def _store_result(self, result: ExpressionExperiment | ExpressionError) -> None:
        if isinstance(result, ExpressionError):
            self.error = result
        else:
            self.experiment = result
        self.status_changed.emit()
        self.update()
        if self._is_commit_pending:
            self.commit_text()
