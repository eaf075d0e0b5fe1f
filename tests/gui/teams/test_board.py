from itertools import combinations

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dicelab.lab.rolls import Rolls, Team


def show_class(app, outcomes_by_team):
    experiment = app.selection.experiment
    teams = tuple(
        Team(f"Group {number}", Rolls.from_arrays(experiment, outcomes))
        for number, outcomes in enumerate(outcomes_by_team, 1)
    )
    app.lab.edit_teams(lambda editor: editor.set_rosters({experiment: teams}))
    app.selection.select_class()
    app.wait_until_idle()
    return app.window.workspace.team_board


def test_board_shows_progress_and_latest_roll_only_for_the_whole_class(app):
    assert not app.window.workspace.team_board.isVisible()
    board = show_class(app, [[7] * 35 + [11], [4, 9], []])
    assert board.heading == "Latest rolls · 1 of 3 teams finished"
    assert [*map(board.describe_team, board.teams)] == [
        "Group 1: 36 of 36, latest 11",
        "Group 2: 2 of 36, latest 9",
        "Group 3: 0 of 36",
    ]
    QTest.mouseClick(board, Qt.MouseButton.LeftButton, pos=board.get_tile_rects()[1].center())
    assert app.data_set.name == "Group 2"
    assert not board.isVisible()


def test_tile_fills_in_proportion_to_the_goal(app):
    board = show_class(app, [[7] * 9, [7] * 27])
    image = board.grab().toImage()
    for rect, expected_fraction in zip(board.get_tile_rects(), (0.25, 0.75), strict=True):
        colors = [image.pixel(x, rect.top()) for x in range(rect.left(), rect.right() + 1)]
        assert colors.count(colors[0]) / len(colors) == pytest.approx(expected_fraction, abs=0.02)


@pytest.mark.parametrize("team_count", [1, 12, 40, 300])
def test_every_team_has_its_own_tile_inside_the_tray(app, team_count):
    board = show_class(app, [[2 + index % 11] for index in range(team_count)])
    rects = board.get_tile_rects()
    assert len(rects) == team_count
    assert all(board.rect().contains(rect) and rect.height() > 5 for rect in rects)
    assert not any(first.intersects(second) for first, second in combinations(rects, 2))
    assert not board.grab().isNull()
