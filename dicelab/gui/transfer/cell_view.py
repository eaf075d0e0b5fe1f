"""The cells of a table, with the role of each column above it and the invalid cells marked."""

from typing import Any, override

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QHeaderView, QTableView, QTableWidget, QWidget

from dicelab.gui.widgets.combo_box import FittedComboBox
from dicelab.gui.widgets.controls import ALIGN_LEFT, create_column
from dicelab.gui.widgets.table import ROOT_INDEX, ModelIndex
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import N_, format_count, gettext
from dicelab.importing.cells import Mask
from dicelab.importing.headings import mask_emails
from dicelab.importing.mapping import Mapping, Role

_MAX_COLUMNS = 60
_MAX_TEXT_LENGTH = 200
_ROLE_LABELS = {
    Role.RESULT: N_("Results"),
    Role.TEAM: N_("One team"),
    Role.DIE: N_("One die"),
    Role.NAME: N_("Team name"),
    # Translators: A class group or period.
    Role.SECTION: N_("Section"),
    Role.COUNT: N_("Counts"),
    Role.IGNORED: N_("Left out"),
}


def _format_cell(text: str) -> str:
    return " ".join(mask_emails(text[:_MAX_TEXT_LENGTH]).split())


class _CellModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.mapping: Mapping | None = None
        self.invalid_cells: Mask | None = None

    @override
    def rowCount(self, parent: ModelIndex = ROOT_INDEX) -> int:
        return self.mapping.table.row_count if self.mapping else 0

    @override
    def columnCount(self, parent: ModelIndex = ROOT_INDEX) -> int:
        return min(len(self.mapping.roles), _MAX_COLUMNS) if self.mapping else 0

    @override
    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        assert self.mapping
        row, column = index.row(), index.column()
        is_invalid = self.invalid_cells is not None and bool(self.invalid_cells[row, column])
        is_ignored = self.mapping.roles[column] is Role.IGNORED
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            text = _format_cell(self.mapping.table.get_text(row, column))
            return f"✕ {text or gettext('missing')}" if is_invalid else text
        if role == Qt.ItemDataRole.ForegroundRole:
            colors = theme.colors
            return QColor(colors.error if is_invalid else colors.muted if is_ignored else colors.text)
        if role == Qt.ItemDataRole.FontRole:
            font = theme.create_font(bold=is_invalid)
            font.setStrikeOut(is_ignored)
            return font
        return None

    @override
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if self.mapping and orientation is Qt.Orientation.Vertical and role == Qt.ItemDataRole.DisplayRole:
            return self.format_row(section)
        return None

    def format_row(self, row: int) -> str:
        assert self.mapping
        table = self.mapping.table
        return (
            format_count(row + 1)
            if table.is_transposed
            else table.grid.format_row(int(table.positions[row, 0]))
        )


class CellView(QWidget):
    """Two tables that scroll horizontally together, so that the roles stay visible."""

    role_chosen = Signal(int, object)

    def __init__(self) -> None:
        super().__init__()
        self.model = _CellModel(self)
        self.role_boxes: list[QComboBox] = []
        self._role_table, self._cell_table = roles, cells = QTableWidget(1, 0), QTableView()
        cells.setModel(self.model)
        cells.setAccessibleName(gettext("The cells that were found"))
        cells.setAlternatingRowColors(True)
        cells.horizontalHeader().hide()
        roles.setAccessibleName(gettext("What each column holds"))
        roles.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        roles.setVerticalHeaderLabels([""])
        roles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        roles.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        roles.horizontalHeader().setDefaultAlignment(ALIGN_LEFT)
        roles.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        roles.horizontalHeader().setFixedHeight(theme.scale_pixels(24))
        roles.setFixedHeight(theme.scale_pixels(24 + 32))
        _configure_table(roles, row_height=30)
        _configure_table(cells, row_height=22)
        roles.horizontalScrollBar().valueChanged.connect(cells.horizontalScrollBar().setValue)
        cells.horizontalScrollBar().valueChanged.connect(roles.horizontalScrollBar().setValue)
        self.setLayout(create_column(roles, cells, spacing=0))

    @property
    def focusable_widgets(self) -> list[QWidget]:
        return [*self.role_boxes, self._cell_table]

    def set_mapping(self, mapping: Mapping, invalid_cells: Mask | None) -> None:
        model = self.model
        is_new_table = model.mapping is None or model.mapping.table is not mapping.table
        if is_new_table:
            model.beginResetModel()
        model.mapping, model.invalid_cells = mapping, invalid_cells
        if is_new_table:
            model.endResetModel()
            self._update_columns(mapping)
        for box, role in zip(self.role_boxes, mapping.roles, strict=False):
            box.setCurrentIndex(list(_ROLE_LABELS).index(role))
        if invalid_cells is not None and invalid_cells[:, :_MAX_COLUMNS].any():
            first = divmod(int(np.argmax(invalid_cells[:, :_MAX_COLUMNS])), model.columnCount())
            # Scroll once the dialog is laid out and the viewport has its final size.
            QTimer.singleShot(0, self, lambda: self._cell_table.scrollTo(model.index(*first)))
        self._cell_table.viewport().update()

    def _update_columns(self, mapping: Mapping) -> None:
        table, count = mapping.table, self.model.columnCount()
        names = [
            _format_cell(table.headings[column]) or table.format_column(column) for column in range(count)
        ]
        self._role_table.setColumnCount(count)
        self._role_table.setHorizontalHeaderLabels(names)
        del self.role_boxes[count:]
        while len(self.role_boxes) < count:
            self._add_role_box(len(self.role_boxes))
        for box, name in zip(self.role_boxes, names, strict=True):
            # Translators: What an imported column contains.
            box.setAccessibleName(gettext("Role of {column}").format(column=name))
        last_label = self.model.format_row(table.row_count - 1) if table.row_count else ""
        width = self.fontMetrics().horizontalAdvance(last_label) + theme.scale_pixels(16)
        for view in self._role_table, self._cell_table:
            view.verticalHeader().setFixedWidth(width)

    def _add_role_box(self, column: int) -> None:
        box = FittedComboBox()
        box.addItems(list(map(gettext, _ROLE_LABELS.values())))
        box.activated.connect(lambda index: self.role_chosen.emit(column, list(_ROLE_LABELS)[index]))
        self._role_table.setCellWidget(0, column, box)
        self.role_boxes.append(box)


def _configure_table(view: QTableView, row_height: int) -> None:
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    for header, size in (view.horizontalHeader(), 128), (view.verticalHeader(), row_height):
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setMinimumSectionSize(1)
        header.setDefaultSectionSize(theme.scale_pixels(size))
        header.setSectionsClickable(False)
