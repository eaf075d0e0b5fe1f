import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dicelab.experiments.sums import Sum
from tests.lesson_support import LessonPage


@pytest.fixture
def lesson(app):
    return LessonPage(app, "sums", "Every combination")


def test_grid_and_tab_share_the_selected_sum(app, lesson):
    (grid,) = lesson.views
    assert app.window.workspace.histogram.isVisible()
    app.selection.select_event([7])
    assert grid.accessibleDescription() == "Sum 7\n1-6, 2-5, 3-4\n4-3, 5-2, 6-1\n6 of 36 ways"
    QTest.mouseClick(grid, Qt.MouseButton.LeftButton, pos=grid.get_cell_rect(6, 5).center().toPoint())
    assert app.selection.event_outcomes == {11}
    assert grid.accessibleDescription() == "Sum 11\n5-6, 6-5\n2 of 36 ways"
    grid.setFocus()
    app.press_keys("Right", "Right")
    assert app.selection.event_outcomes == {12}


def test_latest_roll_is_marked_only_if_its_faces_are_known(app, lesson):
    (grid,) = lesson.views
    lesson.type_keys(" ")
    assert sum(grid.latest_faces) == app.selection.simulation.recent_outcomes[-1]
    app.type_keys("3+5\n")
    assert grid.latest_faces == (3, 5)
    app.type_keys("9\n")
    assert grid.latest_faces == ()


def test_grid_follows_side_count_and_is_unlinked_for_three_dice(app, lesson):
    for experiment, expected in (Sum(2, 100), "Sum 101\n100 of 10,000 ways"), (Sum(3), "6 × 6 = 36 ways"):
        lesson.select_experiment(experiment)
        app.selection.select_event([experiment.get_distribution().mode])
        (grid,) = lesson.views
        grid.grab()
        assert grid.accessibleDescription() == expected
