"""Drawing primitives in pixel coordinates, on pyqtgraph items that are reused from frame to frame.

The items are in no `ViewBox`. Pens therefore scale with the output device, bars can be aligned to pixels, and
a frame computes no view ranges.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import Any, override

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QTransform,
)
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsPathItem,
    QGraphicsScene,
    QGraphicsSimpleTextItem,
    QWidget,
)

from dicelab.gui.widgets.theme import ThemeColors
from dicelab.presentation.chart_spec import ColorRole, LineStyle, Marker

_UNBOUNDED = QRectF(-1e5, -1e5, 2e5, 2e5)
_NO_PEN = QPen(Qt.PenStyle.NoPen)
_PEN_STYLES = {
    LineStyle.SOLID: Qt.PenStyle.SolidLine,
    LineStyle.DASHED: Qt.PenStyle.DashLine,
    LineStyle.DOTTED: Qt.PenStyle.DotLine,
}
# pyqtgraph's symbol, and its size relative to a circle of equal visual weight.
_SYMBOLS = {
    Marker.CIRCLE: ("o", 1),
    Marker.HOLLOW_CIRCLE: ("o", 0.9),
    Marker.DIAMOND: ("d", 1.4),
    Marker.SQUARE: ("s", 0.9),
    Marker.TRIANGLE: ("t1", 1.1),
    Marker.CROSS: ("x", 1.1),
    Marker.RING: ("o", 1.7),
}


@dataclass(frozen=True)
class ChartStyle:
    """The appearance of a chart. `scale` multiplies every length, including `font_size` (pixels)."""

    colors: ThemeColors
    font: QFont
    scale: float = 1
    font_size: float = 13
    is_print: bool = False

    @property
    def em(self) -> float:
        return self.font_size * self.scale

    def get_color(self, role: ColorRole) -> str:
        return str(getattr(self.colors, role.value))

    def create_font(self, size_offset: float = 0, *, bold: bool = False) -> QFont:
        font = QFont(self.font)
        font.setPixelSize(max(round((self.font_size + size_offset) * self.scale), 1))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font


class _PixelItem:
    """Mixin that detaches a pyqtgraph item from view ranges, and from the cost of computing its bounds."""

    def boundingRect(self) -> QRectF:
        return _UNBOUNDED

    def viewRect(self) -> QRectF:
        return _UNBOUNDED

    def getViewBox(self) -> None:
        return None

    def getViewWidget(self) -> None:
        return None


class _BarItem(_PixelItem, pg.BarGraphItem):
    def __init__(self) -> None:
        super().__init__(x0=[], x1=[], y0=[], y1=[])


class _CurveItem(_PixelItem, pg.PlotCurveItem):
    pass


class _ErrorBarItem(_PixelItem, pg.ErrorBarItem):
    pass


@dataclass(frozen=True, eq=False)
class _Symbol:
    """A marker's shape around the origin. It fits in a square of `size` pixels."""

    path: QPainterPath
    pen: QPen
    brush: QBrush
    size: int

    def draw_shapes(self, painter: QPainter, centers: Iterable[tuple[float, float]]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self.pen)
        painter.setBrush(self.brush)
        for x, y in centers:
            painter.drawPath(self.path.translated(x, y))


class _MarkersItem(_PixelItem, QGraphicsItem):
    """Equal markers. `pg.ScatterPlotItem` keeps a style for each point, and takes several times as long."""

    symbol: _Symbol
    centers: list[tuple[float, float]]

    @override
    def paint(self, painter: QPainter, option: object, widget: QWidget | None = None) -> None:
        """Draw cached pixmaps on screen, and vector shapes on any other device."""
        if widget is None:
            self.symbol.draw_shapes(painter, self.centers)
            return
        pixmap, offset = _render_symbol(self.symbol, widget.devicePixelRatioF()), self.symbol.size / 2
        for x, y in self.centers:
            painter.drawPixmap(QPointF(x - offset, y - offset), pixmap)


class _BoxItem(QGraphicsPathItem):
    @override
    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(self.path(), self.brush())


class Canvas:
    """A layer of a scene. Each `draw_*` call in `redraw_layer` updates the next free item of its type."""

    style: ChartStyle

    def __init__(self, scene: QGraphicsScene) -> None:
        self._scene = scene
        scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._items: defaultdict[type, list[Any]] = defaultdict(list)
        self._used_counts: defaultdict[type, int] = defaultdict(int)

    @contextmanager
    def redraw_layer(self, style: ChartStyle) -> Iterator[None]:
        """Replace the content of the scene with what the `with` block draws."""
        self.style = style
        self._used_counts.clear()
        yield
        for item_type, items in self._items.items():
            for item in items[self._used_counts[item_type] :]:
                if item.isVisible():
                    item.hide()

    def draw_rectangles(
        self,
        left: ArrayLike,
        right: ArrayLike,
        top: ArrayLike,
        bottom: ArrayLike,
        fill: str | QColor | None,
        pen: QPen = _NO_PEN,
    ) -> None:
        brush = QBrush(QColor(fill)) if fill else QBrush()
        self._acquire_item(_BarItem).setOpts(x0=left, x1=right, y0=top, y1=bottom, brush=brush, pen=pen)

    def draw_line(
        self, x: ArrayLike, y: ArrayLike, pen: QPen, *, connect: str = "all", antialias: bool = True
    ) -> None:
        """Draw a polyline, or separate segments if `connect` is "pairs"."""
        item = self._acquire_item(_CurveItem)
        # Qt draws the segments of a thick jagged line many times faster than the line as one path.
        is_segmented = pen.style() is Qt.PenStyle.SolidLine and not self.style.is_print
        item.opts.update(pen=pen, fillLevel=None, segmentedLineMode="on" if is_segmented else "off")
        item.setData(np.asarray(x), np.asarray(y), connect=connect, antialias=antialias, skipFiniteCheck=True)

    def draw_polygon(self, x: ArrayLike, y: ArrayLike, fill: str | QColor) -> None:
        item = self._acquire_item(_CurveItem)
        item.opts.update(pen=None, fillLevel="enclosed", brush=QBrush(QColor(fill)))
        item.setData(np.asarray(x), np.asarray(y), connect="all", antialias=True)

    def draw_error_bars(self, x: ArrayLike, top: ArrayLike, bottom: ArrayLike, cap: float, pen: QPen) -> None:
        self._acquire_item(_ErrorBarItem).setData(
            x=np.asarray(x),
            y=np.asarray(top),
            top=np.asarray(bottom) - np.asarray(top),
            bottom=0,
            beam=2 * cap,
            pen=pen,
        )

    def draw_markers(self, x: ArrayLike, y: ArrayLike, marker: Marker, radius: float, color: str) -> None:
        item = self._acquire_item(_MarkersItem)
        item.symbol = _create_symbol(marker, round(radius * 2) / 2, color, self.style.colors.card)
        item.centers = list(zip(np.asarray(x).tolist(), np.asarray(y).tolist(), strict=True))

    def draw_text(
        self,
        text: str,
        bounds: QRectF,
        center: QPointF,
        font: QFont,
        color: str,
        *,
        fill: str = "",
        padding: tuple[float, float] = (0, 0),
        is_vertical: bool = False,
    ) -> None:
        """Draw plain `text` as near to `center` as `bounds` allows, shrunk if it is longer than `bounds`."""
        if not text:
            return
        available_length = (bounds.height() if is_vertical else bounds.width()) - 2 * padding[0]
        size = QFontMetricsF(font).size(0, text)
        if size.width() > available_length:
            font = QFont(font)
            font.setPixelSize(max(int(font.pixelSize() * available_length / (size.width() or 1)), 1))
            size = QFontMetricsF(font).size(0, text)
        box = QRectF(QPointF(), size.transposed() if is_vertical else size)
        box.adjust(-padding[0], -padding[1], *padding)
        box.moveCenter(center)
        box.moveLeft(round(max(min(box.left(), bounds.right() - box.width()), bounds.left())))
        box.moveTop(round(max(min(box.top(), bounds.bottom() - box.height()), bounds.top())))
        if fill:
            path = QPainterPath()
            path.addRoundedRect(box, 5, 5)
            background = self._acquire_item(_BoxItem)
            background.setPath(path)
            background.setBrush(QColor(fill))
        item = self._acquire_item(QGraphicsSimpleTextItem)
        item.setText(text)
        item.setFont(font)
        item.setBrush(QColor(color))
        item.setRotation(-90 * is_vertical)
        item.setPos(box.bottomLeft() if is_vertical else box.topLeft() + QPointF(*padding))

    def create_pen(self, color: str, width: float = 1, line_style: LineStyle = LineStyle.SOLID) -> QPen:
        cap = Qt.PenCapStyle.SquareCap if line_style is LineStyle.SOLID else Qt.PenCapStyle.FlatCap
        return QPen(QColor(color), width * self.style.scale, _PEN_STYLES[line_style], cap)

    def _acquire_item[T: QGraphicsItem](self, item_type: type[T]) -> T:
        items, index = self._items[item_type], self._used_counts[item_type]
        if index == len(items):
            items.append(item_type())
            self._scene.addItem(items[-1])
        item: T = items[index]
        self._used_counts[item_type] += 1
        if item.zValue() != (z_value := sum(self._used_counts.values())):
            item.setZValue(z_value)
        if not item.isVisible():
            item.show()
        return item


@lru_cache(maxsize=256)
def _create_symbol(marker: Marker, radius: float, color: str, background: str) -> _Symbol:
    symbol, relative_size = _SYMBOLS[marker]
    size = 2 * round(radius * relative_size) + 7  # odd, to center on a pixel, and with space for the outline
    fill, outline, outline_width = QBrush(QColor(color)), background, 0.0
    if marker in (Marker.RING, Marker.HOLLOW_CIRCLE):
        fill = QBrush() if marker is Marker.RING else QBrush(QColor(background))
        outline, outline_width = color, min(radius / 2.4, 4)
    elif radius > 4.5 and marker is not Marker.CROSS:
        outline_width, radius = 1.2, radius + 0.6
    diameter = 2 * radius * relative_size
    path = QTransform.fromScale(diameter, diameter).map(Symbols[symbol])
    return _Symbol(path, QPen(QColor(outline), outline_width) if outline_width else _NO_PEN, fill, size)


@lru_cache(maxsize=256)
def _render_symbol(symbol: _Symbol, pixel_ratio: float) -> QPixmap:
    pixmap = QPixmap(QSize(1, 1) * ceil(symbol.size * pixel_ratio))
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        symbol.draw_shapes(painter, [(symbol.size / 2, symbol.size / 2)])
    return pixmap
