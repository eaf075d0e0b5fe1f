"""Comparisons of exact distributions."""

import pytest

from dicelab.gui.state.selection import PanelId
from dicelab.storage.lab_file import decode_lab, encode_lab
from tests import support


def get_probabilities(panel):
    support.wait_until(panel.table.isVisible)
    return {event: probability for event, probability, _ in panel.table.get_clipboard_rows()[1:]}


def get_exact_series(app):
    series = app.window.workspace.histogram.plot.spec.series
    return [each for each in series if hasattr(each, "marker")]


def test_comparison_shows_moments_probabilities_and_overlay(app, tab):
    tab.commit_expression("2d6")
    panel = app.open_panel(PanelId.COMPARE)
    support.replace_text(app.window, panel.field, "d12\n")
    assert get_probabilities(panel) == {
        "P(A > B)": "1/2 = 0.5",
        "P(A = B)": "1/12 ≈ 0.0833",
        "P(A < B)": "5/12 ≈ 0.4167",
    }
    assert panel.rows[1].moments_label.text() == "Mean 13/2 = 6.5, std deviation 3.452"
    _, second = get_exact_series(app)
    assert (list(second.x), list(second.y)) == (list(range(1, 13)), pytest.approx([1 / 12] * 12))
    assert app.lab.state.real_roll_count == 0
    assert decode_lab(encode_lab(app.lab.state), "lab").state.settings == app.lab.settings
    app.click_button("Remove")
    assert len(get_exact_series(app)) == 1


def test_efron_dice_from_the_gallery_form_a_cycle(app, tab):
    tab.select_gallery_entry("efron")
    probabilities = get_probabilities(app.panel)
    events = "P(A > B)", "P(B > C)", "P(C > D)", "P(A < D)"
    assert {probabilities[event] for event in events} == {"2/3 ≈ 0.6667"}


def test_at_most_four_comparisons_with_distinct_markers_in_shared_bins(app, tab):
    panel = app.open_panel(PanelId.COMPARE)
    support.replace_text(app.window, panel.field, "-d6\nd100*10\nd8\ncoin\nd20\n")
    assert (len(app.lab.settings.comparisons), panel.field.text()) == (4, "d20")
    assert app.notices == ["The list is full. Remove an expression first."]
    series = get_exact_series(app)
    assert len({each.marker for each in series}) == 5
    assert [sum(each.y) for each in series] == pytest.approx([1] * 5)


def test_comparisons_are_hidden_with_exact_values_and_on_other_tabs(app, tab):
    tab.select_gallery_entry("two_against_one")
    app.trigger_action("view.hide_exact")
    assert not get_exact_series(app)
    assert not app.panel.table.isVisible()
    assert not app.panel.rows[1].moments_label.isVisible()
    app.trigger_action("view.hide_exact", "topic.sums")
    assert len(get_exact_series(app)) == 1
    assert not app.is_action_enabled("panel.compare")


@pytest.mark.parametrize("uses_mouse", [False, True])
def test_opened_panel_takes_the_typed_expression(app, tab, uses_mouse):
    if uses_mouse:
        app.click_button("Compare")
    else:
        app.press_keys("Alt+7")
    app.type_keys("d4\n")
    assert not app.team_outcomes
    support.wait_until(lambda: [each.text for each in app.context.visible_comparisons] == ["d4"])
