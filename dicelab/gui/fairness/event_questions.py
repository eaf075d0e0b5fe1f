"""The questions of the fairness panel on one event: its binomial test and the tolerance criteria."""

from dataclasses import replace
from functools import cached_property
from typing import override

from PySide6.QtWidgets import QWidget

from dicelab.gui.charts.export import set_export_caption
from dicelab.gui.charts.view import ChartView
from dicelab.gui.fairness.question import FairnessQuestion
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.event_field import EventField
from dicelab.gui.widgets.controls import (
    create_button,
    create_column,
    create_label,
    create_paragraph,
    create_wrapping_row,
    set_optional_text,
)
from dicelab.gui.widgets.line_edit import ValidatedLineEdit
from dicelab.gui.widgets.table import FittedTable
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.team_comparison import FairnessAssessment
from dicelab.presentation.event_tables import (
    TitledCounts,
    apply_threshold_setting,
    build_criteria_chart,
    build_criterion_table,
    build_event_table,
    get_criterion_name,
    get_criterion_template,
)
from dicelab.presentation.event_text import format_event_legend
from dicelab.presentation.fairness_text import describe_event_count
from dicelab.presentation.formatting import format_exact_probability, format_ratio
from dicelab.presentation.lab_text import get_data_set_title
from dicelab.presentation.summary import format_data_set_caption
from dicelab.presentation.table_spec import TableSpec
from dicelab.statistics.event import EventCount
from dicelab.statistics.tolerance import DEFAULT_CRITERIA, ToleranceCriterion, parse_threshold


def _show_comparison(table: FittedTable, spec: TableSpec) -> None:
    table.show_spec(spec, [1.3, 1, 1] if len(spec.columns) > 2 else [1, 1.3])


class CriterionView(QWidget):
    """One tolerance criterion, whose threshold is stored in the lab settings."""

    def __init__(self, context: AppContext, default_criterion: ToleranceCriterion) -> None:
        super().__init__()
        self._lab, self._default_criterion = context.lab, default_criterion
        self._setting_name = f"{default_criterion.key}_threshold"
        self._field_criterion: ToleranceCriterion | None = None
        name = get_criterion_name(default_criterion)
        self.field = ValidatedLineEdit(
            gettext("{criterion}: threshold").format(criterion=name), self._store_threshold
        )
        self.table = FittedTable(gettext("{criterion}: verdicts").format(criterion=name))
        prefix, _, suffix = get_criterion_template(default_criterion).partition("{threshold}")
        statement = create_wrapping_row(
            create_label(prefix.strip()), self.field, create_label(suffix.strip()), None, spacing=5
        )
        self.setLayout(create_column(statement, self.field.error_label, self.table, spacing=1))

    @property
    def criterion(self) -> ToleranceCriterion:
        return apply_threshold_setting(self._default_criterion, self._lab.settings)

    def show_counts(self, counts: TitledCounts) -> None:
        criterion = self.criterion
        if criterion != self._field_criterion:
            self._field_criterion = criterion
            self.field.reset_text(format_ratio(criterion.threshold))
        self.field.setFixedWidth(theme.scale_pixels(54))
        spec = build_criterion_table(criterion, counts)
        if not self.field.is_valid:
            spec = spec.mask_columns(spec.column_ids[1:], "–")
        _show_comparison(self.table, spec)

    def _store_threshold(self, text: str) -> None:
        self._field_criterion = replace(self._default_criterion, threshold=parse_threshold(text))
        self._lab.update_settings(**{self._setting_name: self._field_criterion.threshold})


class _EventCountQuestion(FairnessQuestion):
    """A question on the count of the selected event. `results` is hidden while that cannot be tested."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._selection = context.selection
        self.field = EventField(context.selection)
        self.field.validity_changed.connect(self.refresh_requested)
        # Translators: Followed by a field with results, such as “7” or “5–9”.
        self.heading = create_wrapping_row(create_label(gettext("Count of"), "strong"), self.field)
        self.advice_label, self.results = create_paragraph(), QWidget()
        self.column = create_column(
            self.heading, self.field.error_label, self.results, self.advice_label, None, spacing=4
        )
        self.setLayout(self.column)

    @override
    def show_assessment(self, assessment: FairnessAssessment) -> None:
        self._selection.reveal_event()
        data, event = assessment.data, self._selection.event_outcomes if self.field.is_valid else ()
        count = data.get_event_count(event)
        counts = self._get_compared_counts() if count.null_distribution.variance else []
        set_optional_text(self.advice_label, "" if counts else self._describe_untestable_count(count))
        self.results.setVisible(bool(counts))
        self.show_counts(count, counts)

    def show_counts(self, count: EventCount, counts: TitledCounts) -> None:
        """Display the `count` in the selected data set, and the compared `counts`, which may be empty."""
        raise NotImplementedError

    def _get_compared_counts(self) -> TitledCounts:
        """Count the event in the selected data set or, among several teams, in the team and the class."""
        selection, data_sets = self._selection, [self._selection.data_set]
        if (
            data_sets[0].kind in (DataSetKind.TEAM, DataSetKind.CLASS)
            and len(selection.teams) > 1
            and selection.team
        ):
            data_sets = [
                DataSet.from_team(selection.team),
                DataSet.from_class(selection.experiment, selection.teams, selection.section),
            ]
        return [
            (get_data_set_title(data), data.get_event_count(selection.event_outcomes))
            for data in data_sets
            if data.trial_count
        ]

    def _describe_untestable_count(self, count: EventCount) -> str:
        if not count.probability:
            return gettext("Type the results to count, or click their bars.")
        if count.probability == 1:
            return gettext("That always happens, so there is nothing to test.")
        return self._selection.experiment.select_by_unit(
            roll=gettext("No rolls yet."), game=gettext("No games yet.")
        )


class EventQuestion(_EventCountQuestion):
    """The observed against the expected count, and the binomial test."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.probability_label, self.explanation_label = create_paragraph(role="exact"), create_paragraph()
        self.table = FittedTable(gettext("Observed and expected count"))
        self.results.setLayout(create_column(self.explanation_label, self.table, spacing=4))
        self.column.insertWidget(self.column.indexOf(self.results), self.probability_label)

    @override
    def show_counts(self, count: EventCount, counts: TitledCounts) -> None:
        data = self._selection.data_set
        probability = format_exact_probability(
            count.probability, rounded=data.fair_distribution.is_approximate
        )
        text = gettext("Chance with fair dice: {probability}").format(probability=probability)
        set_optional_text(self.probability_label, text if self.field.is_valid else "")
        if counts:
            self.explanation_label.setText(describe_event_count(count))
            _show_comparison(self.table, build_event_table(data.experiment, counts))


class ToleranceQuestion(_EventCountQuestion):
    """The criteria for a count that is "close enough", and how often fair dice fail each."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.criterion_views = [CriterionView(context, criterion) for criterion in DEFAULT_CRITERIA]
        for view in self.criterion_views:
            view.field.validity_changed.connect(self.refresh_requested)
            view.table.horizontalHeader().setVisible(view is self.criterion_views[0])
        advice = gettext("A good rule seldom fails fair dice, however many rolls there are.")
        self._note_label = create_paragraph(advice, "small")
        self.plot_button = create_button(
            "", self.refresh_requested.emit, "link", gettext("How often fair dice fail each rule")
        )
        self.plot_button.setCheckable(True)
        self.heading.addWidget(self.plot_button)
        self.results.setLayout(create_column(*self.criterion_views, self._note_label, spacing=5))

    @override
    def show_counts(self, count: EventCount, counts: TitledCounts) -> None:
        is_plotted = self.plot_button.isChecked()
        self.plot_button.setText(gettext("Hide plot") if is_plotted else gettext("Plot against N"))
        self.plot_button.setEnabled(bool(counts))
        self._note_label.setVisible(not self.context.view_options.is_presenting)
        for view in self.criterion_views if counts else ():
            view.show_counts(counts)
        self.figure = self._chart_view if counts and is_plotted else None
        if self.figure:
            criteria = [view.criterion for view in self.criterion_views if view.field.is_valid]
            self._chart_view.set_spec(build_criteria_chart(self._selection.experiment, criteria, counts))

    @cached_property
    def _chart_view(self) -> ChartView:
        view = ChartView(gettext("How often fair dice fail each rule"))
        set_export_caption(view, self._format_caption)
        return view

    def _format_caption(self) -> str:
        data = self._selection.data_set
        event = format_event_legend(data.fair_distribution, self._selection.event_outcomes)
        return f"{format_data_set_caption(data)} · {event}"
