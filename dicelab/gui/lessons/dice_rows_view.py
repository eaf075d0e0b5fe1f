"""The view of a `DiceRowsFigure`."""

from math import ceil
from typing import override

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from dicelab.experiments.trial import DiceFrame
from dicelab.gui.dice.painting import (
    DEFAULT_DIE_COLOR,
    draw_die_sprite,
    draw_highlight_ring,
    draw_tray_background,
)
from dicelab.gui.widgets.controls import ALIGN_LEFT, ALIGN_RIGHT
from dicelab.gui.widgets.text_drawing import SMOOTH_RENDER_HINTS, draw_text, get_figure_font_size
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.lessons.figures import DiceRowsFigure
from dicelab.presentation.formatting import format_labeled_value, join_numbers

_MAX_ROWS_PER_COLUMN = 5
_SPACING = 8


class DiceRowsView(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=gettext("Example dice"))
        self._rows: tuple[tuple[str, DiceFrame], ...] = ()

    def load_figure(self, figure: DiceRowsFigure) -> None:
        self._rows = figure.rows
        lines = (
            format_labeled_value(heading, f"{join_numbers(map(str, frame.faces))}. {frame.caption}")
            for heading, frame in self._rows
        )
        self.setAccessibleDescription("\n".join(lines))
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        column_count = ceil(len(self._rows) / _MAX_ROWS_PER_COLUMN)
        width = (self.width() + _SPACING) / column_count
        height = (self.height() + _SPACING) / ceil(len(self._rows) / column_count)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH_RENDER_HINTS)
            for index, (heading, frame) in enumerate(self._rows):
                row, column = divmod(index, column_count)
                rect = QRectF(column * width, row * height, width - _SPACING, height - _SPACING)
                self._draw_row(painter, rect, heading, frame)

    def _draw_row(self, painter: QPainter, rect: QRectF, heading: str, frame: DiceFrame) -> None:
        draw_tray_background(painter, rect)
        font_size, content_rect = get_figure_font_size(self) * 1.2, rect.adjusted(12, 5, -12, -6)
        text_rect = QRectF(content_rect)
        text_rect.setHeight(theme.scale_pixels(1.4 * font_size))
        draw_text(painter, text_rect, ALIGN_LEFT, heading, font_size, "white", bold=True)
        lines = (f"{row_heading}  {row_frame.caption}" for row_heading, row_frame in self._rows)
        if max(map(QFontMetricsF(painter.font()).horizontalAdvance, lines)) < text_rect.width():
            draw_text(painter, text_rect, ALIGN_RIGHT, frame.caption, font_size, "white")
        else:
            text_rect.translate(0, text_rect.height())
            draw_text(painter, text_rect, ALIGN_LEFT, frame.caption, font_size * 0.9, "white")
        content_rect.setTop(text_rect.bottom())
        _draw_dice(painter, content_rect, frame)


def _draw_dice(painter: QPainter, area: QRectF, frame: DiceFrame) -> None:
    cell_size = min(area.width() / len(frame.faces), area.height(), theme.scale_pixels(170))
    for index, face in enumerate(frame.faces):
        painter.save()
        painter.translate(
            area.center().x() + (index - (len(frame.faces) - 1) / 2) * cell_size, area.center().y()
        )
        if index in frame.marked_indices:
            draw_highlight_ring(painter, cell_size * 0.68)
        elif frame.marked_indices:
            painter.setOpacity(0.72)
        draw_die_sprite(painter, max(cell_size * 0.68, 1), face, 6, DEFAULT_DIE_COLOR)
        painter.restore()
