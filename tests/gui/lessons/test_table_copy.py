from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dicelab.gui.lessons.text_figures import TableFigureView
from dicelab.lessons.sums.catan import build_comparison_table


def test_a_lesson_table_copies_numbers_rather_than_their_text(qtbot):
    qtbot.addWidget(view := TableFigureView())
    view.load_figure(build_comparison_table([(4, 6, 2), (6, 6, 5)]))
    assert view.table_model.format_row(0)[1:] == ("9/36", "9/36")
    QTest.keyClick(view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    rows = [line.split("\t")[1:] for line in QApplication.clipboard().text().splitlines()[1:]]
    assert [[round(36 * float(cell.replace(",", "."))) for cell in row] for row in rows] == [[9, 9], [9, 14]]
