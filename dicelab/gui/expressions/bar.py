"""The controls above the histogram of the Any dice tab."""

from dataclasses import replace
from functools import cached_property, partial
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.gallery import GalleryEntry
from dicelab.experiments.simulation import Simulation
from dicelab.gui.charts.view import ChartView
from dicelab.gui.expressions.field import ExpressionField
from dicelab.gui.expressions.status import ExpressionStatus
from dicelab.gui.figures.outcome_grid_view import OutcomeGridView
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.state.selection import PanelId
from dicelab.gui.widgets.controls import (
    add_choice_action,
    create_button,
    create_column,
    create_paragraph,
    create_row,
    escape_mnemonics,
    set_optional_text,
)
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSet
from dicelab.presentation.chart_spec import Bars, ColorRole, Note
from dicelab.presentation.comparison import describe_moments
from dicelab.presentation.cumulative import CumulativeMode
from dicelab.presentation.formatting import elide_text
from dicelab.presentation.histogram_chart import build_histogram
from dicelab.presentation.outcome_grid import OutcomeGrid, has_outcome_grid
from dicelab.statistics.event import parse_event
lazy from dicelab.gui.expressions.gallery_dialog import GalleryDialog

_MAX_MENU_TEXT_LENGTH = 60


class ExpressionBar(Panel):
    """Edits the selected expression. Its `figure` is the preview of an edit, or else the outcome grid."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.field = ExpressionField(gettext("Dice expression"))
        self.field.setToolTip(gettext("F1 shows the notation"))
        self.status = ExpressionStatus(self.field)
        self.question_label = create_paragraph(role="strong")
        self.preview = ChartView(gettext("Preview"))
        self.history_button = create_button(
            # Translators: A list of the expressions that already have rolls.
            gettext("With rolls"),
            self._show_history,
            "link",
            gettext("Return to an expression that has rolls"),
        )
        self.history_menu = QMenu(self)
        self.grid_view = OutcomeGridView(context)
        self.grid_button = create_button(
            "", self._toggle_grid, "link", gettext("The result of every pair of faces")
        )
        self._shows_grid = False
        self._links = QWidget()
        self._links.setLayout(create_row(self.history_button, self.grid_button))
        self._questions: dict[str, str] = {}  # by the text of each expression chosen from the gallery
        self._shows_preview = False
        status_row = create_row((self.status, 1))
        status_row.addWidget(self._links, alignment=Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        field_row = create_row(self.field, create_button(gettext("Gallery"), self.show_gallery))
        self.setLayout(create_column(field_row, status_row, self.question_label, spacing=4))
        self.field.status_changed.connect(self.refresh_view)
        self.field.textEdited.connect(partial(self._set_preview_enabled, True))
        self.field.focus_lost.connect(partial(self._set_preview_enabled, False))
        self.field.committed.connect(self._select_experiment)
        self.field.cancelled.connect(self._reset_field)
        context.selection.experiment_changed.connect(self._reset_field)
        # A late change of expression must not redirect rolls that are being typed.
        context.roll_entry.input_changed.connect(self.field.cancel_pending_commit)
        self._reset_field()

    @cached_property
    def gallery_dialog(self) -> GalleryDialog:
        return GalleryDialog(self.window(), self._select_entry)

    def show_gallery(self) -> None:
        self.gallery_dialog.open()

    @override
    def refresh_view(self) -> None:
        experiment, draft = self.context.selection.experiment, self.field.experiment
        if not isinstance(experiment, ExpressionExperiment):
            return
        set_optional_text(self.question_label, self._questions.get(experiment.text, ""))
        self.status.label.setMinimumHeight(theme.scale_pixels(33))  # two lines, so that the plot stays still
        # A projector has little height, so there the question replaces the reading until an edit.
        is_edited = self.field.text() != experiment.text
        is_presenting = self.context.view_options.is_presenting
        self.status.setVisible(is_edited or not (is_presenting and self.question_label.text()))
        self.history_button.setVisible(any(each != experiment for each in self._get_used_experiments()))
        self.grid_button.setText(gettext("Hide grid") if self._shows_grid else gettext("Show grid"))
        self.grid_button.setVisible(has_outcome_grid(experiment))
        if draft and draft != experiment and self._shows_preview:
            self._update_preview(draft)
            self.set_figure(self.preview)
        elif self._shows_grid and has_outcome_grid(experiment):
            self.context.selection.reveal_event()
            self.grid_view.load_figure(OutcomeGrid(experiment))
            self.set_figure(self.grid_view, beside=True)
        else:
            self.set_figure(None)

    def _toggle_grid(self) -> None:
        self._shows_grid = not self._shows_grid
        self.refresh_view()

    def _set_preview_enabled(self, is_enabled: bool, *_: object) -> None:
        if is_enabled != self._shows_preview:
            self._shows_preview = is_enabled
            self.refresh_view()

    def _update_preview(self, experiment: ExpressionExperiment) -> None:
        data_set = DataSet.from_simulation(Simulation.create_empty(experiment, 0))
        spec = build_histogram(
            data_set,
            show_fair=not self.context.view_options.hide_exact,
            comparisons=self.context.visible_comparisons,
        )
        hint = (
            gettext("Preview of the last valid expression")
            if self.field.error
            else gettext("Preview. Press Enter to use it")
        )
        note = Note(hint, is_prominent=True, color=ColorRole.OBSERVED)
        moments = (
            "" if self.context.view_options.hide_exact else describe_moments(experiment.fair_distribution)
        )
        exact_series = [series for series in spec.series if not isinstance(series, Bars)]
        self.preview.set_spec(replace(spec, series=[*exact_series, note], title=moments))

    def _reset_field(self) -> None:
        experiment = self.context.selection.experiment
        if isinstance(experiment, ExpressionExperiment):
            self.status.set_default_experiment(experiment)
            self.field.reset_text(experiment.text)
        else:
            self.field.reset_text()
            self.set_figure(None)

    def _select_experiment(self, experiment: ExpressionExperiment) -> None:
        selection = self.context.selection
        if experiment == selection.experiment:
            self._reset_field()
        selection.select_experiment(experiment)

    def _select_entry(self, entry: GalleryEntry) -> None:
        selection, experiment = self.context.selection, ExpressionExperiment.from_text(entry.text)
        self._questions[experiment.text] = entry.format_question()
        self._select_experiment(experiment)
        selection.wait_until_ready()
        mode = CumulativeMode.AT_LEAST if entry.shows_survival else CumulativeMode.EXACTLY
        self.context.view_options.set_cumulative_mode(mode)
        if entry.event:
            selection.select_event(parse_event(entry.event, experiment.support))
        if entry.comparisons:
            comparisons = tuple(map(ExpressionExperiment.from_text, entry.comparisons))
            self.context.lab.update_settings(comparisons=comparisons)
            selection.select_panel(PanelId.COMPARE)
        elif selection.panel in (PanelId.COMPARE, PanelId.LESSON):  # both are about other expressions
            selection.select_panel(PanelId.DEVIATIONS)
        self.refresh_view()

    def _get_used_experiments(self) -> list[ExpressionExperiment]:
        """Return the expressions that have teams or simulated trials."""
        state = self.context.lab.state
        experiments = [
            *(experiment for experiment, teams in state.rosters.items() if teams),
            *(experiment for experiment, simulation in state.simulations.items() if simulation.trial_count),
        ]
        return [each for each in dict.fromkeys(experiments) if isinstance(each, ExpressionExperiment)]

    def _show_history(self) -> None:
        lab, menu = self.context.lab, self.history_menu
        menu.clear()
        for experiment in self._get_used_experiments():
            label = gettext("{expression}\t{real_count} real, {simulated_count} simulated").format(
                expression=escape_mnemonics(elide_text(experiment.text, _MAX_MENU_TEXT_LENGTH)),
                real_count=format_count(sum(team.rolls.trial_count for team in lab.get_teams(experiment))),
                simulated_count=format_count(lab.get_simulation(experiment).trial_count),
            )
            on_select = partial(self._select_experiment, experiment)
            add_choice_action(
                menu, label, on_select, is_checked=experiment == self.context.selection.experiment
            )
        menu.popup(self.history_button.mapToGlobal(self.history_button.rect().bottomLeft()))
