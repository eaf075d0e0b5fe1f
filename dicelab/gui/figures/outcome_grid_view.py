"""The view of an `OutcomeGrid`, linked to the selected event and the latest roll."""

from bisect import bisect_left
from math import floor
from typing import override

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from dicelab.experiments.sums import Sum
from dicelab.gui.dice.painting import DEFAULT_DIE_COLOR, draw_face_sprite
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.widgets.controls import ALIGN_CENTER, ALIGN_LEFT
from dicelab.gui.widgets.text_drawing import SMOOTH_RENDER_HINTS, draw_text, get_figure_font_size
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_count, gettext
from dicelab.presentation.outcome_grid import OutcomeGrid

_MIN_LABELED_CELL_PIXELS = 13
_KEY_OFFSETS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
_SECOND_DIE_COLOR = "#c62f38"


class OutcomeGridView(Panel):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context, context.latest_trial.trial_changed)
        self._grid = OutcomeGrid(Sum(2))
        self._selected_outcomes: frozenset[int] = frozenset()
        self.latest_faces: tuple[int, ...] = ()
        self.setAccessibleName(gettext("Combinations of two dice"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def load_figure(self, figure: OutcomeGrid) -> None:
        self._grid = figure
        self.refresh_view()

    def get_cell_rect(self, row: int, column: int) -> QRectF:
        """Return the cell of two faces. Row 0 and column 0 are the headers."""
        grid_rect = self._get_grid_rect()
        size = grid_rect.width() / (self._grid.outcomes.shape[1] + 1)
        return QRectF(column * size, row * size, size, size).translated(grid_rect.topLeft())

    @override
    def refresh_view(self) -> None:
        trial = self.context.latest_trial.trial
        self._selected_outcomes = self.context.selection.event_outcomes if self._is_linked else frozenset()
        self.latest_faces = trial.frames[-1].faces if self._is_linked and trial and trial.frames else ()
        self.setAccessibleDescription("\n".join(self._grid.describe_event(self._selected_outcomes)))
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH_RENDER_HINTS)
            if self.get_cell_rect(1, 1).width() >= _MIN_LABELED_CELL_PIXELS:
                self._draw_labeled_cells(painter)
            else:
                self._draw_unlabeled_cells(painter)
            if self.latest_faces:
                self._draw_ring(painter, self.get_cell_rect(*self.latest_faces))
            self._draw_summary(painter)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        origin = self.get_cell_rect(0, 0)
        offset = (event.position() - origin.topLeft()) / origin.width()
        row, column = floor(offset.y()), floor(offset.x())
        outcomes = self._grid.outcomes
        if self._is_linked and 1 <= row <= outcomes.shape[0] and 1 <= column <= outcomes.shape[1]:
            self.context.selection.select_event([int(outcomes[row - 1, column - 1])])

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        offset = _KEY_OFFSETS.get(Qt.Key(event.key()))
        if offset and self._is_linked:
            support, selected = self._grid.experiment.support, self._selected_outcomes
            index = bisect_left(support, max(selected)) + offset if selected else 0
            self.context.selection.select_event([support[min(max(index, 0), len(support) - 1)]])
        else:
            super().keyPressEvent(event)

    @property
    def _is_linked(self) -> bool:
        return self.context.selection.experiment == self._grid.experiment and not self._grid.is_blank

    def _get_grid_rect(self) -> QRectF:
        """Return the largest grid that leaves space for the summary, either beside or below it."""
        margin, summary_height = theme.scale_pixels(12), theme.scale_pixels(130)
        width, height = self.width(), self.height() - margin
        row_count, column_count = self._grid.outcomes.shape
        beside, stacked = (
            QSizeF(column_count + 1, row_count + 1).scaled(
                QSizeF(*limits), Qt.AspectRatioMode.KeepAspectRatio
            )
            for limits in ((width * 0.64, height), (width - margin, height - summary_height))
        )
        if stacked.width() > beside.width():
            top = (height - stacked.height() - summary_height) / 2
            return QRectF(QPointF((width - stacked.width()) / 2, top), stacked)
        left = max((width - 1.9 * beside.width()) / 2, 0)
        return QRectF(QPointF(left, (self.height() - beside.height()) / 2), beside)

    def _draw_labeled_cells(self, painter: QPainter) -> None:
        colors, size = theme.colors, self.get_cell_rect(1, 1).width()
        for die, is_first in zip(self._grid.experiment.dice, (True, False), strict=True):
            for face in range(1, die.side_count + 1):
                position, color = (
                    ((face, 0), DEFAULT_DIE_COLOR) if is_first else ((0, face), _SECOND_DIE_COLOR)
                )
                painter.save()
                painter.translate(self.get_cell_rect(*position).center())
                draw_face_sprite(painter, size * 0.76, face, die, color)
                painter.restore()
        for (row, column), outcome in np.ndenumerate(self._grid.outcomes):
            rect = self.get_cell_rect(row + 1, column + 1).adjusted(1, 1, -1, -1)
            is_selected = outcome in self._selected_outcomes
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors.accent if is_selected else colors.selection))
            painter.drawRoundedRect(rect, size / 7, size / 7)
            text = "" if self._grid.is_blank else format_count(int(outcome))
            color = colors.on_accent if is_selected else colors.text
            draw_text(painter, rect, ALIGN_CENTER, text, size * 0.5 / theme.scale, color, bold=is_selected)

    def _draw_unlabeled_cells(self, painter: QPainter) -> None:
        origin = self.get_cell_rect(0, 0)
        cells_rect = self.get_cell_rect(1, 1).united(self.get_cell_rect(*self._grid.outcomes.shape))
        painter.fillRect(cells_rect, QColor(theme.colors.selection))
        color = QColor(theme.colors.accent)
        for row, column in self._grid.get_combinations(self._selected_outcomes):
            painter.fillRect(origin.translated(column * origin.width(), row * origin.width()), color)

    def _draw_ring(self, painter: QPainter, cell_rect: QRectF) -> None:
        radius = max(cell_rect.width() * 0.56, theme.scale_pixels(6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for color, width in (theme.colors.card, 5.5), (theme.colors.text, 2.5):
            painter.setPen(theme.create_pen(color, width))
            painter.drawEllipse(cell_rect.center(), radius, radius)

    def _draw_summary(self, painter: QPainter) -> None:
        grid_rect, area, font_size = self._get_grid_rect(), QRectF(self.rect()), get_figure_font_size(self)
        is_below = self.height() - grid_rect.bottom() > self.width() - grid_rect.right()
        if is_below:
            area.setTop(grid_rect.bottom())
        else:
            area.setLeft(grid_rect.right() + theme.scale_pixels(16))
        lines = self._grid.describe_event(self._selected_outcomes)
        if self.latest_faces:
            lines.append(
                gettext("Rolled {faces}").format(faces=self._grid.format_combination(self.latest_faces))
            )
        line_height = min(theme.scale_pixels(1.6 * font_size), area.height() / len(lines))
        top = area.center().y() - line_height * len(lines) / 2
        alignment = ALIGN_CENTER if is_below else ALIGN_LEFT
        for index, line in enumerate(lines):
            rect = QRectF(area.left(), top + index * line_height, area.width(), line_height)
            draw_text(painter, rect, alignment, line, font_size * (1 if index else 1.25), bold=index == 0)
