"""A player's dice as dots, for races with too many dice to draw legibly."""

from math import ceil, sqrt
from typing import override

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from dicelab.experiments.trial import DiceFrame
from dicelab.gui.dice.painting import draw_tray_background
from dicelab.gui.widgets.controls import ALIGN_CENTER
from dicelab.gui.widgets.text_drawing import draw_text, get_figure_font_size
from dicelab.gui.widgets.theme import theme


class CompactDiceView(QWidget):
    """One dot per die. A die that is set aside is larger and has the player's `color`."""

    def __init__(self, color: str) -> None:
        super().__init__()
        self._color, self._frame = color, DiceFrame((0,), caption="")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_frame(self, frame: DiceFrame) -> None:
        self._frame = frame
        self.setAccessibleDescription(frame.caption)
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        font_size, kept_count = get_figure_font_size(self) * 1.2, len(self._frame.marked_indices)
        caption_rect = QRectF(self.rect())
        caption_rect.setTop(self.height() - theme.scale_pixels(1.8 * font_size))
        dot_area = QRectF(8, 8, self.width() - 16, max(caption_rect.top() - 8, 1))
        centers, spacing = _layout_dots(len(self._frame.faces), dot_area)
        with QPainter(self) as painter:
            draw_tray_background(painter, self.rect())
            groups = (centers[:kept_count], self._color, 0.85), (centers[kept_count:], "#80ffffff", 0.3)
            for points, color, diameter in groups:
                painter.setPen(QPen(QColor(color), diameter * spacing, c=Qt.PenCapStyle.RoundCap))
                painter.drawPoints(points)
            draw_text(painter, caption_rect, ALIGN_CENTER, self._frame.caption, font_size, "white", bold=True)


def _layout_dots(count: int, area: QRectF) -> tuple[list[QPointF], float]:
    """Return the centers of `count` dots in a grid within `area`, and their spacing."""
    column_count = max(ceil(sqrt(count * max(area.width(), 1) / area.height())), 1)
    row_count = ceil(count / column_count)
    spacing = min(area.width() / column_count, area.height() / row_count)
    origin = area.center() - QPointF(column_count - 1, row_count - 1) * (spacing / 2)
    return [origin + QPointF(i % column_count, i // column_count) * spacing for i in range(count)], spacing
