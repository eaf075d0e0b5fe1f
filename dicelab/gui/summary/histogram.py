"""The live histogram, whose bars can be read and selected with the mouse and the keyboard."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast, override

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from dicelab.experiments import EXPRESSION_TOPIC
from dicelab.gui.charts.view import ChartView
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.view_options import ExactOverlay
from dicelab.gui.widgets.controls import announce_text
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.presentation.binning import OutcomeBins
from dicelab.presentation.chart_spec import Bars, ChartSpec, ColorRole, Highlight, Note, Series
from dicelab.presentation.cumulative import CumulativeMode
from dicelab.presentation.formatting import format_signed
from dicelab.presentation.histogram_chart import build_histogram, get_plotted_bins
from dicelab.presentation.histogram_text import describe_bar
from dicelab.probability.arrays import CountArray

_EVENT_SYMBOLS = frozenset("<>=≤≥-−")
_LATEST_ROLL_MS = 900
_MIN_WHISKER_TRIALS = 10  # with fewer, the whiskers fill the plot and hide the bars
_MAX_MARKED_REAL_ROLLS = 6  # phones deliver several rolls at once; more is an import


class HistogramView(ChartView):
    """A click or Enter toggles a bar of the event. Dragging or Shift with an arrow selects a range."""

    text_typed = Signal(str)  # the start of an event such as '10+', '<4' or 'even'

    def __init__(self, context: AppContext) -> None:
        super().__init__(gettext("Histogram"))
        self._context = context
        self.highlighted_outcome: int | None = None  # the first outcome of the highlighted bar
        self.description = ""
        self._anchor_outcome: int | None = None  # the bar at which a range starts
        self._is_dragging = False
        self._previous_data: DataSet | None = None
        self._latest_counts: CountArray | None = None  # of the rolls just added
        self._latest_timer = QTimer(self, singleShot=True, interval=_LATEST_ROLL_MS)
        self._latest_timer.timeout.connect(self._unmark_latest_rolls)
        self.viewport().setMouseTracking(True)

    def update_spec(self, *, with_marks: bool = True) -> None:
        selection, options = self._context.selection, self._context.view_options
        data = selection.data_set
        is_loaded_only = bool(data.face_weights) and options.exact_overlay is ExactOverlay.LOADED
        spec = build_histogram(
            data,
            show_proportions=self._context.lab.settings.show_proportions,
            show_fair=not options.hide_exact and not is_loaded_only,
            show_loaded=not options.hide_exact and options.exact_overlay is not ExactOverlay.FAIR,
            selected=self._context.displayed_event,
            mode=options.cumulative_mode,
            show_whiskers=options.show_whiskers and data.trial_count >= _MIN_WHISKER_TRIALS,
            overlays=options.overlay_series,
            comparisons=self._context.visible_comparisons,
        )
        marks = [*self._build_latest_marks(spec), *self._build_annotations()] if with_marks else []
        self.set_spec(replace(spec, series=[*spec.series, *marks], description=self.description))

    @override
    def render(self, *args: Any, **kwargs: Any) -> None:
        """Paint the histogram for export, without the marks and hints that only make sense on screen."""
        self.update_spec(with_marks=False)
        super().render(*args, **kwargs)
        self.update_spec()

    def mark_latest_rolls(self) -> None:
        """Mark the bars that grew since the previous call, if the data set gained single rolls."""
        previous, data = self._previous_data, self._context.selection.data_set
        if data is previous:
            return
        self._previous_data, self._latest_counts = data, None
        if previous is None or _get_source_key(previous) != _get_source_key(data):
            return
        max_count = _MAX_MARKED_REAL_ROLLS if data.kind is DataSetKind.CLASS else 1
        is_single = 0 < data.trial_count - previous.trial_count <= max_count
        if is_single and (added_counts := data.counts - previous.counts).min() >= 0:
            self._latest_counts = added_counts
            self._latest_timer.start()

    def describe_outcome(self, outcome: int) -> str:
        exact = None if self._context.view_options.hide_exact else self._context.exact_distribution
        return describe_bar(
            self._context.selection.data_set,
            exact,
            self._get_bar_outcomes(outcome),
            self._context.view_options.cumulative_mode,
        )

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        bins, x = self._get_bins(), self.map_to_data(event.position())[0]
        if event.buttons() & Qt.MouseButton.LeftButton and self._anchor_outcome is not None:
            indices = np.flatnonzero(bins.is_possible)
            outcome = bins.get_outcomes(int(indices[np.abs(bins.centers[indices] - x).argmin()]))[0]
            if outcome != self.highlighted_outcome:
                self._is_dragging = True
                self._select_range(self._anchor_outcome, outcome)
                self._highlight_outcome(outcome)
            return
        area = self.get_plot_area()
        area.setBottom(area.bottom() + theme.scale_pixels(20))  # includes the tick labels
        index = bins.find_bin(x) if area.contains(event.position()) else None
        self._highlight_outcome(None if index is None else bins.get_outcomes(index)[0])

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._anchor_outcome, self._is_dragging = None, False
        self.mouseMoveEvent(event)
        if event.button() is Qt.MouseButton.LeftButton:
            self._anchor_outcome = self.highlighted_outcome

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._anchor_outcome is not None and not self._is_dragging:
            self._toggle_highlighted_outcome()
        self._anchor_outcome = None

    @override
    def leaveEvent(self, event: QEvent) -> None:
        self._highlight_outcome(None)

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._highlight_outcome(None)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        bins, current = self._get_bins(), self.highlighted_outcome
        outcomes = [bins.get_outcomes(index)[0] for index in range(len(bins)) if bins.is_possible[index]]
        match event.key():
            case Qt.Key.Key_Left | Qt.Key.Key_Right if current is not None:
                index = bisect_left(outcomes, current) + (1 if event.key() == Qt.Key.Key_Right else -1)
            case Qt.Key.Key_Left | Qt.Key.Key_Right | Qt.Key.Key_Home:
                index = 0
            case Qt.Key.Key_End:
                index = len(outcomes)
            case Qt.Key.Key_Return | Qt.Key.Key_Enter | Qt.Key.Key_Space if current is not None:
                return self._toggle_highlighted_outcome()
            case Qt.Key.Key_Delete:
                return self._context.selection.clear_event()
            case _ if event.text() in _EVENT_SYMBOLS or event.text().isalnum():
                return self.text_typed.emit(event.text())
            case _:
                return super().keyPressEvent(event)
        target = outcomes[min(max(index, 0), len(outcomes) - 1)]
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._anchor_outcome = None
        else:
            if self._anchor_outcome is None or current is None:
                self._anchor_outcome = target if current is None else current
            self._select_range(self._anchor_outcome, target)
        self._highlight_outcome(target)
        return announce_text(self, self.describe_outcome(target))

    def _get_bins(self) -> OutcomeBins:
        return get_plotted_bins(self._context.selection.data_set, self._context.visible_comparisons)

    def _build_annotations(self) -> list[Series]:
        data, outcome = self._context.selection.data_set, self.highlighted_outcome
        if outcome is not None and (index := (bins := self._get_bins()).find_bin(outcome)) is not None:
            return [Highlight(bins.centers[index], self.describe_outcome(outcome), bins.width)]
        if data.trial_count or self._context.view_options.overlay_series:
            return []
        if self._context.selection.topic is EXPRESSION_TOPIC:  # its field may take the keys
            hint = gettext("Click Roll, or use “Type real rolls”")
        elif data.kind is DataSetKind.SIMULATION:
            hint = gettext("Press Space to roll, or type a real roll")
        else:
            hint = gettext("Type a digit to enter a real roll")
        return [Note(hint, is_prominent=True, color=ColorRole.OBSERVED)]

    def _highlight_outcome(self, outcome: int | None) -> None:
        if outcome != self.highlighted_outcome:
            self.highlighted_outcome = outcome
            self.update_spec()

    def _build_latest_marks(self, spec: ChartSpec) -> list[Series]:
        if self._latest_counts is None or self._previous_data is not self._context.selection.data_set:
            return []
        bars, added_counts = cast("Bars", spec.series[0]), self._get_bins().sum_values(self._latest_counts)
        indices = np.flatnonzero(added_counts)
        x, y = (np.asarray(values, float)[indices] for values in (bars.x, bars.y))
        labels = [format_signed(count) for count in added_counts[indices].tolist()]
        return [Bars(x, y, labels=labels, width=bars.width, color=ColorRole.TEXT, is_outlined=True)]

    def _unmark_latest_rolls(self) -> None:
        self._latest_counts = None
        self.update_spec()

    def _toggle_highlighted_outcome(self) -> None:
        if (outcome := self.highlighted_outcome) is None:
            return
        event, outcomes = self._context.displayed_event, self._get_counted_outcomes(outcome, outcome)
        if self._context.view_options.cumulative_mode is CumulativeMode.EXACTLY:
            outcomes = event - outcomes if event & outcomes else event | outcomes
        self._context.selection.select_event(frozenset() if outcomes == event else outcomes)

    def _select_range(self, anchor_outcome: int, outcome: int) -> None:
        """Select the bars from `anchor_outcome` to `outcome`. An end bar includes the unplotted tail."""
        if self._context.view_options.cumulative_mode is not CumulativeMode.EXACTLY:
            anchor_outcome = outcome
        first, last = sorted((anchor_outcome, outcome))
        bins, support = self._get_bins(), self._context.selection.experiment.support
        if first < last:
            first = support[0] if bins.find_bin(first) == 0 else first
            last = support[-1] if bins.find_bin(last) == len(bins) - 1 else last
        self._context.selection.select_event(self._get_counted_outcomes(first, last))

    def _get_counted_outcomes(self, first: int, last: int) -> frozenset[int]:
        """Return the outcomes that the bars of the outcomes `first` to `last` count."""
        support, mode = self._context.selection.experiment.support, self._context.view_options.cumulative_mode
        first, last = self._get_bar_outcomes(first)[0], self._get_bar_outcomes(last)[-1]
        return frozenset(support[mode.get_indices(support, first, last)])

    def _get_bar_outcomes(self, outcome: int) -> Sequence[int]:
        bins = self._get_bins()
        return [outcome] if (index := bins.find_bin(outcome)) is None else bins.get_outcomes(index)


def _get_source_key(data: DataSet) -> object:
    """Return a value that stays equal while trials are added to `data`."""
    source = data.simulation.config if data.simulation else data.kind is DataSetKind.TEAM and data.teams[0].id
    return data.experiment, data.kind, source
