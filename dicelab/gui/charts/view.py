"""The widget that shows a `ChartSpec`."""

from typing import Any, override

from PySide6.QtCore import Property, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QKeySequence, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QFrame, QGraphicsView, QWidget

from dicelab.gui.charts import export
from dicelab.gui.charts.canvas import ChartStyle
from dicelab.gui.charts.scene import ChartScene
from dicelab.gui.widgets.theme import theme
from dicelab.presentation.chart_spec import ChartSpec


def create_screen_style(font_size: float = 13) -> ChartStyle:
    """Return the chart style of the active theme."""
    return ChartStyle(theme.colors, QApplication.font(), theme.scale, font_size)


class ChartView(QGraphicsView):
    """Shows `spec` in the active theme, and offers to copy or save it. Items are updated once per paint."""

    draws_title = Property(bool, lambda view: bool(view.spec.title))  # so that an export does not repeat it

    def __init__(self, accessible_name: str = "") -> None:
        super().__init__()
        self.spec = ChartSpec()
        self.x_title_margins = 0, 0  # pixels that overlaid controls occupy, left and right of the x title
        self._font_size = 13.0
        self._drawn_spec: ChartSpec | None = None
        self._drawn_layout: object = None
        self._pixel_ratio = self.devicePixelRatioF()
        self._scene = ChartScene(self)
        self.setScene(self._scene)
        self.setAccessibleName(accessible_name)
        self.setInteractive(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheBackground)
        # Opaque, so that the widgets under the chart are not repainted with every frame.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        theme.changed.connect(self._apply_theme)
        self._apply_theme()

    def set_spec(self, spec: ChartSpec) -> None:
        """Show `spec`. Its title, if any, becomes the accessible name."""
        self.spec = spec
        if spec.title:
            self.setAccessibleName(spec.title)
        if (description := spec.get_description()) != self.accessibleDescription():
            self.setAccessibleDescription(description)
        self.viewport().update()

    def set_font_size(self, font_size: float) -> None:
        """Set the size of the legend text, in pixels at text scale 1. Other text is sized relative to it."""
        self._font_size = font_size
        self.viewport().update()

    def get_plot_area(self) -> QRectF:
        """Return the rectangle inside the axes, in pixels."""
        scene = self._update_scene()
        return QRectF(QPointF(scene.x.start, scene.y.end), QPointF(scene.x.end, scene.y.start))

    def map_to_pixel(self, x: float, y: float) -> QPointF:
        scene = self._update_scene()
        return QPointF(scene.x.map_to_pixel(x), scene.y.map_to_pixel(y))

    def map_to_data(self, position: QPointF) -> tuple[float, float]:
        scene = self._update_scene()
        return scene.x.map_to_value(position.x()), scene.y.map_to_value(position.y())

    @override
    def sizeHint(self) -> QSize:
        return QSize(600, 480)

    @override
    def render(self, *args: Any, **kwargs: Any) -> None:
        self._update_scene()
        super().render(*args, **kwargs)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.devicePixelRatioF() != self._pixel_ratio:  # the window has moved to another screen
            self._pixel_ratio = self.devicePixelRatioF()
            self.resetCachedContent()
        self._update_scene()
        super().paintEvent(event)

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        export.show_export_menu(self, event.globalPos())

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            export.copy_plot(self)
        else:
            QWidget.keyPressEvent(self, event)  # QGraphicsView would consume the arrow keys

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _apply_theme(self) -> None:
        self._scene.setBackgroundBrush(QColor(theme.colors.card))
        self.viewport().update()

    def _update_scene(self) -> ChartScene:
        layout = QSizeF(self.size()), create_screen_style(self._font_size), self.x_title_margins
        if self.spec is not self._drawn_spec or layout != self._drawn_layout:
            self._drawn_spec, self._drawn_layout = self.spec, layout
            self._scene.update_chart(self.spec, *layout)
        return self._scene
