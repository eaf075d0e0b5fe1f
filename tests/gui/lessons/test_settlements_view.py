from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.lesson_support import LessonPage


def test_tokens_selected_by_keyboard_are_paid_from_real_rolls(app):
    lesson = LessonPage(app, "sums", "Pick your spot")
    (view,) = lesson.views
    view.board.setFocus()
    app.press_keys("Up", "Left", "Down")
    lesson.type_keys("6,8,7,9,5,6,")
    assert view.board.spots == [(6, 5, 8), (4, 9, 9)]
    assert list(view.table.get_all_rows())[1:] == [
        ("Chance a roll pays", "14/36", "7/36"),
        ("Cards per roll", "14/36", "11/36"),
        ("Cards expected", "2.3", "1.8"),
        ("Paid in 6 rolls", "4", "2"),
    ]


def test_clicked_tokens_fill_consecutive_hexagons(app):
    board = LessonPage(app, "sums", "Pick your spot").views[0].board
    for circle in board.get_hexagon_circle(3), *map(board.get_palette_circle, (0, 9, 10)):
        QTest.mouseClick(board, Qt.MouseButton.LeftButton, pos=circle.center.toPoint())
    assert board.accessibleDescription() == "Spot A: 5, 5, 8. Spot B: 2, 12"
