"""Real rolls, typed into the real window."""

import threading

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dicelab.experiments.sums import Sum
from dicelab.lab.data_set import DataSetKind
from tests.support import (
    get_focused_widget,
    press_keys,
    type_keys,
    wait_until,
)


def get_outcomes(app):
    return app.selection.team.rolls.outcomes.tolist()


def send_key_event(window, key, text="", modifiers=Qt.KeyboardModifier.NoModifier, repeat=False):
    QApplication.sendEvent(
        get_focused_widget(window), QKeyEvent(QEvent.Type.KeyPress, key, modifiers, text, repeat)
    )


def test_three_sums_show_their_mean_and_variance(app):
    app.type_keys("4, 6, 12,")
    assert get_outcomes(app) == [4, 6, 12]
    assert app.statistics["Mean"][0] == "7.3 ± 4.8"
    assert app.statistics["Variance (N − 1)"] == ("17.333", "35/6 ≈ 5.833")
    assert app.statistics["Sum of deviations"][0] == "0"
    assert app.entry.counter == "Team A · 3 of 36"


def test_each_die_on_the_min_tab(app):
    app.press_keys("Ctrl+3")
    app.type_keys("465121554")
    assert get_outcomes(app) == [4, 1, 4]
    assert app.statistics["Mean"] == ("3.0 ± 2.0", "49/24 ≈ 2.0417")
    assert app.tray_faces == (5, 5, 4)


def test_too_few_rolls_leave_statistics_undefined(app):
    assert app.statistics["Mean"][0] == "not defined"
    app.type_keys("7\n")
    assert app.statistics["Mean"][0] == "7.000"
    assert app.statistics["Variance (N − 1)"][0] == "not defined"


@pytest.mark.parametrize("keys", ["3+4\n", "3-4,", "3 + 4\n", "[3 +4]"])
def test_faces_make_one_roll(app, keys):
    app.type_keys(keys)
    assert get_outcomes(app) == [7]
    assert app.tray_faces == (3, 4)
    app.press_keys("Ctrl+Z")
    assert get_outcomes(app) == []


def test_a_typed_sum_gets_no_invented_faces(app):
    app.type_keys("9\n")
    assert app.tray_faces == ()


@pytest.mark.parametrize("invalid_text", ["13", "1", "7.5"])
def test_an_invalid_entry_stays_visible_and_does_not_join_the_next(app, invalid_text):
    app.type_keys(invalid_text + "\n")
    card = app.entry.card
    assert card.field.text() == invalid_text
    assert card.error_label.isVisible()
    assert QApplication.activeModalWidget() is None
    app.type_keys("2\n")
    assert get_outcomes(app) == [2]
    assert (card.field.text(), card.error_label.text()) == (
        "",
        f"Not recorded: “{invalid_text}”, 1 roll ago.",
    )
    app.type_keys("\x1b")
    assert not card.error_label.isVisible()


def test_number_pad_and_shifted_digits(app):
    send_key_event(app.window, Qt.Key.Key_8, "8", Qt.KeyboardModifier.KeypadModifier)
    send_key_event(app.window, Qt.Key.Key_Enter, "\r", Qt.KeyboardModifier.KeypadModifier)
    app.type_keys("\x1b")
    send_key_event(app.window, Qt.Key.Key_ParenLeft, "5", Qt.KeyboardModifier.ShiftModifier)
    app.type_keys("\n")
    assert get_outcomes(app) == [8, 5]


def test_holding_backspace_takes_back_one_roll(app):
    app.type_keys("4,5,6,\b")
    for _ in range(5):
        send_key_event(app.window, Qt.Key.Key_Backspace, repeat=True)
    assert get_outcomes(app) == [4, 5]
    app.press_keys("Ctrl+Z")
    assert get_outcomes(app) == [4, 5, 6]


def test_undo_shows_the_data_set_that_changed(app):
    app.type_keys("4,5,")
    app.press_keys("Ctrl+3", "Ctrl+Z")
    assert (app.selection.experiment.key, app.data_set.kind) == (
        "sum",
        DataSetKind.TEAM,
    )
    assert get_outcomes(app) == [4]
    app.press_keys("Ctrl+Shift+Z")
    assert get_outcomes(app) == [4, 5]


def test_half_typed_input_stays_with_its_team(app):
    app.type_keys("8,1")
    app.press_keys("Ctrl+T")
    assert app.entry.text == ""
    app.type_keys("2\n")
    app.click_button("Team A")
    assert app.entry.text == "1"
    app.type_keys("1\n")
    assert app.team_outcomes == [[8, 11], [2]]


def test_switching_mode(app):
    app.press_keys("Ctrl+D")
    app.type_keys("34561")
    app.press_keys("Ctrl+D")
    assert "“1” was not recorded" in app.entry.error
    app.type_keys("2\n")
    assert get_outcomes(app) == [7, 11, 2]


def test_a_digit_during_a_run_is_a_real_roll_and_never_mixes(app):
    app.press_keys("F7")
    app.wait_until_idle()
    app.press_keys("Ctrl+Return")
    app.type_keys("12\n")
    assert not app.context.simulator.is_running
    assert app.data_set.trial_count == 1
    app.click_button("Whole class")
    assert app.data_set.trial_count == 1
    assert app.selection.simulation.trial_count >= 1000


def test_rolls_belong_to_their_experiment(app):
    app.type_keys("4,5,")
    dice_field = app.dice.editor.dice_field
    dice_field.setFocus()
    dice_field.selectAll()
    app.type_keys("3\n18\n")
    assert (app.selection.experiment.dice_count, get_outcomes(app)) == (3, [18])
    dice_field.setFocus()
    app.press_keys("Down")
    assert get_outcomes(app) == [4, 5]


def test_too_many_dice_are_refused_not_cut_short(app):
    dice_field = app.dice.editor.dice_field
    dice_field.setFocus()
    dice_field.selectAll()
    app.type_keys("500\n")
    app.wait_until_idle()
    assert app.selection.experiment.dice_count == dice_field.value() == 2
    assert "1 to 200" in app.notices[-1]


def test_typed_rolls_are_announced(app):
    announcements = []
    app.context.roll_entry.announcement_requested.connect(announcements.append)
    app.type_keys("4,13,")
    assert announcements == ["Roll 1: 4", "13 was not recorded. It must be from 2 to 12."]


def test_a_plus_never_takes_back_another_teams_roll(app):
    app.type_keys("3 ")
    app.press_keys("Ctrl+T")
    app.type_keys("9\n")
    app.press_keys("Ctrl+Left")
    app.type_keys("+4\n")
    assert app.team_outcomes == [[3], [9]]
    assert "“+4” was not recorded" in app.entry.error


def test_a_stray_plus_keeps_a_roll_that_is_no_face(app):
    app.type_keys("7 8 9 +6 5 ")
    assert get_outcomes(app) == [7, 8, 9, 5]


def test_undo_erases_what_is_half_typed_first(app):
    app.type_keys("7\n8\n1")
    app.press_keys("Ctrl+Z")
    app.type_keys("2\n")
    assert get_outcomes(app) == [7, 8, 2]


def test_typing_returns_to_the_same_team_after_an_undone_team_and_a_restart(open_window):
    first = open_window()
    press_keys(first, "Ctrl+T", "Ctrl+T", "Ctrl+Left", "Ctrl+T", "Ctrl+Z")
    type_keys(first, "9\n")
    assert first.close()
    press_keys(second := open_window(), "F9")  # continue the previous lab
    type_keys(second, "10\n")
    assert [team.rolls.outcomes.tolist() for team in second.context.selection.teams] == [[9, 10], []]


def test_a_digit_in_the_team_list_is_a_roll(app):
    app.press_keys(*["Ctrl+T"] * 12)
    app.window.workspace.selector.team_list.setFocus()
    app.type_keys("5\n")
    assert get_outcomes(app) == [5]


def test_enter_ends_a_rejected_trial_from_outside_the_field(app):
    app.press_keys("Ctrl+3")
    app.type_keys("47\x1b\n465")
    assert get_outcomes(app) == [4]


def test_a_command_first_keeps_an_open_correction(app):
    app.press_keys("Ctrl+3")
    app.type_keys("465")
    app.panel.table.setFocus()
    app.press_keys("Home", "F2")
    app.type_keys("365")
    app.press_keys("Ctrl+2", "Ctrl+3")
    assert app.selection.team.rolls.get_roll(0) == (3, (3, 6, 5))


def test_after_a_click_on_the_dice_arrow_digits_are_rolls(app):
    dice_field = app.dice.editor.dice_field
    QTest.mouseClick(dice_field, Qt.MouseButton.LeftButton, pos=QPoint(dice_field.width() - 8, 6))
    app.type_keys("18\n")
    assert (app.selection.experiment.dice_count, get_outcomes(app)) == (3, [18])


def test_undo_clears_an_invalid_entry_before_a_good_roll(app):
    app.type_keys("7\n8\n13\n")
    app.press_keys("Ctrl+Z")
    assert (get_outcomes(app), app.entry.text) == ([7, 8], "")


def test_keys_wait_for_a_slow_experiment_without_blocking_the_window(app, monkeypatch):
    release, get_distribution = threading.Event(), Sum.get_distribution
    monkeypatch.setattr(
        Sum,
        "get_distribution",
        lambda experiment, *weights: (
            (experiment.dice_count == 2 or release.wait(30)) and get_distribution(experiment, *weights)
        ),
    )
    app.selection.select_experiment(Sum(7))
    app.type_keys("12\n30\n")
    assert app.window.workspace.statistics.count_label.text() == "Calculating…"
    release.set()
    wait_until(lambda: not app.selection.is_preparing)
    assert (list(app.lab.state.rosters), get_outcomes(app)) == ([Sum(7)], [12, 30])


def test_at_its_goal_a_team_is_offered_the_hand_in(app):
    app.type_keys("13," + "7," * 36)
    assert not app.entry.card.error_label.isVisible()
    app.click_button("Hand in")
    assert "Team A" in QApplication.clipboard().text()


@pytest.mark.parametrize(("keys", "text"), [([], "77"), (["Ctrl+D"], "3 9")])
def test_rejected_text_is_selected_because_one_backspace_deletes_it(app, keys, text):
    app.type_keys("4,")
    app.press_keys(*keys)
    app.type_keys(f"{text}\n")
    assert app.entry.card.field.selectedText() == text
    app.type_keys("\b")
    assert (app.entry.text, app.team_outcomes) == ("", [[4]])
