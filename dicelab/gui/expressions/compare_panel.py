"""The side panel that compares the selected expression with others."""

from functools import partial
from typing import override

from PySide6.QtWidgets import QWidget

from dicelab.experiments.experiment import Experiment
from dicelab.gui.expressions.field import ExpressionField
from dicelab.gui.expressions.status import ExpressionStatus
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.widgets.background_task import BackgroundTask
from dicelab.gui.widgets.controls import (
    create_button,
    create_column,
    create_label,
    create_paragraph,
    create_row,
    create_scroll_area,
    set_optional_text,
)
from dicelab.gui.widgets.table import FittedTable
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.limits import MAX_COMPARISONS
from dicelab.presentation.comparison import (
    COMPARISON_STYLES,
    ComparisonStyle,
    build_comparison_table,
    describe_moments,
)
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.presentation.formatting import elide_text
from dicelab.presentation.table_spec import TableSpec

_MAX_TITLE_LENGTH = 90


class _DistributionRow(QWidget):
    def __init__(self, style: ComparisonStyle) -> None:
        super().__init__()
        self._style = style
        self._symbol_label = create_label(f"{style.symbol} {style.letter}", "strong")
        self.title_label, self.moments_label = create_paragraph(role="strong"), create_paragraph(role="small")
        self.title_row = create_row(self._symbol_label, (self.title_label, 1))
        self.setLayout(create_column(self.title_row, self.moments_label, spacing=0))

    def show_experiment(self, experiment: Experiment, hide_exact: bool) -> None:
        self._symbol_label.setStyleSheet(f"color: {getattr(theme.colors, self._style.color.value)}")
        self.title_label.setText(elide_text(format_experiment_title(experiment), _MAX_TITLE_LENGTH))
        set_optional_text(
            self.moments_label, "" if hide_exact else describe_moments(experiment.get_distribution())
        )


class ComparePanel(Panel):
    """While this panel is open, the histogram also shows the distributions that it lists."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.field = ExpressionField(gettext("Expression to compare"))
        self.field.setPlaceholderText(gettext("Compare with…, then Enter"))
        self.status = ExpressionStatus(self.field)
        self.rows = [_DistributionRow(style) for style in COMPARISON_STYLES]
        self.remove_buttons = []
        for index, row in enumerate(self.rows[1:]):
            button = create_button(gettext("Remove"), partial(self._remove_comparison, index), "link")
            row.title_row.addWidget(button)
            self.remove_buttons.append(button)
        self.table = FittedTable(gettext("Which result is higher"))
        self._note = create_paragraph(
            gettext("All dice are fair, and each expression rolls its own."), "small"
        )
        self._task = BackgroundTask(self)
        self._shown_key: object = None
        content = create_column(self.field, self.status, *self.rows, self.table, self._note, None)
        self.setLayout(create_column(create_scroll_area(content)))
        self.field.committed.connect(self._add_comparison)
        self.field.cancelled.connect(self.field.reset_text)
        self.field.status_changed.connect(self._update_status_visibility)

    @override
    def focus_input(self) -> None:
        self.field.setFocus()  # or the digits of an expression would be recorded as real rolls

    @override
    def refresh_view(self) -> None:
        context = self.context
        experiments = context.selection.experiment, *context.lab.settings.comparisons
        hide_exact = context.view_options.hide_exact
        self._update_status_visibility()
        key = experiments, hide_exact, theme.colors, theme.scale
        if key == self._shown_key:
            return
        self._shown_key = key
        for index, row in enumerate(self.rows):
            row.setVisible(index < len(experiments))
            if index < len(experiments):
                row.show_experiment(experiments[index], hide_exact)
        self._task.cancel_task()
        self.table.hide()
        self._note.hide()
        if len(experiments) > 1 and not hide_exact:
            distributions = [experiment.get_distribution() for experiment in experiments]
            self._task.submit_task(partial(build_comparison_table, distributions), self._show_table)

    def _show_table(self, spec: TableSpec) -> None:
        self.table.show_spec(spec, (3, 5, 3))
        self.table.show()
        self._note.show()

    def _update_status_visibility(self) -> None:
        self.status.setVisible(bool(self.field.text() or not self.context.lab.settings.comparisons))

    def _add_comparison(self, experiment: Experiment) -> None:
        comparisons = self.context.lab.settings.comparisons
        if len(comparisons) == MAX_COMPARISONS:
            self.context.notify(gettext("The list is full. Remove an expression first."))
        else:
            self.field.reset_text()
            self.context.lab.update_settings(comparisons=(*comparisons, experiment))

    def _remove_comparison(self, index: int) -> None:
        comparisons = self.context.lab.settings.comparisons
        self.context.lab.update_settings(comparisons=comparisons[:index] + comparisons[index + 1 :])
