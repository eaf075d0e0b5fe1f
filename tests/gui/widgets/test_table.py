import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor

from dicelab.gui.widgets.table import TableView
from dicelab.gui.widgets.theme import theme

ROW_COUNT = 50


@pytest.fixture
def table(qtbot):
    view = TableView("Test table")
    view.set_rows(["Index"], ROW_COUNT, lambda row: [str(row)])
    qtbot.addWidget(view)
    with qtbot.waitExposed(view):
        view.show()
    return view


def get_painted_row_heights(table):
    """Return the height of each run of the stripe color in the first pixel column."""
    image = table.viewport().grab().toImage()
    is_stripe = [image.pixelColor(0, y) == QColor(theme.colors.alternate_row) for y in range(image.height())]
    return [len(run) for run in "".join("x" if flag else " " for flag in is_stripe).split()]


@pytest.mark.parametrize("height", range(150, 200, 7))
@pytest.mark.parametrize(
    "key", [Qt.Key.Key_Home, Qt.Key.Key_PageDown, Qt.Key.Key_End], ids=lambda key: key.name
)
def test_no_row_is_partly_visible(qtbot, table, height, key):
    table.resize(200, height)
    table.selectRow(11)
    qtbot.keyClick(table, key)
    assert table.currentIndex().row() in table.get_visible_rows()
    table.clearSelection()
    assert set(get_painted_row_heights(table)) == {table.rowHeight(0)}
    assert table.rowViewportPosition(table.get_visible_rows()[0]) == 0
    table.resize(200, height + 9)
    table.set_rows(["Index"], ROW_COUNT - 1, lambda row: [str(row)])
    assert set(get_painted_row_heights(table)) == {table.rowHeight(0)}
    assert table.rowViewportPosition(table.get_visible_rows()[0]) == 0


@pytest.mark.parametrize("height", range(150, 200, 7))
def test_click_selects_the_painted_row_at_the_end_of_the_table(qtbot, table, height):
    table.resize(200, height)
    table.scrollToBottom()
    rows = table.get_visible_rows()
    assert rows[-1] == ROW_COUNT - 1
    last_row_top = QPoint(10, (len(rows) - 1) * table.rowHeight(0) + 1)
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=last_row_top)
    assert table.currentIndex().row() == ROW_COUNT - 1
