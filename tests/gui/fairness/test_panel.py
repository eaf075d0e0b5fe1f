import pytest
from PySide6.QtWidgets import QLabel

from dicelab.experiments import create_experiment
from dicelab.lab.examples import create_wolf_data_set
from dicelab.probability.dice_bias import DiceBias
from tests.support import click_button, press_keys, type_keys, wait_until_idle

IDEAL_SUMS = [a + b for a in range(1, 7) for b in range(1, 7)]
ELEVEN_SEVENS = [7] * 11 + [4, 10] * 5 + [6] * 8 + [8] * 7
MYSTERIES = [DiceBias(mystery_seed=10**14 + step) for step in range(20)]


@pytest.fixture
def panel(window):
    press_keys(window, "Alt+3")
    return window.workspace.panels.current_panel


def open_question(panel, label):
    click_button(panel, label)
    return panel.question


def enter_teams(window, *teams):
    for rolls in teams:
        press_keys(window, "Ctrl+T")
        type_keys(window, "".join(f"{item}\n" for item in rolls))


def replace_text(field, text):
    field.setFocus()
    field.selectAll()
    type_keys(field.window(), text)


def get_cells(table):
    return {first: rest for first, *rest in table.get_all_rows()}


def get_visible_text(panel):
    return " ".join(label.text() for label in panel.findChildren(QLabel) if label.isVisible())


def test_no_rolls_give_no_verdict_but_show_the_exact_chance(panel):
    assert panel.verdict_box.headline.text() == "Too few rolls to tell"
    open_question(panel, "Event")
    assert "1/6 ≈ 0.1667" in get_visible_text(panel)


def test_a_team_and_the_class_are_side_by_side(window, panel):
    enter_teams(window, IDEAL_SUMS, ELEVEN_SEVENS)
    counts = get_cells(open_question(panel, "Event").table)
    absolute = get_cells(open_question(panel, "Close enough?").criterion_views[0].table)
    assert counts[""] == ["Team B", "Whole class"]
    assert (counts["Observed"], counts["Expected"]) == (["11", "17"], ["6", "12"])
    assert counts["Binomial p"][0] == "0.0401"
    assert (absolute["Allows"], absolute["Close enough?"]) == (["4–8", "10–14"], ["✗ No", "✗ No"])
    assert get_cells(open_question(panel, "Histogram").table)["7"] == ["11", "6.0", "4.17"]
    assert not panel.question.test_control.isVisible()


def test_a_typed_threshold_moves_the_boundary(window, panel):
    enter_teams(window, ELEVEN_SEVENS)
    absolute = open_question(panel, "Close enough?").criterion_views[0]
    replace_text(absolute.field, "5")
    assert list(get_cells(absolute.table).values())[1:] == [["2–10"], ["✗ No"], ["4.0%"]]
    type_keys(window, ".01\n")
    assert get_cells(absolute.table)["Close enough?"] == ["✓ Yes"]
    assert window.context.selection.data_set.trial_count == 36


def test_the_event_can_be_typed_and_follows_the_bars(window, panel):
    field = open_question(panel, "Event").field
    replace_text(field, "5-9\n")
    assert window.context.selection.event_outcomes == {5, 6, 7, 8, 9}
    assert "2/3" in panel.question.probability_label.text()
    replace_text(field, "13\n")
    assert "from 2 to 12" in get_visible_text(panel)
    window.context.selection.select_event([2, 11, 12])
    assert field.text() == "2, 11–12"
    assert "from 2 to 12" not in get_visible_text(panel)


@pytest.mark.parametrize(("text", "advice"), [("\b", "Type the results"), ("2-12", "always happens")])
def test_an_event_that_cannot_be_tested_says_so(window, panel, text, advice):
    enter_teams(window, IDEAL_SUMS)
    replace_text(open_question(panel, "Event").field, text)
    assert advice in get_visible_text(panel)
    assert not panel.question.table.isVisible()


def test_a_teams_verdict_allows_for_the_other_teams(window, panel):
    enter_teams(window, [7] * 13 + [4, 10] * 4 + [6] * 8 + [8] * 7)
    assert panel.verdict_box.headline.text() == "Unusual for fair dice"
    enter_teams(window, [7], [7])
    window.context.selection.select_team(window.context.selection.teams[0].id)
    assert panel.verdict_box.headline.text() == "Odd, but it may well be luck"


def test_wolfs_dice(window, panel):
    window.context.selection.select_example(create_wolf_data_set())
    assert panel.verdict_box.headline.text() == "Strong evidence of loaded dice"
    assert panel.question.summary_label.text() == "χ² = 87.77, 10 df, p = 1.5e-14"
    click_button(panel, "Faces")
    assert get_cells(panel.question.table)["4"][0] == "5,757"
    assert get_cells(open_question(panel, "Event").table)["Binomial p"] == ["0.7760"]
    assert not window.context.selection.teams


def test_hidden_exact_values_do_not_show(window, panel):
    enter_teams(window, IDEAL_SUMS)
    click_button(open_question(panel, "Close enough?"), "Plot against N")
    assert panel.figure.isVisible()
    press_keys(window, "Ctrl+E")
    assert "1/6" not in get_visible_text(panel)
    assert not panel.question.isVisible()
    assert panel.figure is None


def test_the_plot_shows_a_fixed_gap_getting_worse(window, panel):
    enter_teams(window, IDEAL_SUMS)
    click_button(open_question(panel, "Close enough?"), "Plot against N")
    absolute, relative, sigma = (series.y[-1] for series in panel.figure.spec.series if series.name)
    assert (absolute, relative, sigma) == pytest.approx((0.98, 0, 0.0455), abs=0.003)
    assert not panel.figure.grab().isNull()
    click_button(panel, "Hide plot")
    assert window.workspace.running_mean.isVisible()


@pytest.mark.parametrize(
    ("is_loaded", "score", "description"),
    [(True, "You were right", "twice as likely"), (False, "Not this time", "are fair")],
)
def test_a_mystery_is_decided_and_then_revealed(window, panel, is_loaded, score, description):
    bias = next(item for item in MYSTERIES if (2 in item.get_true_weights(6)) == is_loaded)
    window.context.simulator.restart_simulation(bias=bias)
    wait_until_idle(window)
    assert "These" not in get_visible_text(panel)
    click_button(panel, "Loaded")
    click_button(panel, "Reveal")
    assert panel.mystery_view.title_label.text() == score
    assert description in panel.mystery_view.text_label.text()
    click_button(panel, "New mystery")
    wait_until_idle(window)
    assert window.context.selection.simulation.config.bias.is_hidden
    assert not any(button.isChecked() for button in panel.mystery_view.guess_control.buttons)


@pytest.mark.parametrize(
    "arguments", [("tenzi",), ("tenzi", 1), ("tenzi-game",), ("max", 200, 100), ("sum", 200, 100)]
)
def test_any_setup_fits_the_smallest_window(open_window, arguments):
    window = open_window(1024, 700)
    window.context.selection.select_experiment(create_experiment(*arguments))
    press_keys(window, "Alt+3")
    window.context.lab.set_simulation(window.context.selection.simulation.add_trials(2_000))
    wait_until_idle(window)
    panel = window.workspace.panels.current_panel
    assert panel.scroll_area.widget().width() <= panel.scroll_area.viewport().width()
    assert "nan" not in get_visible_text(panel)


def test_a_flagged_team_needs_no_scrolling_in_the_smallest_window(open_window):
    window = open_window(1024, 700)
    window.context.selection.select_experiment(create_experiment("sum"))
    enter_teams(window, IDEAL_SUMS, [12] * 36)
    window.context.selection.select_class()
    press_keys(window, "Alt+3")
    panel = window.workspace.panels.current_panel
    button_positions = set()
    for label in "Event", "Close enough?", "How many?", "Histogram":
        open_question(panel, label)
        wait_until_idle(window)
        assert panel.verdict_box.headline.text() == "Team B stands out"
        assert panel.scroll_area.verticalScrollBar().maximum() == 0, label
        button_positions.add(panel.question_control.y())
    assert len(button_positions) == 1
    assert "Luck hardly explains that." in get_visible_text(panel)


@pytest.mark.parametrize("text", ["13", "seven", "5-"])
def test_invalid_event_shows_no_results_of_the_previous_event(window, panel, text):
    enter_teams(window, IDEAL_SUMS)
    replace_text(open_question(panel, "Event").field, text)
    assert "Chance with fair dice" not in get_visible_text(panel)
    assert not panel.question.table.isVisible()
    window.context.selection.select_event(window.context.selection.event_outcomes)
    assert "Chance with fair dice" in get_visible_text(panel)
    assert panel.question.table.isVisible()


def test_invalid_threshold_shows_no_results_of_the_previous_threshold(window, panel):
    enter_teams(window, IDEAL_SUMS)
    view = open_question(panel, "Close enough?").criterion_views[0]
    replace_text(view.field, "x")
    assert get_cells(view.table)["Fair dice fail"] == ["–"]
    replace_text(view.field, "3")
    assert get_cells(view.table)["Fair dice fail"] == ["26.1%"]


def test_plot_passes_through_the_tabulated_rate_at_each_marker(window, panel):
    enter_teams(window, IDEAL_SUMS, ELEVEN_SEVENS)
    click_button(open_question(panel, "Close enough?"), "Plot against N")
    curves = [
        dict(zip(series.x, series.y, strict=True)) for series in panel.figure.spec.series if series.name
    ]
    assert curves[0][36] == pytest.approx(0.261, abs=5e-4)
    for curve, view in zip(curves, open_question(panel, "Close enough?").criterion_views, strict=True):
        assert [f"{curve[count]:.1%}" for count in (36, 72)] == get_cells(view.table)["Fair dice fail"]


def test_thresholds_are_stored_in_and_restored_from_the_lab(window, panel):
    enter_teams(window, IDEAL_SUMS)
    lab, field = window.context.lab, open_question(panel, "Close enough?").criterion_views[1].field
    default_state = lab.state
    replace_text(field, "1/3")
    edited_state = lab.state
    assert edited_state.settings.relative_threshold * 3 == 1
    for state, expected_text in (default_state, "0.25"), (edited_state, "1/3"):
        lab.load_state(state)
        assert field.text() == expected_text
