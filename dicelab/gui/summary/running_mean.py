"""The panel that plots the running mean or the running proportion of the event."""

from dataclasses import replace
from functools import partial
from typing import override

import numpy as np

from dicelab.gui.charts.view import ChartView
from dicelab.gui.state.context import AppContext
from dicelab.gui.summary.plot_panel import PlotPanel
from dicelab.gui.widgets.background_task import KeyedTask
from dicelab.gui.widgets.controls import create_column, create_label, create_wrapping_row
from dicelab.gui.widgets.fitted_text import NoteLabel
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.i18n import gettext
from dicelab.lab.data_set import DataSet
from dicelab.lab.running_proportion import compute_running_proportion, replay_event_totals
from dicelab.lab.self_check import Quantity
from dicelab.presentation.chart_spec import Axis, ChartSpec, Note
from dicelab.presentation.event_text import describe_observed_proportion, get_event_probability
from dicelab.presentation.formatting import format_decimal, format_number
from dicelab.presentation.running_mean_chart import build_running_mean_chart, build_running_proportion_chart
from dicelab.probability.arrays import CountArray

_NO_TOTALS: CountArray = np.empty(0, np.int64)


class RunningMeanPanel(PlotPanel[ChartView]):
    """Plots the mean or, once there is an event and the user asks for it, the proportion of that event."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, ChartView(gettext("Running mean")))
        self._description = ""
        self._replay_task = KeyedTask[object, CountArray](self, self._update_chart_if_visible)
        self._title_label, self._band_label = create_label(role="title"), NoteLabel()
        self.statistic_control = SegmentedControl(
            gettext("Running plot"), context.view_options.set_plots_proportion, "small", spacing=3
        )
        heading = create_wrapping_row(self._title_label, self.statistic_control, self._band_label)
        self.setLayout(create_column(heading, self.plot, spacing=0))

    @property
    def _plotted_event(self) -> frozenset[int]:
        return self.context.displayed_event if self.context.view_options.plots_proportion else frozenset()

    @override
    def refresh_view(self) -> None:
        context, data, event = self.context, self.context.selection.data_set, self._plotted_event
        self.statistic_control.set_options([(gettext("Mean"), False), (gettext("Event"), True)], bool(event))
        self.statistic_control.setVisible(bool(context.displayed_event))
        if event:
            title = gettext("Running proportion")
            band = gettext("band: {mean} ± 2σ/√N").format(mean="p")
            self._description = describe_observed_proportion(data, event)
        else:
            title = gettext("Running mean")
            # Translators: The shaded area of a chart.
            band = gettext("band: {mean} ± 2σ/√N").format(mean=format_number(context.exact_distribution.mean))
            self._description = data.experiment.select_by_unit(
                roll=gettext("The mean after each roll. It is now {mean}."),
                game=gettext("The mean after each game. It is now {mean}."),
            ).format(mean=format_decimal(data.statistics.mean))
        self._title_label.setText(title)
        self.plot.setAccessibleName(title)
        self._band_label.setText("" if context.view_options.hide_exact else band)
        self.update_chart()

    @override
    def update_chart(self) -> None:
        data, event = self.context.selection.data_set, self._plotted_event
        exact = None if self.context.view_options.hide_exact else self.context.exact_distribution
        if event:
            path = compute_running_proportion(data, event, self._request_replayed_totals(data, event))
            probability = get_event_probability(exact, event) if exact else None
            spec = build_running_proportion_chart(data, path, probability)
        elif Quantity.MEAN in self.context.hidden_quantities:
            self._description = gettext("Hidden until you have calculated the mean.")
            spec = ChartSpec([Note(self._description)], Axis(is_visible=False), Axis(is_visible=False))
        else:
            spec = build_running_mean_chart(data, exact)
        self.plot.set_spec(replace(spec, description=self._description))

    def _request_replayed_totals(self, data: DataSet, event: frozenset[int]) -> CountArray:
        """Return the totals of `event` in the simulation, or none until they have been replayed."""
        if not data.simulation:
            return _NO_TOTALS
        key = data.simulation.config, event
        self._replay_task.request_result(key, partial(replay_event_totals, *key))
        return _NO_TOTALS if (totals := self._replay_task.result) is None else totals
