"""The line under an expression field."""

from typing import override

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.gui.expressions.field import ExpressionField
from dicelab.gui.widgets.controls import create_column, create_paragraph, create_row, set_role
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.i18n import gettext
from dicelab.presentation.expression_text import describe_expression
from dicelab.presentation.formatting import elide_text

_BUSY_DELAY_MS = 150  # a quicker calculation shows no message, which would flicker
_MAX_TEXT_LENGTH = 240
_MAX_SUGGESTION_LENGTH = 24


class ExpressionStatus(QWidget):
    """Shows the reading in words of the expression in `field`, or its error with the corrections."""

    def __init__(self, field: ExpressionField) -> None:
        super().__init__()
        self._field = field
        self._default_experiment: ExpressionExperiment | None = None
        self.label = create_paragraph(role="small")
        self.label.setAlignment(Qt.AlignmentFlag.AlignTop)
        # Translators: Suggested corrections of an expression.
        self.suggestions = SegmentedControl(gettext("Corrections"), field.replace_text, "small")
        self._busy_timer = QTimer(self, singleShot=True, interval=_BUSY_DELAY_MS)
        self._busy_timer.timeout.connect(lambda: self._show_text(gettext("Calculating… Esc cancels.")))
        self.setLayout(create_column(self.label, create_row(self.suggestions, None), spacing=2))
        field.status_changed.connect(self._update_status)
        self._update_status()

    def set_default_experiment(self, experiment: ExpressionExperiment) -> None:
        """Set the experiment to describe while the field has no edit."""
        self._default_experiment = experiment
        self._update_status()

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._field.setFocus()  # after a click that narrowly misses the field, typing must not record rolls

    def _update_status(self) -> None:
        field = self._field
        experiment = field.experiment or self._default_experiment
        self._busy_timer.stop()
        if field.is_calculating:
            self._busy_timer.start()
        elif field.error:
            self._show_text(str(field.error), "small_error", field.error.suggestions)
        elif experiment and field.text().strip():
            self._show_text(describe_expression(experiment.expression))
        else:
            self._show_text(gettext("Type an expression such as 2d6 + 1. F1 shows the notation."))

    def _show_text(self, text: str, role: str = "small", suggestions: tuple[str, ...] = ()) -> None:
        set_role(self.label, role)
        self.label.setText(elide_text(text, _MAX_TEXT_LENGTH))
        self._field.setAccessibleDescription(text)
        self.suggestions.set_options(
            [(elide_text(suggestion, _MAX_SUGGESTION_LENGTH), suggestion) for suggestion in suggestions], None
        )
        self.suggestions.setVisible(bool(suggestions))
