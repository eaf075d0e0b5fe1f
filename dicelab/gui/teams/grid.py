"""A grid with a small histogram of each team, all on one scale. Only visible tiles are drawn."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import Any, override

from PySide6.QtCore import QAbstractListModel, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QPaintEngine,
    QPainter,
    QPicture,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from dicelab.gui.charts.export import show_export_menu
from dicelab.gui.charts.scene import ChartScene
from dicelab.gui.charts.view import create_screen_style
from dicelab.gui.state.selection import Selection
from dicelab.gui.teams.selection_binding import TeamSelectionBinding
from dicelab.gui.widgets.controls import ALIGN_CENTER, ALIGN_LEFT, ENTER_KEYS
from dicelab.gui.widgets.fitted_text import draw_fitted_text
from dicelab.gui.widgets.table import ROOT_INDEX, ModelIndex
from dicelab.gui.widgets.theme import create_tint, theme
from dicelab.i18n import gettext
from dicelab.lab.rolls import Team
from dicelab.lab.team_comparison import TeamSummary
from dicelab.presentation.common_scale import CommonScale
from dicelab.presentation.experiment_text import format_trial_count
from dicelab.presentation.fairness_text import describe_verdict, get_level_label
from dicelab.presentation.formatting import format_labeled_value
from dicelab.presentation.team_charts import build_team_thumbnail
from dicelab.statistics.verdict import VerdictLevel

_MIN_TILE_SIZE = 104, 84
_TILE_ASPECT_RATIO = 1.3
_MAX_SCROLLING_COLUMNS = 5  # more tiles would be slow to draw, and no easier to read


class _TileModel(QAbstractListModel):
    summaries: Sequence[TeamSummary] = ()

    @override
    def rowCount(self, parent: ModelIndex = ROOT_INDEX) -> int:
        return len(self.summaries)

    @override
    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        summary = self.summaries[index.row()]
        headline = describe_verdict(summary.verdict).headline
        return format_labeled_value(f"{summary.team.display_name}, {_format_size(summary.team)}", headline)


class _TileDelegate(QStyledItemDelegate):
    def __init__(self, grid: TeamGrid) -> None:
        super().__init__(grid)
        self._grid, self._scene = grid, ChartScene(self)
        self._overlay = QPicture()
        self._overlay_key: object = None
        self._tile_cache: dict[int, tuple[object, QPixmap]] = {}  # by team ID, least recently painted first

    @override
    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return self._grid.gridSize()

    @override
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        summary = self._grid.tile_model.summaries[index.row()]
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if painter.paintEngine().type() is QPaintEngine.Type.Raster:
            pixmap = self._get_tile(summary, option.rect.size(), painter.deviceTransform().m11(), is_selected)
            painter.drawPixmap(option.rect.topLeft(), pixmap)
        else:  # an export to SVG or PDF stays vector
            self._draw_tile(painter, option.rect, summary, is_selected)

    def _get_tile(self, summary: TeamSummary, size: QSize, pixel_ratio: float, is_selected: bool) -> QPixmap:
        """Return the image of a tile. It is drawn again only if something in it has changed."""
        grid, cache, team = self._grid, self._tile_cache, summary.team
        assert grid.scale
        style_key = size, pixel_ratio, theme.colors, theme.scale, grid.show_exact, is_selected
        key = team, summary.verdict.level, grid.scale.x_range, grid.scale.max_height, style_key
        cached_key, pixmap = cache.pop(team.id, (None, None))
        if pixmap is None or key != cached_key:
            pixmap = QPixmap(size * pixel_ratio)
            pixmap.setDevicePixelRatio(pixel_ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                self._draw_tile(painter, QRect(QPoint(), size), summary, is_selected)
        cache[team.id] = key, pixmap
        visible_count = ceil(grid.width() / size.width()) * (ceil(grid.height() / size.height()) + 1)
        while len(cache) > 2 * visible_count:
            del cache[next(iter(cache))]
        return pixmap

    def _draw_tile(self, painter: QPainter, bounds: QRect, summary: TeamSummary, is_selected: bool) -> None:
        rect = bounds.adjusted(3, 3, -3, -3)
        font_size = min(max(rect.width() / theme.scale / 13, 12), 19)
        line_height, content_rect = theme.scale_pixels(font_size + 4), rect.adjusted(6, 3, -6, -2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_frame(painter, rect, summary, is_selected)
        self._draw_labels(painter, content_rect, summary, font_size, line_height)
        self._draw_histogram(
            painter, content_rect.adjusted(0, line_height + 4, 0, -line_height - 1), summary.team
        )
        painter.restore()

    def _draw_frame(self, painter: QPainter, rect: QRect, summary: TeamSummary, is_selected: bool) -> None:
        colors, is_flagged = theme.colors, summary.verdict.is_flagged
        color = colors.error if is_flagged else colors.accent if is_selected else colors.line
        pen_style = Qt.PenStyle.SolidLine if summary.team.is_pooled else Qt.PenStyle.DashLine
        painter.setPen(theme.create_pen(color, 3 if is_flagged else 1.2, pen_style))
        painter.setBrush(create_tint(color, 0.07 * (is_flagged + is_selected)))
        painter.drawRoundedRect(rect, 6, 6)

    def _draw_labels(
        self, painter: QPainter, rect: QRect, summary: TeamSummary, font_size: float, line_height: int
    ) -> None:
        verdict = summary.verdict
        top, bottom = (
            QRect(rect.x(), y, rect.width(), line_height) for y in (rect.y(), rect.bottom() - line_height)
        )
        painter.setFont(theme.create_font(font_size, bold=True))
        painter.setPen(QColor(theme.colors.text))
        name = painter.fontMetrics().elidedText(
            summary.team.display_name, Qt.TextElideMode.ElideRight, top.width()
        )
        painter.drawText(top, ALIGN_LEFT, name)
        painter.setPen(QColor(theme.colors.error if verdict.is_flagged else theme.colors.muted))
        caption, label = _format_size(summary.team), get_level_label(verdict.level)
        if verdict.level > VerdictLevel.NO_SIGN:
            caption = label if rect.width() < theme.scale_pixels(140) else f"{caption} · {label}"
        font = theme.create_font(font_size - 1, bold=verdict.is_flagged)
        draw_fitted_text(painter, bottom, ALIGN_CENTER, caption, font)

    def _draw_histogram(self, painter: QPainter, rect: QRect, team: Team) -> None:
        assert self._grid.scale
        painter.fillRect(QRect(rect.x(), rect.bottom() + 1, rect.width(), 1), QColor(theme.colors.border))
        marker_radius = min(rect.width() / theme.scale / 70, 3) + 0.5
        spec = build_team_thumbnail(team, self._grid.scale, marker_radius, show_exact=self._grid.show_exact)
        style = create_screen_style()
        self._scene.paint_chart(painter, QRectF(rect), replace(spec, series=spec.series[:1]), style)
        # The exact values are the same in every tile and cost more than the bars, so they are recorded once.
        if (key := (self._grid.scale, self._grid.show_exact, rect.size(), style)) != self._overlay_key:
            self._overlay_key, self._overlay = key, QPicture()
            with QPainter(self._overlay) as recorder:
                overlay = replace(spec, series=spec.series[1:])
                self._scene.paint_chart(recorder, QRectF(0, 0, rect.width(), rect.height()), overlay, style)
        painter.drawPicture(rect.topLeft(), self._overlay)


class TeamGrid(QListView):
    team_activated = Signal()

    def __init__(self, selection: Selection) -> None:
        super().__init__(uniformItemSizes=True, isWrapping=True)
        self.setAccessibleName(gettext("Each team’s histogram"))
        self.tile_model = _TileModel(self)
        self.scale: CommonScale | None = None
        self.show_exact = True
        self.setModel(self.tile_model)
        self.setItemDelegate(_TileDelegate(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._selection_binding = TeamSelectionBinding(self, selection)
        self.doubleClicked.connect(self.team_activated)

    def set_teams(self, summaries: Sequence[TeamSummary], scale: CommonScale, *, show_exact: bool) -> None:
        model = self.tile_model
        if (summaries, scale, show_exact) != (model.summaries, self.scale, self.show_exact):
            self.viewport().update()
        with self._selection_binding.update_rows([summary.team.id for summary in summaries]):
            if len(summaries) != len(model.summaries):
                model.beginResetModel()
                model.summaries = summaries
                model.endResetModel()
            model.summaries, self.scale, self.show_exact = summaries, scale, show_exact
            self._update_tile_size()

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.team_activated.emit()
        elif event.text() and not event.matches(QKeySequence.StandardKey.SelectAll):
            event.ignore()  # the window handles digits and Space
        else:
            super().keyPressEvent(event)

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_export_menu(self, event.globalPos())

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_tile_size()
        super().resizeEvent(event)

    def _update_tile_size(self) -> None:
        """Use the largest tiles that show every team at once, or else small ones that scroll."""
        count = max(len(self.tile_model.summaries), 1)
        width, height = self.width() - self.verticalScrollBar().sizeHint().width() - 2, self.height() - 1
        min_width, min_height = map(theme.scale_pixels, _MIN_TILE_SIZE)
        max_columns = max(width // min_width, 1)
        column_count = max(
            range(1, max_columns + 1),
            key=lambda columns: min(width / columns / _TILE_ASPECT_RATIO, height / ceil(count / columns)),
        )
        tile_height = min(height // ceil(count / column_count), width // column_count)
        if tile_height < min_height:
            column_count = min(max_columns, _MAX_SCROLLING_COLUMNS)
            tile_height = max(min_height, int(width / column_count / _TILE_ASPECT_RATIO))
        size = QSize(max(width // column_count, 1), tile_height)
        if size != self.gridSize():
            self.setGridSize(size)
            self.verticalScrollBar().setSingleStep(tile_height // 3)


def _format_size(team: Team) -> str:
    trials = format_trial_count(team.rolls.experiment, team.rolls.trial_count)
    return trials if team.is_pooled else gettext("{trials}, left out").format(trials=trials)
