"""The chart renderer: lays out a `ChartSpec` as the items of a graphics scene."""

from dataclasses import replace
from typing import override

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsScene

from dicelab.gui.charts.canvas import Canvas, ChartStyle
from dicelab.gui.charts.series import AxisTransform, SeriesPainter
from dicelab.gui.widgets.theme import LIGHT_COLORS
from dicelab.presentation.chart_axes import compute_axis_ticks, compute_x_limits, compute_y_limits
from dicelab.presentation.chart_spec import ChartSpec, Series, XYSeries

PRINT_COLORS = replace(
    LIGHT_COLORS,
    **dict.fromkeys(("text", "accent", "exact", "loaded", "success", "error"), "#000000"),
    muted="#444444", border="#888888", bar="#b4b4b4", line="#dddddd", band="#e8e8e8",
)  # fmt: skip

_MAX_TICK_FONT_SIZE = 16
# Lengths in ems.
_LINE_HEIGHT = 1.55
_SAMPLE_WIDTH = 1.5
_SAMPLE_GAP = 0.4
_LEGEND_GAP = 1.0


class ChartScene(QGraphicsScene):
    """Holds the items of one chart. After `update_chart`, `x` and `y` map between data and pixels.

    The title, legend, grid and axes seldom change, so they are the background, which a view can cache.
    """

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._frame_scene = QGraphicsScene(self)
        self._frame_canvas, self._series_canvas = Canvas(self._frame_scene), Canvas(self)
        self._frame_key: object = None
        self.x = self.y = AxisTransform(0, 1, 0, 1)

    def update_chart(
        self, spec: ChartSpec, size: QSizeF, style: ChartStyle, x_title_margins: tuple[int, int] = (0, 0)
    ) -> None:
        """Update the items in place. The x title avoids `x_title_margins`, pixels from the left and right."""
        bounds = QRectF(QPointF(), size)
        legend = [series for series in spec.series if series.name]
        x_limits = compute_x_limits(spec)
        y_limits = compute_y_limits(spec, size.height() / style.em - 6)
        legend_key = [(type(series), series.name, series.color, _get_shape(series)) for series in legend]
        key = (
            spec.title,
            spec.x_axis,
            spec.y_axis,
            x_limits,
            y_limits,
            legend_key,
            size,
            style,
            x_title_margins,
        )
        if key != self._frame_key:
            self._frame_key = key
            self.setSceneRect(bounds)
            with self._frame_canvas.redraw_layer(style):
                self._draw_frame(spec, legend, x_limits, y_limits, x_title_margins)
            self.invalidate(bounds, QGraphicsScene.SceneLayer.BackgroundLayer)
        with self._series_canvas.redraw_layer(style):
            painter = SeriesPainter(self._series_canvas, self.x, self.y, bounds)
            for series in sorted(spec.series, key=painter.get_layer):
                painter.draw_series(series)
            for series in spec.series:
                if isinstance(series, XYSeries):
                    painter.draw_point_labels(series)

    def paint_chart(self, painter: QPainter, target: QRectF, spec: ChartSpec, style: ChartStyle) -> None:
        """Paint `spec` into `target` as vector shapes."""
        self.update_chart(spec, target.size(), style)
        self.render(painter, target, self.sceneRect(), Qt.AspectRatioMode.IgnoreAspectRatio)

    @override
    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        super().drawBackground(painter, rect)
        bounds = self.sceneRect()
        self._frame_scene.render(painter, bounds, bounds, Qt.AspectRatioMode.IgnoreAspectRatio)

    def _draw_frame(
        self,
        spec: ChartSpec,
        legend: list[Series],
        x_limits: tuple[float, float],
        y_limits: tuple[float, float],
        x_title_margins: tuple[int, int],
    ) -> None:
        """Set `x` and `y`, and draw everything but the series: title, legend, grid and axes."""
        canvas, style, bounds = self._frame_canvas, self._frame_canvas.style, self.sceneRect()
        x_axis, y_axis, colors = spec.x_axis, spec.y_axis, style.colors
        axis_style = replace(style, font_size=min(style.font_size, _MAX_TICK_FONT_SIZE))
        font, em, line_height = axis_style.create_font(), axis_style.em, _LINE_HEIGHT * style.em
        metrics = QFontMetricsF(font)

        title_height = line_height * 1.1 * bool(spec.title)
        title_font = style.create_font(2, bold=True)
        canvas.draw_text(spec.title, bounds, QPointF(0, title_height / 2), title_font, colors.text)
        entries = _lay_out_legend(legend, style, bounds.width())
        margin, has_x_labels = 0.7 * em * x_axis.is_visible, x_axis.is_visible and x_axis.ticks != ()
        legend_top = title_height or 0.5 * em * bool(entries)
        top = legend_top + (entries[-1][2].bottom() if entries else 0)
        top = round(top + margin * bool(top or y_axis.is_visible))
        bottom = bounds.height() - em * (1.85 + _LINE_HEIGHT * bool(x_axis.title)) * has_x_labels
        bottom = max(round(bottom), top + 1)
        y_ticks = compute_axis_ticks(y_axis, y_limits, (bottom - top) / em, is_vertical=True)
        label_width = max([1.2 * em, *(metrics.horizontalAdvance(label) for _, label in y_ticks)])
        left = round(label_width + em * (0.8 + 1.4 * bool(y_axis.title)) if y_axis.is_visible else margin)
        right = max(round(bounds.width() - 1.3 * margin), left + 1)
        x_ticks = compute_axis_ticks(x_axis, x_limits, (right - left) / em, is_vertical=False)
        self.x = AxisTransform(*x_limits, left, right, x_axis.scale)
        self.y = AxisTransform(*y_limits, bottom, top, y_axis.scale)
        x_ticks = [  # a label must not cross the edge of the chart
            (value, label)
            for value, label in x_ticks
            if abs(2 * self.x.map_to_pixel(value) - bounds.width()) + metrics.horizontalAdvance(label)
            <= bounds.width() + 2
        ]

        if y_ticks and y_axis.has_grid:
            rows = np.rint(self.y.map_to_pixels([value for value, _ in y_ticks]))
            canvas.draw_rectangles(left, right, rows, rows + (0.6 if style.is_print else 1), colors.line)
        if style.is_print and y_axis.is_visible:
            canvas.draw_line([left, right], [bottom, bottom], canvas.create_pen(colors.text))
        label_gap = round(0.4 * font.pixelSize())
        for value, label in x_ticks:
            center = QPointF(self.x.map_to_pixel(value), bottom + label_gap + metrics.height() / 2)
            canvas.draw_text(label, bounds, center, font, colors.text)
        y_label_bounds = QRectF(0, 0, left - label_gap, bounds.height())
        for value, label in y_ticks:
            center = QPointF(left, self.y.map_to_pixel(value))
            canvas.draw_text(label, y_label_bounds, center, font, colors.muted)

        title_bounds = bounds.adjusted(x_title_margins[0], 0, -x_title_margins[1], 0)
        is_too_long = metrics.horizontalAdvance(x_axis.title) > 1.15 * title_bounds.width()
        x_title = x_axis.short_title if is_too_long and x_axis.short_title else x_axis.title
        canvas.draw_text(
            x_title, title_bounds, QPointF((left + right) / 2, bottom + 2.6 * em), font, colors.muted
        )
        canvas.draw_text(
            y_axis.title, bounds, QPointF(0, (top + bottom) / 2), font, colors.muted, is_vertical=True
        )

        painter = SeriesPainter(canvas, self.x, self.y, bounds)
        legend_width = max((box.right() for *_, box in entries), default=0)
        legend_left = 0 if spec.title else max(min(left, bounds.width() - legend_width), 0)
        for series, name, box in entries:
            box.translate(legend_left, legend_top)
            sample = QRectF(box.left(), 0, _SAMPLE_WIDTH * style.em, round(0.92 * style.em))
            sample.moveTop(round(box.center().y() - sample.height() / 2))
            painter.draw_legend_sample(series, sample)
            box.setLeft(sample.right() + _SAMPLE_GAP * style.em)
            canvas.draw_text(name, box, QPointF(0, box.center().y()), style.create_font(), colors.text)


def _get_shape(series: Series) -> list[object]:
    """Return the attributes of `series`, other than type and color, that affect its legend sample."""
    return [
        getattr(series, name, None) for name in ("marker", "style", "width", "is_outlined", "as_error_bars")
    ]


def _lay_out_legend(
    legend: list[Series], style: ChartStyle, width: float
) -> list[tuple[Series, str, QRectF]]:
    """Return the name and box of each entry, wrapped to `width`. Short names are used to avoid wrapping."""
    metrics, em = QFontMetricsF(style.create_font()), style.em
    sample_width = (_SAMPLE_WIDTH + _SAMPLE_GAP) * em + 1
    for use_short_names in False, True:
        entries, left, top = [], 0.0, 0.0
        for series in legend:
            name = (use_short_names and series.short_name) or series.name
            name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, 1.3 * width)
            entry_width = min(sample_width + metrics.horizontalAdvance(name), width)
            if left and left + entry_width > width:
                left, top = 0, top + _LINE_HEIGHT * em
            entries.append((series, name, QRectF(left, top, entry_width, _LINE_HEIGHT * em)))
            left += entry_width + _LEGEND_GAP * em
        if not top:
            break
    return entries
