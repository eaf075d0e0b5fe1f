"""Charts as data. `dicelab.gui.charts` renders a `ChartSpec` for the screen, image files and paper.

Coordinates are data values, also on logarithmic and percent axes. Line widths and marker radii are pixels at
text scale 1. Specs compare by value if their coordinates are tuples.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from fractions import Fraction

from dicelab.i18n import gettext, localize_number
from dicelab.presentation.formatting import format_labeled_value, join_numbers
from dicelab.presentation.ticks import Ticks
from dicelab.probability.arrays import CountArray, FloatArray

type Values = Sequence[float | Fraction] | FloatArray | CountArray

_MAX_DESCRIBED_POINTS = 13


class ColorRole(Enum):
    """The meaning of a color. Each value is the name of a theme color."""

    BAR = "bar"  # observed values, as areas
    OBSERVED = "accent"  # observed values, as lines and markers; selected bars
    EXACT = "exact"
    BAND = "band"
    LOADED = "loaded"
    TEXT = "text"
    MUTED = "muted"
    FAINT = "border"
    SUCCESS = "success"
    ALERT = "error"


class LineStyle(Enum):
    SOLID = auto()
    DASHED = auto()
    DOTTED = auto()


class Marker(Enum):
    CIRCLE = auto()
    HOLLOW_CIRCLE = auto()
    DIAMOND = auto()
    SQUARE = auto()
    TRIANGLE = auto()
    CROSS = auto()
    RING = auto()  # transparent, and large enough to enclose another marker


class Scale(Enum):
    LINEAR = auto()
    COUNT = auto()  # integer ticks
    DISCRETE = auto()  # integer ticks; markers and intervals shrink to the distance between integers
    PERCENT = auto()  # 0.5 is labeled 50%
    LOG = auto()


@dataclass(frozen=True)
class Axis:
    """An axis. Without `limits` it fits the series and `include`; without `ticks` it has round values.

    Only bars, bands and intervals are clipped to `limits`. Explicit `ticks` are thinned where they would
    overlap, and the last is always kept. `short_title` replaces a `title` that does not fit.
    """

    title: str = ""
    scale: Scale = Scale.LINEAR
    _: KW_ONLY
    limits: tuple[float, float] | None = None
    include: tuple[float, ...] = ()
    ticks: Ticks | None = None
    short_title: str = ""
    is_visible: bool = True
    has_grid: bool = True  # y axis only


@dataclass(frozen=True, kw_only=True)
class Series:
    """Base class of chart content. A series with a `name` is in the legend.

    `short_name` replaces `name` if the legend would otherwise wrap.
    """

    name: str = ""
    short_name: str = ""
    color: ColorRole = ColorRole.TEXT


@dataclass(frozen=True)
class XYSeries(Series):
    """A series of points. `labels` is empty, or has one text per point to show above it."""

    x: Values
    y: Values
    _: KW_ONLY
    labels: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Bars(XYSeries):
    """Bars from zero, `width` x units wide. A bar that exceeds the y limit ends in a point.

    The bars at the x values in `selected` are darker and underlined.
    """

    color: ColorRole = ColorRole.BAR
    width: float = 0.8
    is_outlined: bool = False
    selected: frozenset[float] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Points(XYSeries):
    """Unconnected markers. With `has_stems`, a vertical line joins each to zero."""

    marker: Marker = Marker.CIRCLE
    radius: float = 6.5
    has_stems: bool = False


@dataclass(frozen=True, kw_only=True)
class Line(XYSeries):
    """A polyline. Markers are thinned where they would overlap. `is_filled` tints the enclosed area."""

    style: LineStyle = LineStyle.SOLID
    width: float = 2
    marker: Marker | None = None
    radius: float = 6
    is_filled: bool = False


@dataclass(frozen=True)
class Band(Series):
    """The area between `low` and `high`. With `as_error_bars`, capped error bars if there is space."""

    x: Values
    low: Values
    high: Values
    _: KW_ONLY
    color: ColorRole = ColorRole.BAND
    as_error_bars: bool = False


@dataclass(frozen=True)
class Intervals(Series):
    """A segment from `low` to `high` at each of `positions`, which are y values if `is_horizontal`."""

    positions: Values
    low: Values
    high: Values
    _: KW_ONLY
    width: float = 4
    is_horizontal: bool = False


@dataclass(frozen=True)
class ReferenceLine(Series):
    """A line across the plot at y = `value`, or at x = `value` if `is_vertical`."""

    value: float
    _: KW_ONLY
    is_vertical: bool = False
    style: LineStyle = LineStyle.DASHED
    width: float = 2


@dataclass(frozen=True)
class Arrow(Series):
    """A labeled horizontal arrow from x = `start` to x = `end`."""

    start: float
    end: float
    y: float
    label: str = ""
    _: KW_ONLY
    is_double_headed: bool = False


@dataclass(frozen=True)
class Highlight(Series):
    """A shaded column, `width` x units wide, with `text` in a box beside it."""

    x: float
    text: str = ""
    width: float = 1


@dataclass(frozen=True)
class Note(Series):
    """A message along the top of the plot area."""

    text: str
    is_prominent: bool = False


@dataclass(frozen=True)
class ChartSpec:
    """A chart. `series` are listed in the legend and drawn in order, but with bands and solid bars behind."""

    series: Sequence[Series] = ()
    x_axis: Axis = Axis()
    y_axis: Axis = Axis()
    _: KW_ONLY
    title: str = ""
    description: str = ""

    def get_description(self) -> str:
        """Return the text for screen readers: `description`, or else the points and arrow labels."""
        return self.description or ". ".join(
            [self._describe_points(series) for series in self.series if isinstance(series, XYSeries)]
            + [series.label for series in self.series if isinstance(series, Arrow) and series.label]
        )

    def _describe_points(self, series: XYSeries) -> str:
        # Translators: A point of a chart, for screen readers: “0.25 at 7”.
        template, x_format = (gettext("{y} at {x}"), "g") if self.y_axis.is_visible else ("{x}", ".3g")
        points = [
            template.format(x=localize_number(f"{float(x):{x_format}}"), y=localize_number(f"{float(y):.3g}"))
            for x, y in zip(series.x, series.y, strict=True)
        ]
        if len(points) > _MAX_DESCRIBED_POINTS:
            points = [gettext("{first} to {last}").format(first=points[0], last=points[-1])]
        return format_labeled_value(series.name or gettext("Values"), join_numbers(dict.fromkeys(points)))
