"""The Samples panel: draws repeated samples of the simulated dice, and shows how a statistic varies."""

from functools import partial
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from dicelab.gui.sampling.controller import SamplingController
from dicelab.gui.sampling.figure import SamplesFigure
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.event_field import EventField
from dicelab.gui.state.panel import Panel
from dicelab.gui.state.view_options import ExactOverlay
from dicelab.gui.widgets.combo_box import create_combo_box
from dicelab.gui.widgets.controls import (
    create_button,
    create_column,
    create_label,
    create_paragraph,
    create_row,
    create_scroll_area,
    set_optional_text,
)
from dicelab.gui.widgets.dice_editor import CountField
from dicelab.gui.widgets.segmented_control import WrappingSegmentedControl
from dicelab.gui.widgets.table import FittedTable
from dicelab.i18n import format_count, gettext
from dicelab.presentation.sampling_text import (
    build_statistic_table,
    describe_run_coverage,
    format_interval_method,
    format_run_size,
)
from dicelab.statistics.sampling import (
    CONFIDENCE_PERCENT_RANGE,
    DEFAULT_SAMPLE_SIZE,
    SAMPLE_SIZE_RANGE,
    SampleRun,
    SamplingConfig,
    Statistic,
)

_BATCH_SIZES = 100, 1_000, 100_000
_CONFIDENCE_CHOICES = None, *CONFIDENCE_PERCENT_RANGE


class SamplesPanel(Panel):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context, context.lab.simulation_changed, context.lab.teams_changed)
        self._statistic: Statistic | None = Statistic.MEAN  # None shows the intervals
        self.controller = SamplingController(self)
        self.controller.run_changed.connect(self._show_run)
        self.charts = SamplesFigure(context, self)
        self._create_widgets()
        self.set_figure(self.charts)

    def draw_samples(self, *, is_batch: bool = False) -> None:
        """Draw one sample or, if `is_batch`, a thousand."""
        self.controller.add_samples(_BATCH_SIZES[1] if is_batch else 1)

    @override
    def refresh_view(self) -> None:
        selection, statistic = self.context.selection, self._statistic
        if statistic is Statistic.COUNT:
            selection.reveal_event()
        simulation, size = selection.simulation.config, self.size_field.value()
        weights = simulation.bias.get_visible_weights(simulation.experiment.side_count)
        is_fair = self.context.view_options.exact_overlay is ExactOverlay.FAIR
        exact = simulation.experiment.get_distribution(() if is_fair else weights)
        event = selection.event_outcomes if statistic is Statistic.COUNT else frozenset()
        self.controller.set_config(
            SamplingConfig(simulation, exact, size, statistic or Statistic.MEAN, event)
        )
        options = [
            (gettext("Mean"), Statistic.MEAN),
            (gettext("Variance"), Statistic.VARIANCE),
            (gettext("Count"), Statistic.COUNT),
            (gettext("Intervals"), None),
        ]
        self.statistic_control.set_options(options, statistic)
        self._event_row.setVisible(statistic is Statistic.COUNT)
        self.method_box.setVisible(statistic is None)
        self.normal_box.setVisible(statistic in (Statistic.MEAN, Statistic.COUNT))
        self.teams_box.setVisible(statistic is not None and bool(selection.teams))
        self.normal_box.setEnabled(not self.context.view_options.hide_exact)
        self._show_run()

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        if self.controller.is_busy and not event.spontaneous():
            self.controller.stop_sampling()

    @override
    def handle_window_key(self, event: QKeyEvent) -> bool:
        """Make Space draw a sample. It would otherwise roll on a histogram that this panel covers."""
        if event.text() != " ":
            return False
        self.draw_samples()
        return True

    def _create_widgets(self) -> None:
        range_message = gettext("The sample size must be from {minimum} to {maximum}.")
        self.size_field = CountField(gettext("Sample size"), SAMPLE_SIZE_RANGE, range_message)
        self.size_field.setValue(DEFAULT_SAMPLE_SIZE)
        self.size_field.valueChanged.connect(self.refresh_view)
        self.size_field.value_rejected.connect(self.context.notify)
        self.size_field.focus_released.connect(self.size_field.clearFocus)
        self.statistic_control = WrappingSegmentedControl(
            gettext("Statistic"), self._select_statistic, "small"
        )
        self.event_field = EventField(self.context.selection)
        self._event_row = QWidget()
        self._event_row.setLayout(
            create_column(
                create_row(create_label(gettext("Count of")), self.event_field), self.event_field.error_label
            )
        )
        self.method_box = create_combo_box(
            gettext("Kind of interval"),
            lambda _: self._show_run(),
            map(format_interval_method, _CONFIDENCE_CHOICES),
        )
        self.normal_box = QCheckBox(gettext("Normal curve"))
        self.teams_box = QCheckBox(gettext("Teams with N results"))
        self.teams_box.setChecked(True)
        for check_box in self.normal_box, self.teams_box:
            check_box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            check_box.toggled.connect(self._show_run)
        draw_buttons = [
            create_button(
                gettext("Draw 1"), self.draw_samples, "primary", gettext("Draw one sample (Space)")
            ),
            *(
                create_button(
                    f"+{format_count(count)}", partial(self.controller.add_samples, count), "compact"
                )
                for count in _BATCH_SIZES
            ),
        ]
        for widget in *draw_buttons, self.method_box:
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clear_button = create_button(gettext("Clear"), self.controller.clear_samples, "link")
        self.stop_button = create_button(gettext("Stop"), self.controller.stop_sampling, "link")
        self.count_label, self.coverage_label = create_paragraph(role="strong"), create_paragraph()
        self.note_label = create_paragraph(role="small")
        self.table = FittedTable(gettext("Summary of the samples"))
        layout = create_column(
            create_row(create_label(gettext("Sample size, N"), "strong"), (self.size_field, 1)),
            self.statistic_control,
            self._event_row,
            self.method_box,
            create_row(*draw_buttons[:2]),
            create_row(*draw_buttons[2:]),
            create_row((self.count_label, 1), self.stop_button, self.clear_button),
            self.table,
            self.coverage_label,
            self.normal_box,
            self.teams_box,
            self.note_label,
            None,
        )
        self.scroll_area = create_scroll_area(layout)
        self.setLayout(create_column(self.scroll_area))

    def _select_statistic(self, statistic: Statistic | None) -> None:
        self._statistic = statistic
        self.refresh_view()

    def _show_run(self) -> None:
        if not (run := self.controller.run):
            return
        options, shows_intervals = self.context.view_options, self._statistic is None
        confidence = _CONFIDENCE_CHOICES[self.method_box.currentIndex()]
        if shows_intervals:
            self.charts.show_intervals(run, confidence)
        else:
            self.charts.show_distribution(
                run, show_normal=self.normal_box.isChecked(), show_teams=self.teams_box.isChecked()
            )
        is_drawing = run.sample_count + 1 < self.controller.target_count
        self.stop_button.setVisible(is_drawing)
        self.clear_button.setVisible(not is_drawing)
        self.clear_button.setEnabled(run.sample_count > 0)
        self.count_label.setText(format_run_size(run))
        self.table.show_spec(build_statistic_table(run, hide_exact=options.hide_exact), [1.7, 1.1, 1])
        self.table.setVisible(not shows_intervals)
        shows_coverage = shows_intervals and not options.hide_exact
        set_optional_text(
            self.coverage_label, describe_run_coverage(run, confidence) if shows_coverage else ""
        )
        set_optional_text(self.note_label, self._describe_samples(run))

    def _describe_samples(self, run: SampleRun) -> str:
        config = run.config
        if config.statistic is Statistic.VARIANCE and config.size < 2:
            return gettext("A variance needs a sample size of at least 2.")
        simulation = config.simulation
        is_fair = config.exact is simulation.experiment.get_distribution()
        sentences = []
        if not self.context.view_options.is_presenting:
            template = gettext(
                "Samples come from the simulated dice, seed {seed}. They never enter the teams."
            )
            sentences.append(template.format(seed=simulation.seed))
        if simulation.bias.is_hidden or simulation.bias.get_visible_weights(simulation.experiment.side_count):
            sentences.append(
                gettext("The exact values are those of fair dice.")
                if is_fair
                else gettext("The exact values are those of the loaded dice.")
            )
        return " ".join(sentences)
