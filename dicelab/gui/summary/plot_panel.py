"""The base class of panels whose chart follows a running simulation frame by frame."""

from dicelab.gui.charts.export import set_export_caption
from dicelab.gui.charts.view import ChartView
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.presentation.summary import format_data_set_caption


class PlotPanel[V: ChartView](Panel):
    def __init__(self, context: AppContext, plot: V) -> None:
        super().__init__(
            context, context.view_options.overlay_series_changed, context.selection.panel_changed
        )
        self.plot = plot
        set_export_caption(self, self.format_caption)
        context.selection.data_set_advanced.connect(self._update_chart_if_visible)

    def format_caption(self) -> str:
        """Return the caption of the exported chart."""
        return format_data_set_caption(self.context.selection.data_set)

    def update_chart(self) -> None:
        """Set the spec of `plot`. Unlike `refresh_view`, this is called on every frame."""
        raise NotImplementedError

    def _update_chart_if_visible(self) -> None:
        if self.isVisible():
            self.update_chart()
