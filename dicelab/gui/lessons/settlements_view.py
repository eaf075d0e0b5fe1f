"""The view of a `SettlementsFigure`: three hexagons with number tokens around each Catan settlement."""

from itertools import batched
from math import cos, pi, sin, sqrt
from typing import NamedTuple, override

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from dicelab.gui.lessons.text_figures import TableFigureView
from dicelab.gui.widgets.controls import ALIGN_CENTER, announce_text, create_column
from dicelab.gui.widgets.text_drawing import draw_text, get_figure_font_size
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext, pgettext
from dicelab.lessons.figures import SettlementsFigure
from dicelab.lessons.sums import catan
from dicelab.lessons.sums.two_dice import count_combinations
from dicelab.presentation.formatting import format_labeled_value, join_numbers

_HEXAGON_COLORS = ("#3f8f4f", "#e3b53e", "#c4673a", "#8d97a5", "#9ccb5a", "#3f8f4f")
_DESERT_COLOR, _TOKEN_COLOR, _TEXT_COLOR, _LIKELIEST_TEXT_COLOR = "#e6d5ae", "#fbf1d9", "#161d27", "#b81f2d"
_PALETTE_TOKENS = (*catan.TOKENS, catan.NO_TOKEN)
_HEXAGON_OFFSETS = (0, -1), (-sqrt(3) / 2, 0.5), (sqrt(3) / 2, 0.5)  # from the settlement, in radii
_HEXAGONS_PER_SPOT = len(_HEXAGON_OFFSETS)
_HOUSE_VERTICES = (-1, 1), (-1, -0.2), (0, -1.2), (1, -0.2), (1, 1)


class _Circle(NamedTuple):
    center: QPointF
    radius: float

    def contains_point(self, point: QPointF) -> bool:
        return QLineF(self.center, point).length() < self.radius

    def create_hexagon(self) -> QPolygonF:
        return QPolygonF(
            [self.center + QPointF(sin(i * pi / 3), cos(i * pi / 3)) * self.radius for i in range(6)]
        )


class SettlementsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._figure = SettlementsFigure(())
        self.board, self.table = _BoardView(), TableFigureView()
        self.board.tokens_changed.connect(self._update_table)
        self.setLayout(create_column((self.board, 8), (self.table, 3)))

    def load_figure(self, figure: SettlementsFigure) -> None:
        is_editable = figure.rolls is not None
        if not (is_editable and self.board.is_editable):
            self.board.reset_tokens(figure.spots, is_editable=is_editable)
        self._figure = figure
        self.table.setVisible(is_editable)
        self._update_table()

    def _update_table(self) -> None:
        self.table.load_figure(catan.build_comparison_table(self.board.spots, self._figure.rolls))


class _BoardView(QWidget):
    tokens_changed = Signal()

    def __init__(self) -> None:
        super().__init__(accessibleName=gettext("Catan spots"), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.is_editable = False
        self._tokens: list[int] = []
        self._selected_index = 0

    @property
    def spots(self) -> list[tuple[int, ...]]:
        return list(batched(self._tokens, _HEXAGONS_PER_SPOT, strict=True))

    def reset_tokens(self, spots: tuple[tuple[int, ...], ...], *, is_editable: bool) -> None:
        self._tokens, self.is_editable = [token for spot in spots for token in spot], is_editable
        self._update_description()

    def get_palette_circle(self, index: int) -> _Circle:
        """Return the bounds of palette token `index`. The palette has two rows if one would be too small."""
        count = len(_PALETTE_TOKENS)
        column_count = count if self.width() > theme.scale_pixels(50) * count else count // 2 + 1
        size = min(self.width() / column_count, theme.scale_pixels(76), self.height() / 6) * self.is_editable
        row, column = divmod(index, column_count)
        row_length = min(column_count, count - row * column_count)
        center = QPointF(self.width() / 2 + (column - (row_length - 1) / 2) * size, (row + 0.5) * size)
        return _Circle(center, size * 0.46)

    def get_hexagon_circle(self, index: int) -> _Circle:
        spot_index, offset_index = divmod(index, _HEXAGONS_PER_SPOT)
        center, radius = self._get_settlement_circle(spot_index)
        return _Circle(center + QPointF(*_HEXAGON_OFFSETS[offset_index]) * radius, radius)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.is_editable:
            return
        for index, token in enumerate(_PALETTE_TOKENS):
            if self.get_palette_circle(index).contains_point(event.position()):
                self._set_token(token)
                self._select_hexagon(self._selected_index + 1)
        for index in range(len(self._tokens)):
            if self.get_hexagon_circle(index).contains_point(event.position()):
                self._select_hexagon(index)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.is_editable and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._select_hexagon(self._selected_index + (1 if key == Qt.Key.Key_Right else -1))
        elif self.is_editable and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            index = _PALETTE_TOKENS.index(self._tokens[self._selected_index]) + (
                1 if key == Qt.Key.Key_Up else -1
            )
            self._set_token(_PALETTE_TOKENS[index % len(_PALETTE_TOKENS)])
        else:
            super().keyPressEvent(event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, token in enumerate(self._tokens):
                circle = self.get_hexagon_circle(index)
                painter.setPen(QPen(QColor(theme.colors.card), circle.radius * 0.07))
                painter.setBrush(QColor(_HEXAGON_COLORS[index] if token else _DESERT_COLOR))
                painter.drawPolygon(circle.create_hexagon())
                if token:
                    _draw_token(painter, token, circle.center, circle.radius * 0.55)
            if self.is_editable:
                painter.setBrush(Qt.BrushStyle.NoBrush)
                for color, width in (theme.colors.card, 9), (theme.colors.text, 4.5):
                    painter.setPen(theme.create_pen(color, width))
                    painter.drawPolygon(self.get_hexagon_circle(self._selected_index).create_hexagon())
                for index, token in enumerate(_PALETTE_TOKENS):
                    _draw_token(painter, token, *self.get_palette_circle(index))
            for spot_index in range(len(self.spots)):
                self._draw_settlement(painter, spot_index)

    def _select_hexagon(self, index: int) -> None:
        self._selected_index = index = index % len(self._tokens)
        spot_name = catan.get_spot_name(index // _HEXAGONS_PER_SPOT)
        announce_text(self, format_labeled_value(spot_name, _format_token(self._tokens[index])))
        self.update()

    def _set_token(self, token: int) -> None:
        self._tokens[self._selected_index] = token
        self._select_hexagon(self._selected_index)
        self._update_description()
        self.tokens_changed.emit()

    def _update_description(self) -> None:
        lines = (
            format_labeled_value(catan.get_spot_name(index), join_numbers(map(str, filter(None, spot))))
            for index, spot in enumerate(self.spots)
        )
        self.setAccessibleDescription(". ".join(lines))
        self.update()

    def _get_settlement_circle(self, spot_index: int) -> _Circle:
        """Return the position of a settlement, with the radius of its hexagons."""
        last_token = self.get_palette_circle(len(_PALETTE_TOKENS) - 1)
        top = last_token.center.y() + last_token.radius + theme.scale_pixels(2.2 * get_figure_font_size(self))
        radius = max(min(self.width() / 7.5, (self.height() - top) / 3.6), 1)
        return _Circle(
            QPointF(self.width() * (0.25 + spot_index / 2), (top + self.height()) / 2 + radius / 4), radius
        )

    def _draw_settlement(self, painter: QPainter, spot_index: int) -> None:
        center, radius = self._get_settlement_circle(spot_index)
        painter.setPen(QPen(QColor(_TEXT_COLOR), radius * 0.035))
        painter.setBrush(QColor("white"))
        painter.drawPolygon(
            QPolygonF([center + QPointF(*vertex) * (radius * 0.2) for vertex in _HOUSE_VERTICES])
        )
        font_size = get_figure_font_size(self) * 1.2
        height = theme.scale_pixels(1.6 * font_size)
        rect = QRectF(
            center.x() - self.width() / 4, center.y() - 2 * radius - height, self.width() / 2, height
        )
        draw_text(painter, rect, ALIGN_CENTER, catan.get_spot_name(spot_index), font_size, bold=True)


def _format_token(token: int) -> str:
    return str(token) if token else pgettext("Catan token", "none")


def _draw_token(painter: QPainter, token: int, center: QPointF, radius: float) -> None:
    dot_count = count_combinations(token)
    color = _LIKELIEST_TEXT_COLOR if dot_count == max(map(count_combinations, catan.TOKENS)) else _TEXT_COLOR
    painter.setPen(QPen(QColor("#8a7a55"), max(radius * 0.04, 1)))
    painter.setBrush(QColor(_TOKEN_COLOR))
    painter.drawEllipse(center, radius, radius)
    rect = QRectF(
        center.x() - 0.8 * radius, center.y() - 0.75 * radius, 1.6 * radius, (1.15 if token else 1.5) * radius
    )
    font_size = radius * (0.95 if token else 0.55) / theme.scale
    draw_text(painter, rect, ALIGN_CENTER, _format_token(token), font_size, color, bold=True)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    for index in range(dot_count):
        offset = QPointF((index - (dot_count - 1) / 2) * 0.26, 0.5) * radius
        painter.drawEllipse(center + offset, radius * 0.095, radius * 0.095)
