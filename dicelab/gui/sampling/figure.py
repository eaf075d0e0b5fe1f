"""The charts of the Samples panel: the latest sample, above the distribution of its statistic."""

from dataclasses import replace
from typing import override

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from dicelab.experiments.simulation import Simulation
from dicelab.gui.charts.export import set_export_caption
from dicelab.gui.charts.view import ChartView
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.view_options import ExactOverlay
from dicelab.gui.widgets.controls import create_column
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_count, format_plural, gettext
from dicelab.lab.data_set import DataSet
from dicelab.lab.self_check import Quantity, get_hidden_quantities
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.chart_spec import ChartSpec, ColorRole, LineStyle
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.presentation.formatting import format_number
from dicelab.presentation.histogram_chart import build_histogram
from dicelab.presentation.sampling_charts import (
    build_interval_chart,
    build_sampling_chart,
    mark_latest_sample,
)
from dicelab.probability.counting import count_outcomes
from dicelab.statistics.sampling import ConfidencePercent, SampleRun, Statistic

_ANIMATION_DURATION_MS = 600
_MIN_TWO_CHART_HEIGHT = 320  # pixels, at text scale 1


class SamplesFigure(QWidget):
    def __init__(self, context: AppContext, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self.sample_chart = ChartView(gettext("Latest sample"))
        self.distribution_chart = ChartView(gettext("Sampling distribution"))
        self.interval_chart = ChartView(gettext("Intervals"))
        self.animation = QVariantAnimation(
            self, startValue=0.0, endValue=1.0, duration=_ANIMATION_DURATION_MS
        )
        self.animation.setEasingCurve(QEasingCurve.Type.InQuad)
        self.animation.valueChanged.connect(self._show_frame)
        self._run: SampleRun | None = None
        self._final_spec = self._animated_spec = ChartSpec()
        self._latest_value: float | None = None
        self.setLayout(layout := create_column())
        for chart, stretch in (self.sample_chart, 2), (self.distribution_chart, 3), (self.interval_chart, 1):
            chart.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            layout.addWidget(chart, stretch)
        set_export_caption(self, self._format_caption)
        self.hide()

    def _format_caption(self) -> str:
        if not (run := self._run):
            return ""
        return format_plural(
            "{experiment}: {count} sample, N = {size}",
            "{experiment}: {count} samples, N = {size}",
            run.sample_count,
            experiment=format_experiment_title(run.config.simulation.experiment),
            size=format_count(run.config.size),
        )

    def show_distribution(self, run: SampleRun, *, show_normal: bool, show_teams: bool) -> None:
        """Show `run`. If it has one sample more than the previous one, animate that sample's marker."""
        context, config, previous = self._context, run.config, self._run
        counts = count_outcomes(run.latest_outcomes, config.exact.support)
        value = config.compute_statistic(counts) if run.sample_count else None
        self._run, self._latest_value = run, None if value is None else float(value)
        data = DataSet.from_simulation(
            Simulation(config.simulation, counts, run.latest_outcomes, np.empty(0, int))
        )
        self.sample_chart.set_spec(self._build_sample_chart(run, data))
        quantity = Quantity.VARIANCE if config.statistic is Statistic.VARIANCE else Quantity.MEAN
        teams = [
            team
            for team in context.lab.get_teams(config.simulation.experiment)
            if show_teams and quantity not in get_hidden_quantities(context.lab.settings, team)
        ]
        self._final_spec = spec = build_sampling_chart(
            run,
            teams=teams,
            show_exact=not context.view_options.hide_exact,
            show_normal=show_normal,
        )
        if run is not previous:
            self.animation.stop()
            is_next = previous and previous.config == config and run.sample_count == previous.sample_count + 1
            if previous and is_next and value is not None and context.simulator.animation_enabled:
                # Until the animation ends, the bars are those of the previous run.
                old_bars = [
                    each for each in build_sampling_chart(previous).series if isinstance(each, charts.Bars)
                ]
                self._animated_spec = replace(spec, series=[*old_bars, *spec.series[len(old_bars) :]])
                self.animation.start()
        is_animating = self.animation.state() is QVariantAnimation.State.Running
        self._show_frame(self.animation.currentValue() if is_animating else 1)
        self._select_charts(shows_intervals=False)

    def show_intervals(self, run: SampleRun, confidence: ConfidencePercent) -> None:
        self._run = run
        show_exact = not self._context.view_options.hide_exact
        self.interval_chart.set_spec(build_interval_chart(run, confidence, show_exact=show_exact))
        self._select_charts(shows_intervals=True)

    def _select_charts(self, *, shows_intervals: bool) -> None:
        """Show the intervals or the sampling distribution, with the latest sample if there is room."""
        has_room = self.height() >= theme.scale_pixels(_MIN_TWO_CHART_HEIGHT)
        self.sample_chart.setVisible(has_room and not shows_intervals)
        self.distribution_chart.setVisible(not shows_intervals)
        self.interval_chart.setVisible(shows_intervals)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._select_charts(shows_intervals=self.distribution_chart.isHidden())

    def _show_frame(self, fraction: float) -> None:
        spec = self._final_spec
        if self._latest_value is not None:
            spec = mark_latest_sample(spec, self._latest_value, fraction)
            if fraction < 1:
                marker = spec.series[len(self._final_spec.series) :]
                spec = replace(spec, series=[*self._animated_spec.series, *marker])
        self.distribution_chart.set_spec(spec)

    def _build_sample_chart(self, run: SampleRun, data: DataSet) -> ChartSpec:
        config, options, value = run.config, self._context.view_options, self._latest_value
        is_fair = config.exact is data.fair_distribution
        overlays: list[charts.Series] = []
        title = gettext("No samples yet")
        if run.sample_count:
            template = {
                Statistic.MEAN: gettext("Sample {number}: mean {value}"),
                Statistic.VARIANCE: gettext("Sample {number}: variance {value}"),
                Statistic.COUNT: gettext("Sample {number}: count {value}"),
            }[config.statistic]
            title = template.format(number=format_count(run.sample_count), value=format_number(value))
        if value is not None and config.statistic is Statistic.MEAN:
            overlays.append(
                charts.ReferenceLine(
                    value,
                    name=gettext("Mean"),
                    is_vertical=True,
                    color=ColorRole.OBSERVED,
                    style=LineStyle.SOLID,
                )
            )
        spec = build_histogram(
            data,
            show_fair=not options.hide_exact and (is_fair or options.exact_overlay is ExactOverlay.BOTH),
            show_loaded=not (options.hide_exact or is_fair),
            selected=config.event,
            overlays=overlays,
        )
        series = [each for each in spec.series if not isinstance(each, charts.Band)]
        return replace(spec, series=series, title=title, description=title)
