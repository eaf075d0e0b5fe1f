"""The owner of the display options that are not saved with the lab."""

from collections.abc import Iterable
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from dicelab.i18n import pgettext
from dicelab.presentation.chart_spec import Series
from dicelab.presentation.cumulative import CumulativeMode


class ExactOverlay(Enum):
    """The exact distributions that loaded dice are compared with."""

    FAIR = auto()
    LOADED = auto()
    BOTH = auto()

    @property
    def label(self) -> str:
        return {
            ExactOverlay.FAIR: pgettext("dice", "Fair"),
            ExactOverlay.LOADED: pgettext("dice", "Loaded"),
            ExactOverlay.BOTH: pgettext("dice", "Both"),
        }[self]


class ViewOptions(QObject):
    exact_display_changed = Signal()  # `hide_exact`, `exact_overlay`, `cumulative_mode` or `plots_proportion`
    presenting_changed = Signal()
    overlay_series_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.exact_overlay = ExactOverlay.BOTH
        self.hide_exact = False
        self.show_whiskers = True
        self.cumulative_mode = CumulativeMode.EXACTLY
        self.plots_proportion = False  # of the event, in place of the running mean
        self.is_presenting = False
        self.overlay_series: tuple[Series, ...] = ()

    def set_overlay_series(self, series: Iterable[Series] = ()) -> None:
        """Draw `series`, whose y values are proportions, over the histogram until the experiment changes."""
        series = tuple(series)
        if series != self.overlay_series:
            self.overlay_series = series
            if series:  # they are proportions of single outcomes
                self.set_cumulative_mode(CumulativeMode.EXACTLY)
            self.overlay_series_changed.emit()

    def set_hide_exact(self, hide_exact: bool) -> None:
        self.hide_exact = hide_exact
        self.exact_display_changed.emit()

    def set_show_whiskers(self, show_whiskers: bool) -> None:
        self.show_whiskers = show_whiskers
        self.exact_display_changed.emit()

    def set_exact_overlay(self, exact_overlay: ExactOverlay) -> None:
        self.exact_overlay = exact_overlay
        self.exact_display_changed.emit()

    def set_cumulative_mode(self, cumulative_mode: CumulativeMode) -> None:
        if cumulative_mode is not self.cumulative_mode:
            self.cumulative_mode = cumulative_mode
            self.exact_display_changed.emit()

    def set_plots_proportion(self, plots_proportion: bool) -> None:
        self.plots_proportion = plots_proportion
        self.exact_display_changed.emit()

    def set_presenting(self, is_presenting: bool) -> None:
        self.is_presenting = is_presenting
        self.presenting_changed.emit()
