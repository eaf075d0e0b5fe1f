import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dicelab.experiments.tenzi import TenziFirstRoll
from tests.lesson_support import LessonPage
from tests.support import wait_until


@pytest.fixture
def lesson(app, monkeypatch):
    monkeypatch.setattr("dicelab.gui.lessons.race_animator.MAX_ROLL_SECONDS", 0.001)
    return LessonPage(app, "tenzi", "Race!")


@pytest.fixture
def view(lesson):
    (view,) = lesson.views
    wait_until(lambda: "exact" in view.tie_label.text())
    return view


def enable_user_play(view, *, is_declared=False):
    if is_declared:
        QTest.keyClick(view.players[0].strategy_selector, Qt.Key.Key_End)
    QTest.keyClick(view.play_checkbox, Qt.Key.Key_Space)


@pytest.mark.parametrize("key", ["Space", "PgDown"])
def test_race_runs_to_a_winner_and_is_counted_once(app, view, key):
    assert view.tie_label.text() == "0 races: 0 ties · exact 4.9%"
    app.press_keys(key)
    wait_until(view.tally.total)
    winners = [player for player in view.players[:2] if len(set(player.tray.frames[-1].faces)) == 1]
    assert winners
    assert all(player.name in view.status_label.text() for player in winners)
    app.trigger_action("panel.deviations")
    assert (view.tally.total(), app.selection.simulation.trial_count) == (1, 0)


def test_page_down_opens_the_recap_after_a_race_and_races_again_on_return(app, lesson, view):
    app.press_keys("PgDown")
    wait_until(view.tally.total)
    lesson.press_keys("PgDown")
    assert lesson.step_title == "10. Recap"
    lesson.press_keys("PgUp", "PgDown")
    wait_until(lambda: view.tally.total() == 2)
    assert lesson.step_title == "9. Race!"


def test_race_button_opens_the_race_step(app):
    lesson = LessonPage(app, "tenzi")
    app.click_button("Race")
    assert lesson.step_title == "9. Race!"


def test_closing_the_lesson_pauses_the_race(app, view):
    app.press_keys("Space", "Alt+1")
    assert not view.animator.is_animating


def test_six_players_have_their_own_colors_and_strategies(app, view):
    QTest.keyClick(view.player_count_selector, Qt.Key.Key_End)
    QTest.keyClick(view.players[5].strategy_selector, Qt.Key.Key_End)
    assert len({player.tray.color for player in view.players if player.isVisible()}) == 6
    assert [game.strategy for game in view.race.games] == ["keep"] * 5 + ["declared"]
    app.click_button("+1,000 races")
    wait_until(view.tally.total)
    assert view.tally.total() == 1_000
    assert view.tally[5] < min(view.tally[player] for player in range(5))
    QTest.keyClick(view.player_count_selector, Qt.Key.Key_Home)
    assert not view.tally


def test_user_chooses_among_tied_faces(app, view):
    enable_user_play(view)
    while len(tied_faces := view.race.get_target_options(0)) < 2:
        app.type_keys(" ")
        wait_until(lambda: not view.animator.is_animating)
    app.type_keys(str(tied_faces[-1]))
    assert view.race.get_target(0) == tied_faces[-1]
    app.press_keys("Right")
    assert view.race.get_target(0) == tied_faces[0]
    app.type_keys(f"{tied_faces[1]} ")
    frame = view.players[0].tray.frames[-1]
    assert {frame.faces[index] for index in frame.held_indices} == {tied_faces[1]}
    assert app.team_outcomes == []


def test_declared_target_is_fixed_by_the_first_roll(app, view):
    enable_user_play(view, is_declared=True)
    app.type_keys("4 5")
    assert (view.race.hands[0].roll_count, view.race.get_target(0)) == (1, 4)


def test_target_can_have_two_digits(app, lesson, view):
    lesson.select_experiment(TenziFirstRoll(20, 12))
    enable_user_play(view, is_declared=True)
    for keys, expected in ("12", 12), ("3", 3), ("10", 10):
        app.type_keys(keys)
        assert view.race.get_target(0) == expected


def test_space_and_digits_go_to_the_race_when_no_control_has_the_focus(app, view):
    app.entry.card.field.setFocus()
    app.type_keys("\x1b3 ")
    assert view.race.hands
    assert not app.context.simulator.is_busy
    assert (app.selection.simulation.trial_count, app.team_outcomes) == (0, [])


def test_many_dice_are_drawn_as_dots(app, lesson, view):
    player = view.players[0]
    lesson.select_experiment(TenziFirstRoll(200, 100))
    enable_user_play(view)
    app.type_keys(" ")
    assert (player.tray.isVisible(), player.compact_view.isVisible()) == (False, True)
    assert player.compact_view.accessibleDescription() == f"{len(view.race.hands[0].kept_indices)} of 200"
    assert not player.compact_view.grab().isNull()
    lesson.select_experiment(TenziFirstRoll(10))
    assert (player.tray.isVisible(), player.compact_view.isVisible()) == (True, False)
