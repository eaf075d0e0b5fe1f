"""The panel that holds the histogram, its controls and the event bar."""

from typing import override

from dicelab.gui.state.context import AppContext
from dicelab.gui.state.selection import PanelId
from dicelab.gui.state.view_options import ExactOverlay
from dicelab.gui.summary.event_bar import EventBar
from dicelab.gui.summary.histogram import HistogramView
from dicelab.gui.summary.plot_panel import PlotPanel
from dicelab.gui.widgets.controls import create_button, create_column, create_row
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.i18n import gettext
from dicelab.presentation.comparison import COMPARISON_STYLES
from dicelab.presentation.cumulative import CumulativeMode
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.presentation.histogram_text import describe_histogram


class HistogramPanel(PlotPanel[HistogramView]):
    """The histogram, with controls in its bottom corners and, once there is an event, the event bar."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, HistogramView(context))
        self.scale_button = create_button(
            "", self._toggle_proportions, "link", gettext("Show counts or proportions")
        )
        self.overlay_control = SegmentedControl(
            gettext("Exact values shown"), context.view_options.set_exact_overlay, "small", spacing=3
        )
        self.event_button = create_button(
            gettext("Event…"), self.edit_event, "link", gettext("Choose results to count (Ctrl+K)")
        )
        controls = create_row(self.event_button, self.overlay_control, None, self.scale_button)
        self.plot.setLayout(create_column(None, controls))
        self.plot.text_typed.connect(self.edit_event)
        self.event_bar = EventBar(context)
        self.event_bar.hide()
        self.event_bar.close_requested.connect(self._close_event_bar)
        self.setLayout(create_column((self.plot, 1), self.event_bar, spacing=2))
        self._is_bar_requested = False
        context.selection.replacing_simulation.connect(self._cancel_bar_request)

    @property
    def _is_lesson_event(self) -> bool:
        """Whether a lesson set the event. The event bar could then give away an answer."""
        selection, events = self.context.selection, self.context.lab.settings.events
        return (
            selection.panel is PanelId.LESSON and events.get(selection.experiment) != selection.event_outcomes
        )

    def edit_event(self, typed_text: str = "") -> None:
        """Show the event bar and focus its field. `typed_text` replaces the text of the field."""
        self._is_bar_requested = True
        self.refresh_view()
        self.event_bar.focus_field(typed_text)

    @override
    def refresh_view(self) -> None:
        data, options = self.context.selection.data_set, self.context.view_options
        shows_proportions = self.context.lab.settings.show_proportions
        self.scale_button.setText(
            gettext("Show counts") if shows_proportions else gettext("Show proportions")
        )
        self.scale_button.setVisible(bool(data.trial_count) and not options.is_presenting)
        self.overlay_control.set_options([(each.label, each) for each in ExactOverlay], options.exact_overlay)
        self.overlay_control.setVisible(
            bool(data.face_weights) and not options.hide_exact and not options.is_presenting
        )
        self._is_bar_requested |= self.event_bar.field.hasFocus()  # an emptied field stays open
        shows_bar = (
            self._is_bar_requested
            or (bool(self.context.displayed_event) and not self._is_lesson_event)
            or options.cumulative_mode is not CumulativeMode.EXACTLY
        )
        self.event_bar.setVisible(shows_bar)
        self.event_button.setVisible(not shows_bar and not options.is_presenting)
        event_width, overlay_width, scale_width = (
            0 if control.isHidden() else control.sizeHint().width() + 6
            for control in (self.event_button, self.overlay_control, self.scale_button)
        )
        self.plot.x_title_margins = event_width + overlay_width, scale_width
        instructions = gettext("Left and Right read the bars; Enter chooses one, and Shift a range.")
        self.plot.description = f"{describe_histogram(data)} {instructions}"
        self.plot.mark_latest_rolls()
        self.update_chart()

    @override
    def format_caption(self) -> str:
        """Add a line for each compared expression, whose legend entry may be only a letter."""
        lines = [
            f"{style.symbol} {style.letter}  {format_experiment_title(experiment)}"
            for style, experiment in zip(
                COMPARISON_STYLES[1:], self.context.visible_comparisons, strict=False
            )
        ]
        return "\n".join([super().format_caption(), *lines])

    @override
    def update_chart(self) -> None:
        self.plot.update_spec()

    def _cancel_bar_request(self) -> None:
        self.event_bar.field.clearFocus()
        self._is_bar_requested = False

    def _close_event_bar(self) -> None:
        self._cancel_bar_request()
        self.context.view_options.set_cumulative_mode(CumulativeMode.EXACTLY)
        self.context.selection.clear_event()
        self.refresh_view()

    def _toggle_proportions(self) -> None:
        self.context.lab.update_settings(show_proportions=not self.context.lab.settings.show_proportions)
