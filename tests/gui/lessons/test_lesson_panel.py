from dataclasses import replace
from threading import Event

import pytest
from PySide6.QtWidgets import QApplication

from dicelab.experiments.extremes import Maximum, Minimum
from dicelab.experiments.sums import Sum
from dicelab.gui.state.selection import PanelId
from dicelab.gui.widgets.theme import theme
from dicelab.lessons import load_lesson
from dicelab.probability.dice_bias import NO_BIAS, DiceBias
from tests.lesson_support import LessonPage
from tests.support import replace_text, wait_until

HEAVY_SIX = DiceBias((1, 1, 1, 1, 1, 3))

# For each step: the keys of a correct prediction (None if there is no question), and the expected text.
EXPECTED_STEPS = {
    "tenzi": [
        (None, "shout “Tenzi!”"),
        ("1", "All different"),
        ("53/36", "53/36 ≈ 1.4722"),
        ("3.4447", "3.4447"),
        ("22", "21.997"),
        ("15.348", "15.348 rolls"),
        ("2", "Switch"),
        ("4.8876%", "4.9%"),
        (None, "press Space to race"),
        (None, "Expected value"),
    ],
    "sums": [
        ("7", "7"),
        (None, "1-2 and 2-1"),
        (None, "1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1"),
        ("1", "1"),
        ("24/36", "2/3 ≈ 0.6667"),
        (None, "P(x) = (x − 1) / 36 from 1 to 7. P(x) = (13 − x) / 36 from 7 to 13"),
        ("1", "1"),
        ("1 in 60,466,176", "1 in 60,466,176"),
        ("1/6", "1/6 ≈ 0.1667"),
        ("0", "0"),
        (None, "312/9 ÷ 2 ≈ 17.33"),
        ("1", "Too small"),
        (None, "a²/6 = 6"),
        ("", "A"),
        ("2", "The class"),
        ("0.175872", "17.6%"),
        ("2", "Spot B"),
        (None, "Choose a hexagon"),
        (None, "Dice have no memory"),
    ],
    "minimum": [
        ("3", "3"),
        ("49/24", "About 2.04"),
        (None, "± 0.0072"),
        ("27/216", "1/8 = 0.125"),
        (None, "CDF"),
        (None, "152/216 − 91/216 = 61/216"),
        (None, "Mean = 441/216 = 49/24 ≈ 2.0417"),
        ("1", "1"),
        ("5", "Usually about 5"),
        (None, "1 interval in 20"),
    ],
}


@pytest.mark.parametrize("is_presenting", [False, True])
@pytest.mark.parametrize("topic_key", EXPECTED_STEPS)
def test_every_step_works_by_keyboard_and_reveals_the_correct_answer(app, topic_key, is_presenting):
    lesson, options = LessonPage(app, topic_key), app.context.view_options
    if is_presenting:
        lesson.press_keys("F5")
    assert lesson.panel.step_selector.count() == len(EXPECTED_STEPS[topic_key])
    for index, (prediction, expected) in enumerate(EXPECTED_STEPS[topic_key]):
        if lesson.step_title.endswith("Race!"):
            lesson.click_button("Next")
        elif index:
            lesson.press_keys("PgDown")
        assert lesson.panel.step_selector.currentIndex() == index
        if prediction is None:
            assert expected in lesson.text
            assert (lesson.question_box.isVisible(), lesson.action_label) == (False, "")
        else:
            assert (options.hide_exact, lesson.answer, lesson.action_label) == (True, "", "Reveal")
            app.type_keys(prediction)
            lesson.press_keys("PgDown")
            assert lesson.answer == expected if prediction else sorted(lesson.answer) == list("ABC")
            assert lesson.feedback.endswith(("right!", "very close!", "best bet!")) == bool(prediction)
    assert lesson.step_title.endswith("Recap")
    assert not app.lab.state.rosters
    assert not options.hide_exact


def test_page_up_goes_back_and_each_tab_keeps_its_step(app):
    lesson = LessonPage(app, "sums", "Ten sevens in a row")
    app.press_keys("PgUp", "Ctrl+3")
    assert lesson.step_title == "1. The lowest die"
    app.press_keys("PgUp", "Ctrl+2")
    assert lesson.step_title == "7. The triangle’s area"


def test_setup_makes_the_dice_fair_and_preserves_real_rolls(app):
    app.type_keys("4,6,12,\x1b")
    app.context.simulator.restart_simulation(bias=HEAVY_SIX)
    app.wait_until_idle()
    app.select_experiment(Sum(5, 8))
    rosters, options = app.lab.state.rosters, app.context.view_options
    lesson = LessonPage(app, "sums", "The ideal 36 rolls")
    assert (app.selection.experiment, options.overlay_series) == (Sum(5, 8), ())
    lesson.click_button("Set up")
    assert (app.selection.experiment, app.data_set.trial_count) == (Sum(2), 36)
    assert app.selection.simulation.config.bias == NO_BIAS
    assert [36 * y for y in options.overlay_series[0].y] == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]
    assert app.lab.state.rosters is rosters


def test_triangle_overlays_the_histogram_until_the_lesson_closes(app):
    LessonPage(app, "sums", "The triangle").press_keys("PgDown")
    triangle, arrow = app.context.view_options.overlay_series
    assert (triangle.x, [6 * y for y in triangle.y]) == ((1, 7, 13), [0, 1, 0])
    assert (arrow.label, arrow.start, arrow.end) == ("a = 6", 7, 13)
    app.open_panel(PanelId.DEVIATIONS)
    assert app.context.view_options.overlay_series == ()


def test_closing_a_question_restores_exact_values(app):
    LessonPage(app, "sums")
    assert app.statistics["Mean"][1] == "?"
    app.open_panel(PanelId.DEVIATIONS)
    assert app.statistics["Mean"][1] == "7"
    assert app.window.workspace.histogram.isVisible()


def test_exact_values_hidden_by_the_user_stay_hidden(app):
    app.press_keys("Ctrl+E")
    LessonPage(app, "sums").press_keys("PgDown")
    assert app.context.view_options.hide_exact


def test_invalid_prediction_is_kept_and_reveals_nothing(app):
    lesson = LessonPage(app, "sums", "From 5 to 9")
    box = lesson.question_box
    lesson.type_keys("most\n")
    assert (box.field.text(), box.error_label.isVisible(), lesson.answer) == ("most", True, "")
    lesson.type_keys("1/2\n")
    assert (lesson.feedback, box.error_label.isVisible()) == ("You said 1/2: too low.", False)
    assert app.selection.event_outcomes == {5, 6, 7, 8, 9}


def test_choice_is_selected_by_click_or_arrow_key(app):
    lesson = LessonPage(app, "sums", "Why N − 1?")
    lesson.click_button("Too large")
    app.press_keys("Right")
    assert [button.isChecked() for button in lesson.question_box.choice_selector.buttons] == [
        True,
        False,
        False,
    ]
    lesson.type_keys("\n")
    assert lesson.feedback == "You said “Too small”: right!"


def test_space_rolls_after_an_answer(app):
    LessonPage(app, "sums", "All the chances").type_keys("1\n ")
    assert app.data_set.trial_count == 1


def test_partial_prediction_survives_a_simulation(app):
    lesson = LessonPage(app, "tenzi", "What about N dice?")
    app.type_keys("2")
    app.context.simulator.add_trials(1_000)
    lesson.wait_until_idle()
    assert QApplication.focusWidget() is lesson.question_box.field
    lesson.type_keys("0\n")
    assert lesson.feedback == "You said 20: close."


def test_changing_the_dice_updates_the_derivation_and_drops_the_feedback(app):
    lesson = LessonPage(app, "minimum", "At least x")
    lesson.type_keys("1/8\n")
    lesson.select_experiment(Minimum(2, 20))
    assert (lesson.answer, lesson.feedback) == ("1/4 = 0.25", "")
    lesson.press_keys("PgDown", "PgDown", "PgDown")
    assert "287/40" in lesson.text
    assert list(lesson.views[1].get_all_rows())[-1] == ("Total", "", "", "400/400", "2870/400")


def test_setup_of_the_minimum_keeps_the_dice(app):
    app.select_experiment(Maximum(4, 8))
    LessonPage(app, "minimum", "At most x").press_keys("PgDown")
    assert app.selection.experiment == Minimum(4, 8)


def test_new_teams_reset_the_question(app):
    lesson = LessonPage(app, "sums", "Variance by eye")
    lesson.press_keys("PgDown")
    previous_text = lesson.text
    lesson.click_button("New teams")
    assert lesson.answer == ""
    assert lesson.text != previous_text


def test_tolerance_step_links_to_the_fairness_panel(app):
    lesson = LessonPage(app, "sums", "Close enough?")
    lesson.press_keys("PgDown")
    assert "2 to 10 sevens 96.0%" in lesson.question_box.explanation_label.text()
    lesson.click_button("Test the rolls")
    assert (app.selection.panel, app.selection.event_outcomes) == (PanelId.FAIRNESS, {7})


@pytest.mark.parametrize(("dice_count", "side_count"), [(1, 2), (200, 100)])
@pytest.mark.parametrize("topic_key", ["tenzi", "minimum"])
def test_figures_paint_with_extreme_dice(app, topic_key, dice_count, side_count):
    lesson = LessonPage(app, topic_key)
    lesson.select_experiment(type(app.selection.experiment)(dice_count, side_count))
    for index, step in enumerate(lesson.panel.state.steps):
        if step.follows_dice:
            lesson.panel.open_step(index)
            lesson.wait_until_idle()
            if lesson.action_label == "Reveal":
                lesson.press_keys("PgDown")
            assert lesson.views
            assert all(view.isVisible() and not view.grab().isNull() for view in lesson.views)


def test_exact_mean_is_hidden_until_it_is_derived(app):
    lesson = LessonPage(app, "minimum")
    while not lesson.step_title.endswith("The expected minimum"):
        assert app.statistics["Mean"][1] == "?"
        lesson.press_keys("PgDown")
    estimate, exact = app.statistics["Mean"]
    assert exact == "49/24 ≈ 2.0417"
    assert f"interval, {estimate}," in lesson.text


def test_page_up_restores_the_previous_step(app):
    lesson = LessonPage(app, "tenzi", "Threezi’s average")
    lesson.type_keys("2\n")
    lesson.press_keys("PgDown")
    assert app.selection.experiment.dice_count == 10
    lesson.press_keys("PgUp")
    assert lesson.feedback == "You said 2: too high."
    assert (app.selection.experiment.dice_count, app.data_set.trial_count) == (3, 1_000)


@pytest.mark.parametrize(
    ("prepare_tab", "expected"),
    [
        (lambda app: app.press_keys("F7"), "Clears 1,000 simulated rolls. "),
        (lambda app: app.type_keys("7\n\x1b"), ""),
        (lambda app: app.select_experiment(Sum(20, 12)), "Switches to “Sum of 2 dice”. "),
        (lambda app: app.context.simulator.restart_simulation(bias=HEAVY_SIX), "Makes the dice fair. "),
    ],
)
def test_next_step_waits_for_setup_before_replacing_user_state(app, prepare_tab, expected):
    prepare_tab(app)
    lesson = LessonPage(app, "sums", "Every combination")
    previous = app.selection.experiment, app.data_set.kind, app.data_set.trial_count
    lesson.click_button("Next")
    assert (app.selection.experiment, app.data_set.kind, app.data_set.trial_count) == previous
    assert lesson.announced_changes == f"Set up: {expected}Simulates 36 rolls."


def test_reveal_announces_that_it_restarts_the_simulation(app):
    app.press_keys("F7")
    lesson = LessonPage(app, "sums")
    assert lesson.announced_changes == "Reveal: Clears 1,000 simulated rolls. Simulates 360 rolls."
    lesson.press_keys("PgDown")
    assert (app.data_set.trial_count, lesson.announced_changes) == (360, "")


def test_reveal_grows_the_histogram_to_the_same_trials_as_one_batch(app):
    LessonPage(app, "sums")
    app.context.simulator.animation_enabled = True
    app.clock.freeze_time()
    app.press_keys("PgDown")
    for expected_count in 1, 19, 360:  # 360 ** (0, 1/2, 1)
        wait_until(lambda count=expected_count: app.data_set.trial_count >= count)
        assert app.data_set.trial_count == expected_count
        app.clock.advance_time(1.5)
    app.wait_until_idle()
    simulation = app.selection.simulation
    expected = simulation.create_empty(Sum(2), simulation.config.seed).add_trials(360)
    assert simulation.counts.tolist() == expected.counts.tolist()
    assert sum(app.tray_faces) == expected.recent_outcomes[-1]


@pytest.mark.parametrize("step_title", ["The best bet", "Variance by eye", "Why square?"])
def test_late_prediction_in_presenter_mode_is_not_a_real_roll(app, step_title):
    lesson = LessonPage(app, "sums", step_title)
    lesson.press_keys("F5")
    if lesson.action_label:
        lesson.press_keys("PgDown")
    lesson.type_keys("7\n")
    app.window.workspace.setFocus()
    lesson.type_keys("7\n")
    assert (app.team_outcomes, app.entry.text) == ([], "")
    assert "takes no number" in app.notices[-1]


def test_presenter_mode_takes_real_rolls_only_on_the_step_that_asks_for_them(app):
    lesson = LessonPage(app, "sums", "Catan")
    lesson.press_keys("F5", "PgDown", "PgDown")
    lesson.type_keys("8\n")
    lesson.press_keys("PgUp")
    lesson.type_keys("7\n")
    assert app.team_outcomes == [[8]]


def test_digits_in_presenter_mode_return_the_focus_to_a_pending_question(app):
    lesson = LessonPage(app, "sums")
    lesson.press_keys("F5")
    app.window.workspace.setFocus()
    lesson.type_keys("11\n")
    assert (lesson.feedback, app.team_outcomes) == ("You bet on 11: it wins 2 times in 36.", [])


def test_presenter_text_has_one_large_size_that_follows_the_text_size_keys(app):
    lesson = LessonPage(app, "tenzi", "Ten dice")
    desk_scale = theme.scale
    lesson.press_keys("F5")
    wait_until(lambda: theme.scale != desk_scale)

    def get_font_size():
        return lesson.panel.text_pane.text_label.fontInfo().pixelSize()

    font_size, min_font_size = get_font_size(), app.window.screen().size().height() / 32
    lesson.press_keys("PgDown")
    assert app.window.workspace.histogram.isVisible()
    assert get_font_size() == font_size >= min_font_size
    assert app.window.workspace.tray.width() > app.window.width() / 2
    app.press_keys("Ctrl+=", "Ctrl+=")
    assert get_font_size() > font_size
    app.press_keys("Ctrl+-", "Ctrl+-", "Ctrl+-")
    assert get_font_size() >= min_font_size


def test_dice_can_be_changed_in_presenter_mode(app):
    lesson = LessonPage(app, "minimum", "At least x")
    editor = lesson.panel.dice_editor
    assert not editor.isVisible()
    lesson.press_keys("F5")
    assert editor.isVisible()
    replace_text(app.window, editor.dice_field, "2\n")
    lesson.wait_until_idle()
    assert (app.selection.experiment, lesson.answer) == (Minimum(2), "")
    lesson.type_keys("1/4\n")
    assert lesson.feedback == "You said 1/4: right!"


@pytest.fixture
def content_gate(monkeypatch):
    """An event that every step waits for before it builds its content."""
    gate = Event()

    def add_gate(step):
        return replace(step, build_content=lambda context: gate.wait(30) and step.build_content(context))

    monkeypatch.setattr(
        "dicelab.gui.lessons.panel.load_lesson", lambda topic: tuple(map(add_gate, load_lesson(topic)))
    )
    gate.set()
    yield gate
    gate.set()


@pytest.mark.parametrize("confirm_key", ["Return", "PgDown"])
def test_keys_pressed_while_loading_reach_the_question(app, content_gate, confirm_key):
    lesson = LessonPage(app, "sums", "The triangle’s area")
    content_gate.clear()
    app.click_button("Next")
    app.type_keys("1/7\b6")
    app.press_keys(confirm_key)
    assert lesson.text.startswith("Calculating…")
    content_gate.set()
    lesson.wait_until_idle()
    assert (lesson.feedback, app.team_outcomes) == ("You said 1/6: too high.", [])


def test_queued_keys_continue_across_steps_and_page_up_discards_them(app, content_gate):
    lesson = LessonPage(app, "minimum", "At most x")
    content_gate.clear()
    app.press_keys("PgDown", "7", "Return", "PgDown", "PgDown")
    assert lesson.step_title == "6. Exactly x"
    content_gate.set()
    lesson.wait_until_idle()
    assert (lesson.step_title, app.team_outcomes) == ("8. More dice", [])
    content_gate.clear()
    app.click_button("Next")
    app.press_keys("PgDown", "PgUp")
    content_gate.set()
    lesson.wait_until_idle()
    assert (lesson.step_title, lesson.action_label) == ("8. More dice", "Reveal")


def test_late_question_does_not_take_the_focus_from_roll_entry(app, content_gate):
    lesson = LessonPage(app, "sums", "The triangle’s area")
    content_gate.clear()
    app.click_button("Next")
    app.entry.card.field.setFocus()
    app.type_keys("1")
    content_gate.set()
    lesson.wait_until_idle()
    app.type_keys("2\n")
    assert app.team_outcomes == [[12]]


@pytest.mark.parametrize("topic_key", ["tenzi", "sums", "minimum", "expressions"])
def test_untouched_tab_needs_no_setup_after_the_first_step_in_either_direction(app, topic_key):
    lesson = LessonPage(app, topic_key)
    lesson.press_keys("F5", "PgDown")
    while not lesson.panel.state.is_last:
        assert lesson.action_label != "Set up", lesson.step_title
        assert lesson.panel.next_button.isVisible() != lesson.panel.action_button.isVisible()
        if lesson.step_title.endswith("Race!"):
            lesson.click_button("Next")
        else:
            lesson.press_keys("PgDown")
    while lesson.panel.state.index:
        lesson.press_keys("PgUp")
        assert lesson.action_label != "Set up", lesson.step_title


def test_presented_lesson_has_no_expression_bar(app):
    lesson, bar = LessonPage(app, "expressions"), app.window.workspace.expression_bar
    assert bar.isVisible()
    lesson.press_keys("F5")
    assert not bar.isVisible()
    lesson.press_keys("Ctrl+L")
    assert bar.isVisible()
