"""The views of a `TableFigure` and a `FormulaFigure`."""

from typing import override

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from dicelab.gui.widgets.controls import ALIGN_CENTER
from dicelab.gui.widgets.table import TableView
from dicelab.gui.widgets.text_drawing import draw_text, get_figure_font_size
from dicelab.gui.widgets.theme import BASE_FONT_SIZE, theme
from dicelab.i18n import gettext
from dicelab.lessons.figures import FormulaFigure, TableFigure

_MIN_FONT_SIZE, _MAX_FONT_SIZE = 12, 22  # a table that needs a smaller font scrolls instead
_ROW_HEIGHT_EMS, _CHARACTER_WIDTH_EMS = 1.6, 0.6


class TableFigureView(TableView):
    """Uses the largest font at which all rows fit."""

    def __init__(self) -> None:
        self._row_character_count = 1
        super().__init__(gettext("Lesson table"))

    def load_figure(self, figure: TableFigure) -> None:
        self.highlighted_rows = [len(figure.rows) - 1] if figure.has_total_row else []
        widths = [max(map(len, cells)) + 2 for cells in zip(figure.headings, *figure.rows, strict=True)]
        self._row_character_count = sum(widths)
        self.get_clipboard_rows = figure.get_value_rows
        self.set_rows(figure.headings, len(figure.rows), figure.rows.__getitem__, widths)
        self._apply_theme()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._apply_theme()

    @override
    def _apply_theme(self) -> None:
        line_count = self.table_model.row_count + 1
        self.setMaximumHeight(line_count * theme.scale_pixels(_MAX_FONT_SIZE * _ROW_HEIGHT_EMS * 1.2))
        row_height = self.height() // line_count
        if row_height < theme.scale_pixels(_MIN_FONT_SIZE * _ROW_HEIGHT_EMS * 0.85):
            row_height = theme.scale_pixels(BASE_FONT_SIZE * _ROW_HEIGHT_EMS)
        pixels = min(
            row_height / _ROW_HEIGHT_EMS, self.width() / self._row_character_count / _CHARACTER_WIDTH_EMS
        )
        font_size = min(max(pixels / theme.scale, _MIN_FONT_SIZE), _MAX_FONT_SIZE)
        self._set_row_style(font_size, row_height)
        header = self.horizontalHeader()
        header.setFixedHeight(row_height)
        style_sheet = f"font-size: {theme.scale_pixels(font_size * 0.88)}px"
        if style_sheet != header.styleSheet():
            header.setStyleSheet(style_sheet)


class FormulaView(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=gettext("Formula"))
        self._lines: tuple[tuple[str, str], ...] = ()

    def load_figure(self, figure: FormulaFigure) -> None:
        self._lines = figure.lines
        self.setAccessibleDescription(". ".join(map(" ".join, figure.lines)))
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        font_size = get_figure_font_size(self)
        line_height = min(self.height() / len(self._lines), theme.scale_pixels(5.5 * font_size))
        with QPainter(self) as painter:
            painter.translate(0, (self.height() - line_height * len(self._lines)) / 2)
            for index, (formula, caption) in enumerate(self._lines):
                formula_rect = QRectF(
                    0, index * line_height, self.width(), line_height * (0.58 if caption else 1)
                )
                draw_text(painter, formula_rect, ALIGN_CENTER, formula, font_size * 1.8, bold=True)
                caption_rect = QRectF(0, formula_rect.bottom(), self.width(), line_height * 0.34)
                draw_text(painter, caption_rect, ALIGN_CENTER, caption, font_size * 1.2, theme.colors.muted)
