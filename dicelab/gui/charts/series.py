"""Draws each type of series, and its legend sample, on a `Canvas`."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from dicelab.gui.charts.canvas import Canvas
from dicelab.gui.widgets.theme import create_tint
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.chart_spec import Marker, Scale, Values
from dicelab.probability.arrays import FloatArray

_MIN_ERROR_BAR_SPACING = 9  # pixels
_MIN_MARKER_SPACING = 12
_MIN_OUTLINED_BAR_WIDTH = 6


@dataclass(frozen=True)
class AxisTransform:
    """Maps the data values `low` and `high` to the pixel coordinates `start` and `end`."""

    low: float
    high: float
    start: float
    end: float
    scale: Scale = Scale.LINEAR

    @property
    def unit_length(self) -> float:
        return abs(self.end - self.start) / (self.high - self.low)

    def map_to_pixels(self, values: Values | float, *, clip: bool = False) -> FloatArray:
        array = np.asarray(values, float)
        array = array.clip(self.low, self.high) if clip else array
        if self.scale is Scale.LOG:
            fraction = np.log(array / self.low) / np.log(self.high / self.low)
        else:
            fraction = (array - self.low) / (self.high - self.low)
        return np.asarray(self.start + fraction * (self.end - self.start))

    def map_to_pixel(self, value: float) -> float:
        return float(self.map_to_pixels(value))

    def map_to_value(self, pixel: float) -> float:
        fraction = (pixel - self.start) / (self.end - self.start)
        if self.scale is Scale.LOG:
            return float(self.low * (self.high / self.low) ** fraction)
        return self.low + fraction * (self.high - self.low)


class SeriesPainter:
    """Draws series into the plot area that the transforms `x` and `y` span."""

    def __init__(self, canvas: Canvas, x: AxisTransform, y: AxisTransform, bounds: QRectF) -> None:
        """Labels stay inside `bounds`."""
        self._canvas, self._style, self._bounds = canvas, canvas.style, bounds
        self.x, self.y = x, y
        self.area = QRectF(QPointF(x.start, y.end), QPointF(x.end, y.start))
        self._pitch = min((axis.unit_length for axis in (x, y) if axis.scale is Scale.DISCRETE), default=inf)

    def draw_series(self, series: charts.Series) -> None:
        color = self._style.get_color(series.color)
        match series:
            case charts.XYSeries() | charts.Band() if not len(series.x):
                pass
            case charts.Bars():
                self._draw_bars(series, color)
            case charts.Points():
                self._draw_points(series, color)
            case charts.Line():
                self._draw_line(series, color)
            case charts.Band():
                self._draw_band(series, color)
            case charts.Intervals():
                self._draw_intervals(series, color)
            case charts.ReferenceLine():
                self._draw_reference_line(series, color)
            case charts.Arrow():
                self._draw_arrow(series, color)
            case charts.Highlight():
                self._draw_highlight(series, color)
            case charts.Note():
                self._draw_note(series, color)

    def draw_point_labels(self, series: charts.XYSeries) -> None:
        for text, x, y in zip(series.labels, series.x, series.y, strict=False):
            self._draw_label(text, self.x.map_to_pixel(float(x)), self.y.map_to_pixel(float(y)), -1)

    def get_layer(self, series: charts.Series) -> int:
        """Return the sort key that puts bands behind bars, and bars behind error bars and all else."""
        if isinstance(series, charts.Band):
            return 2 if self.has_error_bars(series) else 0
        return 1 if isinstance(series, charts.Bars) and not series.is_outlined else 3

    def has_error_bars(self, series: charts.Series) -> bool:
        """Return whether `series` is a band that has space to be drawn as error bars."""
        return (
            isinstance(series, charts.Band) and series.as_error_bars and self._pitch >= _MIN_ERROR_BAR_SPACING
        )

    def draw_legend_sample(self, series: charts.Series, box: QRectF) -> None:
        """Draw a miniature of `series` in `box`."""
        x, y = AxisTransform(-1, 1, box.left(), box.right()), AxisTransform(0, 1, box.bottom(), box.top())
        painter = SeriesPainter(self._canvas, x, y, box)
        radius, square_width = box.height() / self._style.scale / 2.2, 2 * box.height() / box.width()
        samples: list[charts.Series] = []
        match series:
            case charts.Bars():
                samples = [replace(series, x=[0], y=[1], width=square_width, selected=frozenset())]
            case charts.Band() if self.has_error_bars(series):
                painter._pitch = box.height()
                samples = [replace(series, x=[0], low=[0], high=[1])]
            case charts.Band():
                samples = [charts.Bars([0], [1], width=square_width, color=series.color)]
            case charts.Line(marker=Marker()) if not self._style.is_print:
                pass  # the marker identifies it
            case charts.Line() | charts.ReferenceLine():
                samples = [
                    charts.ReferenceLine(0.5, color=series.color, style=series.style, width=series.width)
                ]
            case _ if not isinstance(series, charts.Points):
                samples = [charts.Line([-1, 1], [0.5, 0.5], color=series.color)]
        if isinstance(series, charts.Line | charts.Points) and series.marker:
            radius = min(series.radius, radius * (0.7 if series.marker is Marker.RING else 1))
            samples.append(charts.Points([0], [0.5], color=series.color, marker=series.marker, radius=radius))
        for sample in samples:
            painter.draw_series(sample)

    def _snap_to_pixel(self, pixels: ArrayLike) -> FloatArray:
        """Round to whole pixels, except in print."""
        return np.asarray(pixels if self._style.is_print else np.asarray(pixels).round(), float)

    def _snap_to_center(self, pixels: FloatArray) -> FloatArray:
        return self._snap_to_pixel(pixels - 0.5) + 0.5

    def _draw_bars(self, bars: charts.Bars, color: str) -> None:
        canvas, colors = self._canvas, self._style.colors
        x, y = np.asarray(bars.x, float), np.asarray(bars.y, float)
        if (stride := int(x.size / self.area.width())) > 1:  # bars that share a pixel: the tallest is drawn
            x, y = x[::stride], np.maximum.reduceat(y, np.arange(0, y.size, stride))
        x, y = x[y != 0], y[y != 0]
        width = bars.width * self.x.unit_length
        width = float(self._snap_to_pixel(max(width, 1) if width > 2.4 else np.ceil(width / 0.8)))
        left = self._snap_to_pixel(self.x.map_to_pixels(x) - width / 2)
        base = float(self._snap_to_pixel(self.y.map_to_pixels(0, clip=True)))
        top = self._snap_to_pixel(self.y.map_to_pixels(y, clip=True))
        top = np.where(y > 0, np.minimum(top, base - 1), top)  # one trial in a million is still visible
        for index in np.flatnonzero(y > self.y.high * (1 + 1e-9)):
            top[index] += round(min(width, self.area.height() / 4))
            corners = left[index] + np.array([0, width / 2, width])
            canvas.draw_polygon(corners, [top[index], self.area.top(), top[index]], color)
        if bars.is_outlined:
            right = self._snap_to_pixel(self.x.map_to_pixels(x + bars.width / 2))
            left = self._snap_to_pixel(self.x.map_to_pixels(x - bars.width / 2))
            canvas.draw_rectangles(left, right, top, base, None, canvas.create_pen(color, 1.5))
        elif self._style.is_print and width > _MIN_OUTLINED_BAR_WIDTH:
            canvas.draw_rectangles(left, left + width, top, base, color, canvas.create_pen(colors.muted, 0.6))
        else:
            canvas.draw_rectangles(left, left + width, top, base, color)
        if selected := [value for value in bars.selected if self.x.low < value < self.x.high]:
            # The underline shows the selection without color, and under an empty bar.
            is_selected = np.fromiter((value in bars.selected for value in x.tolist()), bool, x.size)
            underlines = self._snap_to_pixel(self.x.map_to_pixels(selected) - width / 2)
            left = np.concatenate([left[is_selected], underlines])
            top = np.concatenate([top[is_selected], [base + 2] * len(selected)])
            canvas.draw_rectangles(
                left, left + width, top, np.where(top > base, base + 5, base), colors.accent
            )

    def _draw_points(self, points: charts.Points, color: str) -> None:
        x = self._snap_to_center(self.x.map_to_pixels(points.x))
        y = self._snap_to_center(self.y.map_to_pixels(points.y))
        if points.has_stems:
            pen = self._canvas.create_pen(color, min(0.3 * self._pitch / self._style.scale, 2.5))
            ends = np.column_stack([y, np.full_like(y, self.y.map_to_pixel(0))]).ravel()
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            self._canvas.draw_line(x.repeat(2), ends, pen, connect="pairs")
        radius = points.radius * self._style.scale
        if x.size > 1:
            radius = min(radius, max(0.4 * self._pitch, 2 * self._style.scale))
        self._canvas.draw_markers(x, y, points.marker, radius, color)

    def _draw_line(self, line: charts.Line, color: str) -> None:
        x, y = self.x.map_to_pixels(line.x), self.y.map_to_pixels(line.y)
        if line.is_filled:
            self._canvas.draw_polygon(x, y, create_tint(color, 0.157))
        self._canvas.draw_line(x, y, self._canvas.create_pen(color, line.width, line.style))
        if line.marker:
            spacing = max(abs(x[-1] - x[0]) / (x.size - 1), 0.01) if x.size > 1 else self.area.width()
            stride = max(round(min(_MIN_MARKER_SPACING, 3 * line.radius) / spacing), 1)
            radius = min(max(spacing * stride / 4, 3), line.radius * self._style.scale)
            x, y = self._snap_to_center(x[::stride]), self._snap_to_center(y[::stride])
            self._canvas.draw_markers(x, y, line.marker, radius, color)

    def _draw_band(self, band: charts.Band, color: str) -> None:
        x = self.x.map_to_pixels(band.x)
        low, high = self.y.map_to_pixels(band.low, clip=True), self.y.map_to_pixels(band.high, clip=True)
        if self.has_error_bars(band):
            pen = self._canvas.create_pen(self._style.colors.text)
            pen.setWidthF(0.75 if self._style.is_print else round(self._style.scale))
            cap = round(min(self._pitch / 4, 6 * self._style.scale))
            x, high, low = map(self._snap_to_center, (x, high, low))
            self._canvas.draw_error_bars(x, high, low, cap, pen)
        else:
            self._canvas.draw_polygon(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]), color)

    def _draw_intervals(self, intervals: charts.Intervals, color: str) -> None:
        across, along = (self.y, self.x) if intervals.is_horizontal else (self.x, self.y)
        width = intervals.width * self._style.scale
        if len(intervals.positions) > 1:
            width = min(width, max(0.3 * self._pitch, 1))
        width = float(self._snap_to_pixel(width)) or 1
        start = self._snap_to_pixel(
            self._snap_to_center(across.map_to_pixels(intervals.positions)) - width / 2 - 0.01
        )
        low, high = (along.map_to_pixels(end, clip=True) for end in (intervals.low, intervals.high))
        if intervals.is_horizontal:
            self._canvas.draw_rectangles(low, high, start, start + width, color)
        else:
            self._canvas.draw_rectangles(start, start + width, high, low, color)

    def _draw_reference_line(self, line: charts.ReferenceLine, color: str) -> None:
        if line.is_vertical:
            x, y = [self.x.map_to_pixel(line.value)] * 2, [self.y.start, self.y.end]
        else:
            x, y = [self.x.start, self.x.end], [self.y.map_to_pixel(line.value)] * 2
        pen = self._canvas.create_pen(color, line.width, line.style)
        self._canvas.draw_line(x, y, pen, antialias=self._style.is_print)

    def _draw_arrow(self, arrow: charts.Arrow, color: str) -> None:
        start, end = self.x.map_to_pixel(arrow.start), self.x.map_to_pixel(arrow.end)
        y, half_height = self.y.map_to_pixel(arrow.y), 5 * self._style.scale
        length = min(11 * self._style.scale, abs(end - start) / 2) * (1 if end > start else -1)
        pen = self._canvas.create_pen(color, 2)
        heads = [(end, length), (start, -length)] if arrow.is_double_headed else [(end, length)]
        for tip, offset in heads:
            self._canvas.draw_polygon(
                [tip, *[tip - offset] * 2], [y, y - half_height, y + half_height], color
            )
        if not arrow.is_double_headed:
            self._canvas.draw_line([start, start], [y - half_height, y + half_height], pen)
        self._canvas.draw_line([start + length * arrow.is_double_headed, end - length], [y, y], pen)
        self._draw_label(arrow.label, (start + end) / 2, y, 1)

    def _draw_highlight(self, highlight: charts.Highlight, color: str) -> None:
        area, scale, font = self.area, self._style.scale, self._style.create_font()
        x, half_width = self.x.map_to_pixel(highlight.x), max(highlight.width * self.x.unit_length / 2, 1)
        tint = create_tint(color, 0.086)
        self._canvas.draw_rectangles([x - half_width], x + half_width, [area.top()], area.bottom(), tint)
        offset = half_width + QFontMetricsF(font).size(0, highlight.text).width() / 2 + 14 * scale
        self._canvas.draw_text(
            highlight.text,
            QRectF(QPointF(0, area.top()), area.bottomRight()),
            QPointF(x + (offset if x < area.center().x() else -offset), area.top()),
            font,
            self._style.colors.card,
            fill=color,
            padding=(8 * scale, 5 * scale),
        )

    def _draw_note(self, note: charts.Note, color: str) -> None:
        font = self._style.create_font(4 if note.is_prominent else 1, bold=note.is_prominent)
        center, fill = QPointF(self.area.center().x(), self.area.top()), self._style.colors.card
        self._canvas.draw_text(
            note.text, self.area.adjusted(0, -1, 0, 0), center, font, color, fill=fill, padding=(6, 4)
        )

    def _draw_label(self, text: str, x: float, y: float, size_offset: float) -> None:
        """Draw `text` above the pixel (`x`, `y`), on a background that keeps it legible over lines."""
        font, colors = self._style.create_font(size_offset, bold=True), self._style.colors
        center = QPointF(x, y - QFontMetricsF(font).size(0, text).height() / 2 - 7 * self._style.scale)
        self._canvas.draw_text(
            text, self._bounds, center, font, colors.text, fill=colors.card, padding=(3, 0)
        )
