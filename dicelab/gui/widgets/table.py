"""A table view that formats only the visible rows, so its speed is independent of the row count."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import lru_cache
from itertools import chain, zip_longest
from typing import Any, override

from PySide6.QtCore import (
    QAbstractTableModel,
    QLocale,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QMenu, QSizePolicy, QTableView

from dicelab.gui.widgets.controls import ALIGN_LEFT, ALIGN_RIGHT, ENTER_KEYS, create_popup_menu
from dicelab.gui.widgets.dialogs import show_warning
from dicelab.gui.widgets.fitted_text import MIN_TEXT_SCALE, draw_fitted_text, split_text
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_count, gettext
from dicelab.presentation.table_spec import CellValue, TableSpec
from dicelab.storage.clipboard_table import format_clipboard_table

_HEADING_PADDING, _CELL_PADDING = 2, 3
_MAX_EXTRA_REDUCTION = 1.25  # an enlarged heading is scaled down this much further before it is elided
_MIN_COLUMN_SHARE, _MAX_COLUMN_SHARE = 0.65, 2  # limits on a column's width, relative to its weight

ModelIndex = QModelIndex | QPersistentModelIndex
RowFormatter = Callable[[int], Sequence[str]]

MAX_COPIED_ROWS = 20_000
_TEXT_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
ROOT_INDEX = QModelIndex()


class _TableModel(QAbstractTableModel):
    def __init__(self, table: TableView) -> None:
        super().__init__(table)
        self.headers: Sequence[str] = ()
        self.row_count = 0
        self.format_row: RowFormatter = lambda _: ()
        self.text_columns: Container[int] = ()

    def rowCount(self, parent: ModelIndex = ROOT_INDEX) -> int:
        return self.row_count

    def columnCount(self, parent: ModelIndex = ROOT_INDEX) -> int:
        return len(self.headers)

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.format_row(index.row())[index.column()] if role in _TEXT_ROLES else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation is not Qt.Orientation.Horizontal or section >= len(self.headers):
            return None
        return self.headers[section] if role in _TEXT_ROLES else None

    def replace_rows(self, headers: Sequence[str], row_count: int, format_row: RowFormatter) -> None:
        """Replace the contents. Unless `headers` change, the selection and scroll position are preserved."""
        if headers != self.headers:
            self.beginResetModel()
            self.headers, self.row_count, self.format_row = headers, row_count, format_row
            self.endResetModel()
        elif row_count > self.row_count:
            self.beginInsertRows(ROOT_INDEX, self.row_count, row_count - 1)
            self.row_count, self.format_row = row_count, format_row
            self.endInsertRows()
        elif row_count < self.row_count:
            self.beginRemoveRows(ROOT_INDEX, row_count, self.row_count - 1)
            self.row_count, self.format_row = row_count, format_row
            self.endRemoveRows()
        self.format_row = format_row


def _fit_lines(text: str, metrics: QFontMetrics, width: int, elide_mode: Qt.TextElideMode) -> str:
    """Return `text` on two lines if one would be illegible at `width`, and then elided."""
    max_width = int(width / MIN_TEXT_SCALE) + 1
    if metrics.horizontalAdvance(text) <= max_width:
        return text  # `elidedText` does not round the width of `text`, and could still elide it
    return "\n".join(metrics.elidedText(line, elide_mode, max_width) for line in split_text(text))


class _HeaderView(QHeaderView):
    """Fits each heading: scaled down, then on two lines, and at last elided, as a team name may be."""

    def __init__(self, table: TableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._model = table.table_model

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        align = ALIGN_LEFT if column in self._model.text_columns else ALIGN_RIGHT
        painter.setPen(QColor(theme.colors.muted))
        font = self._create_font()
        rect, heading = rect.adjusted(_HEADING_PADDING, 0, -_HEADING_PADDING, 0), self._model.headers[column]
        width = round(rect.width() * min(max(theme.scale, 1), _MAX_EXTRA_REDUCTION))
        text = _fit_lines(heading, QFontMetrics(font), width, Qt.TextElideMode.ElideRight)
        draw_fitted_text(painter, rect, align, text, font)

    def get_min_widths(self, headings: Sequence[str]) -> list[float]:
        """Return the width at which each of `headings` is legible without elision."""
        metrics = QFontMetrics(self._create_font())
        widths = (max(map(metrics.horizontalAdvance, split_text(text))) for text in headings)
        return [MIN_TEXT_SCALE * width + 2 * _HEADING_PADDING + 2 for width in widths]

    def _create_font(self) -> QFont:
        return theme.create_font(self.fontInfo().pixelSize() / theme.scale, bold=True)


class TableView(QTableView):
    """Ctrl+C copies the whole table. Cells are scaled down to fit; text columns are also elided."""

    row_activated = Signal(int)  # the row index, on Enter, F2 or a double click
    row_delete_requested = Signal(int)
    context_menu_requested = Signal(QMenu, int)  # receivers add actions; the row index may be -1

    row_height = 24  # pixels, at text scale 1

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        # Its preferred height would clip the text beside it.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.table_model = _TableModel(self)
        self.highlighted_rows: Container[int] = ()
        self.get_clipboard_rows: Callable[[], Iterable[Sequence[CellValue]]] = self.get_all_rows
        self._column_weights: Sequence[float] = ()
        self._max_lengths: Sequence[int] = ()
        self._header = _HeaderView(self)
        self.setHorizontalHeader(self._header)
        self.setModel(self.table_model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalHeader().hide()
        for header in self.verticalHeader(), self.horizontalHeader():
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(1)
            header.setHighlightSections(False)
            header.setSectionsClickable(False)
        self.doubleClicked.connect(lambda index: self.row_activated.emit(index.row()))
        theme.changed.connect(self._apply_theme)
        self._apply_theme()

    @property
    def highlight_color(self) -> str:
        return theme.colors.accent

    def set_rows(
        self,
        headers: Sequence[str],
        row_count: int,
        format_row: RowFormatter,
        column_weights: Sequence[float] = (),
        max_lengths: Sequence[int] = (),
    ) -> None:
        """Set the contents. `column_weights` are the relative column widths, equal by default.

        `max_lengths` are the numbers of digits that must be legible in each column.
        """
        self.table_model.replace_rows(list(headers), row_count, lru_cache(maxsize=128)(format_row))
        self._column_weights = column_weights or [1] * len(headers)
        self._max_lengths = max_lengths
        self._update_column_widths()
        self.viewport().update()

    def can_fit_columns(self, headings: Sequence[str], max_lengths: Sequence[int]) -> bool:
        available_width = self.width() - self.verticalScrollBar().sizeHint().width()
        return sum(self._get_min_widths(headings, max_lengths)) <= available_width

    def get_all_rows(self) -> Iterable[Sequence[str]]:
        return chain(
            [self.table_model.headers], map(self.table_model.format_row, range(self.table_model.row_count))
        )

    def copy_to_clipboard(self) -> None:
        if self.table_model.row_count > MAX_COPIED_ROWS:
            message = gettext(
                "A copied table has {count} rows at most. Group it, or use File ▸ Export Rolls."
            )
            show_warning(self.window(), message.format(count=format_count(MAX_COPIED_ROWS)))
        else:
            text = format_clipboard_table(self.get_clipboard_rows(), QLocale.system().decimalPoint())
            QApplication.clipboard().setText(text)

    def get_visible_rows(self) -> range:
        """Return the rows that are painted. A partly visible row is omitted, unless it is the only one."""
        first_row = max(self.rowAt(0), 0)
        capacity = max(self.viewport().height() // self.verticalHeader().defaultSectionSize(), 1)
        return range(first_row, min(first_row + capacity, self.table_model.row_count))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._align_first_row()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._align_first_row()

    def _align_first_row(self) -> None:
        """Align a row with the top edge. At the end of the table, Qt would align with the bottom edge."""
        header = self.verticalHeader()
        previous_offset = header.offset()
        header.setOffsetToSectionPosition(self.verticalScrollBar().value())
        self.viewport().scroll(0, previous_offset - header.offset())  # moves a child editor
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint all cells in one pass. Qt's delegates would call `data` seven times for each cell."""
        height, width = self.verticalHeader().defaultSectionSize(), self.viewport().width()
        colors, selection = theme.colors, self.selectionModel()
        column_spans = [
            (
                self.columnViewportPosition(column) + _CELL_PADDING,
                self.columnWidth(column) - 2 * _CELL_PADDING,
            )
            for column in range(len(self.table_model.headers))
        ]
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colors.card))
            for position, row in enumerate(self.get_visible_rows()):
                is_highlighted, y = row in self.highlighted_rows, position * height
                background = colors.card if row % 2 else colors.alternate_row
                if selection.isRowSelected(row):
                    background = colors.selection
                painter.fillRect(0, y, width, height, QColor(background))
                painter.setPen(QColor(self.highlight_color if is_highlighted else colors.text))
                painter.setFont(self._fonts[is_highlighted])
                for column, text in enumerate(self.table_model.format_row(row)):
                    x, cell_width = column_spans[column]
                    self._paint_cell(painter, QRect(x, y, cell_width, height), text, column, is_highlighted)

    def _paint_cell(
        self, painter: QPainter, rect: QRect, text: str, column: int, is_highlighted: bool
    ) -> None:
        metrics = self._metrics[is_highlighted]
        baseline = rect.y() + (rect.height() + metrics.capHeight()) // 2
        is_text = column in self.table_model.text_columns
        if (padding := rect.width() - metrics.horizontalAdvance(text)) >= 0:
            painter.drawText(rect.x() + (0 if is_text else padding), baseline, text)
            return
        elide_mode = self.textElideMode() if is_text else Qt.TextElideMode.ElideNone
        text = _fit_lines(text, metrics, rect.width(), elide_mode)
        align = ALIGN_LEFT if is_text else ALIGN_RIGHT
        draw_fitted_text(painter, rect, align, text, self._fonts[is_highlighted])
        painter.setFont(self._fonts[is_highlighted])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current_row = self.currentIndex().row()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_to_clipboard()
        elif current_row >= 0 and event.key() in (*ENTER_KEYS, Qt.Key.Key_F2):
            self.row_activated.emit(current_row)
        elif current_row >= 0 and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            if not event.isAutoRepeat():
                self.row_delete_requested.emit(current_row)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.table_model.row_count:
            self.selectRow(0 if event.key() == Qt.Key.Key_Home else self.table_model.row_count - 1)
        elif event.text():
            event.ignore()  # the window handles digits and Space; Qt would search every row for them
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = create_popup_menu(self)
        self.context_menu_requested.emit(menu, self.currentIndex().row())
        menu.addAction(gettext("Copy Table"), self.copy_to_clipboard)
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._update_column_widths()

    def _get_min_widths(self, headings: Sequence[str], max_lengths: Sequence[int]) -> list[float]:
        digit_width = MIN_TEXT_SCALE * self._metrics[False].horizontalAdvance("0")
        columns = zip_longest(self._header.get_min_widths(headings), max_lengths, fillvalue=0)
        return [
            max(heading_width, length * digit_width + 2 * _CELL_PADDING) for heading_width, length in columns
        ]

    def _update_column_widths(self) -> None:
        """Divide the width by weight. A column with a long heading takes from those with a surplus."""
        total_width, total_weight = self.viewport().width(), sum(self._column_weights)
        shares = [total_width * weight / total_weight for weight in self._column_weights]
        surpluses = [
            share - min(max(required, _MIN_COLUMN_SHARE * share), _MAX_COLUMN_SHARE * share)
            for share, required in zip(
                shares, self._get_min_widths(self.table_model.headers, self._max_lengths), strict=False
            )
        ]
        deficit, excess = -sum(min(each, 0) for each in surpluses), sum(max(each, 0) for each in surpluses)
        moved_width = min(deficit, excess)
        for column, (share, surplus) in enumerate(zip(shares, surpluses, strict=False)):
            change = -surplus * moved_width / (excess if surplus > 0 else deficit) if moved_width else 0
            self.setColumnWidth(column, int(share + change))

    def _apply_theme(self) -> None:
        self._set_row_style(13, theme.scale_pixels(self.row_height))

    def _set_row_style(self, font_size: float, row_height: int) -> None:
        self._fonts = theme.create_font(font_size), theme.create_font(font_size, bold=True)
        self._metrics = [QFontMetrics(font) for font in self._fonts]
        self.verticalHeader().setDefaultSectionSize(row_height)


class FittedTable(TableView):
    """A compact table as tall as its rows. With `min_row_count` it can shrink that far, and then scrolls."""

    row_height = 21

    def __init__(self, name: str, min_row_count: int | None = None) -> None:
        super().__init__(name)
        self._min_row_count = min_row_count
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    @override
    def sizeHint(self) -> QSize:
        return self.minimumSize()

    @override
    def minimumSizeHint(self) -> QSize:
        return self.minimumSize()

    def show_spec(self, spec: TableSpec, column_weights: Sequence[float]) -> None:
        self.table_model.text_columns = {index for index, column in enumerate(spec.columns) if column.is_text}
        self.set_rows(spec.headings, spec.row_count, spec.format_row, column_weights)
        self.get_clipboard_rows = spec.get_value_rows
        header, row_height = self.horizontalHeader(), theme.scale_pixels(self.row_height)
        header_height = 0 if header.isHidden() else header.sizeHint().height()
        min_row_count = min(spec.row_count, self._min_row_count or spec.row_count)
        self.setMinimumHeight(header_height + min_row_count * row_height)
        self.setMaximumHeight(header_height + spec.row_count * row_height)
