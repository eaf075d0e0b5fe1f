"""The page in Chromium, against the real window."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from dicelab.experiments import create_experiment
from dicelab.experiments.expression import ExpressionExperiment
from tests.gui.collect.support import read_autosaved_outcomes


def test_join_enter_correct_and_reload(app, url, open_phone):
    name = "<b>Füchse</b> & $co {count}"
    phone = open_phone(url, width=320, height=568).join_team(name)
    phone.click_buttons(4, 6, 9, 12, 3, "Undo")
    phone.wait_until_saved()
    phone.click_buttons("Roll 3: 9", "Delete")
    phone.wait_until_saved()
    phone.click_buttons("Roll 1: 4", 3)
    phone.wait_until_saved()
    phone.reload_page()
    phone.wait_for_text("#progress-text", "3 of 36")
    assert app.team_outcomes == [[3, 6, 12]]
    assert phone.get_texts("#team-name") == [name] == [app.selection.teams[0].name]
    assert "21.000" in phone.get_texts("#statistics td")
    assert phone.run_script(lambda page: page.evaluate("document.documentElement.scrollWidth")) == 320

    def download_report(page):
        with page.expect_download() as download:
            page.locator("#report").click()
        return download.value.path().read_bytes()

    assert phone.run_script(download_report).startswith(b"%PDF")


@pytest.mark.parametrize("locale", ["en", "de", "es", "fr"])
def test_keys_stay_still_and_nothing_overflows_on_a_small_touch_screen(app, url, open_phone, locale):
    def join_team(page):
        page.locator("#name").fill("The longest team name of the class")
        page.locator("#join-button").tap()

    def measure_page(status):
        phone.wait_for_text(f"#status.{status}", "")
        script = "[document.documentElement.scrollWidth, keypad.getBoundingClientRect().toJSON()]"
        return phone.run_script(lambda page: page.evaluate(script))

    phone = open_phone(url, width=320, height=568, locale=locale, has_touch=True, is_mobile=True)
    phone.run_script(join_team)
    expected = measure_page("saved")
    assert expected[0] == 320
    with app.lab.defer_remote_edits():
        phone.click_buttons(12, 2)
        assert measure_page("saving") == expected
    assert measure_page("saved") == expected
    phone.set_offline(True)
    phone.type_keys("7\n")
    assert measure_page("offline") == expected
    phone.set_offline(False)
    measure_page("saved")
    assert app.team_outcomes == [[12, 2, 7]]
    script = "(cards) => cards.map((card) => card.scrollWidth - card.clientWidth)"
    assert set(phone.run_script(lambda page: page.locator(".card").evaluate_all(script))) == {0}


def test_removed_team_sees_the_reason_in_place_of_the_keys(app, url, open_phone):
    phone = open_phone(url, width=320, height=568).join_team("Foxes")
    phone.click_buttons(4)
    phone.wait_until_saved()
    app.selection.select_team(app.selection.teams[0].id)
    app.trigger_action("teams.remove")
    phone.wait_for_text("#connection-text", "not in the teacher’s current collection")
    assert phone.run_script(lambda page: page.locator("#join-again").bounding_box())["y"] < 200
    phone.press_keys("Backspace")
    app.trigger_action("edit.undo")
    phone.click_buttons(5)
    phone.wait_until_saved()
    assert app.team_outcomes == [[4, 5]]


def test_long_deviation_table_is_complete_once_it_is_scrolled_to(app, url, open_phone):
    phone = open_phone(url).join_team("Foxes")
    app.selection.select_team(app.selection.teams[0].id)
    app.type_keys("7\n" * 44 + "12\n")
    phone.wait_for_text("#progress-text", "45 of 36")
    phone.run_script(lambda page: page.locator("#calculation").scroll_into_view_if_needed())
    phone.wait_for_text("#row-44", "12")
    assert phone.get_texts("#deviations .roll") == ["7"] * 44 + ["12"]


def test_typed_code_and_hardware_keyboard(app, url, open_phone):
    address, code = url.split("#")
    phone = open_phone(address, width=1280)
    phone.run_script(lambda page: page.get_by_label("Join code").fill("1"))
    phone.run_script(lambda page: page.get_by_label("Team name").fill("Foxes"))
    phone.click_buttons("Join")
    phone.wait_for_text("#join-error", "not the code")
    phone.run_script(lambda page: page.get_by_label("Join code").fill(f"{code[:3]} {code[3:]}"))
    phone.join_team("Foxes")
    phone.type_keys("7\n12 13,2+3\n1 + 5\n3 + 6\n8\n")
    phone.press_keys("Backspace", "Control+d")
    phone.type_keys("6571223\n")
    phone.press_keys("Control+d")
    phone.wait_until_saved()
    assert app.team_outcomes == [[7, 12, 5, 6, 9, 11, 4]]
    assert [text.split(" was")[0] for text in phone.get_texts("#rejections p")] == ["13", "7 1", "3"]


def test_offline_edits_are_sent_once_in_order(app, url, open_phone):
    phone = open_phone(url).join_team("Foxes")
    phone.set_offline(True)
    phone.type_keys("4\n13\n5\n14\n6\n15\n")
    phone.click_buttons("Undo", "Roll 4: 14, not saved yet", 10, "Roll 3: 5, not saved yet", 8, 9)
    phone.wait_for_text("#status", "Offline")
    assert (app.team_outcomes, len(phone.get_texts("#latest .pending"))) == ([[]], 6)
    phone.set_offline(False)
    phone.wait_until_saved()
    assert app.team_outcomes == [[4, 8, 10, 6, 9]]
    assert phone.get_texts("#rejections p") == ["13 was not recorded. It must be from 2 to 12."]


def test_a_phone_keeps_and_lists_rolls_after_stop(app, url, open_phone):
    phone = open_phone(url).join_team("Foxes")
    phone.click_buttons(4)
    phone.wait_until_saved()
    app.trigger_action("teams.stop_collecting")
    phone.click_buttons(5, 8, "Undo", 11)
    phone.wait_for_text("#connection-text", "collecting may have stopped")
    assert (phone.get_texts("#unsent"), app.team_outcomes) == (["Not sent: 5, 11"], [[4]])
    app.trigger_action("teams.collect")
    phone.wait_until_saved()
    assert app.team_outcomes == [[4, 5, 11]]


def test_lost_response_and_second_tab_double_nothing(app, url, open_phone):
    phone = open_phone(url).join_team("Foxes")

    def drop_response(route):
        route.fetch()
        route.abort()

    phone.run_script(lambda page: page.route("**/api/sync", drop_response))
    phone.click_buttons(4, 5)
    phone.wait_for_text("#status", "Offline")
    phone.run_script(lambda page: page.unroute_all(behavior="wait"))
    phone.page = phone.run_script(lambda page: page.context.new_page())
    phone.run_script(lambda page: page.goto(url))
    phone.click_buttons(6)
    phone.wait_until_saved()
    assert app.team_outcomes == [[4, 5, 6]]


def test_face_keys_and_digit_pad(app, start_collecting, open_phone):
    for experiment, keys, expected_outcome in (
        (create_experiment("min", 3, 6, ""), [5, 2, 6], 2),
        (ExpressionExperiment.from_text("d20 - d100"), ["Minus", 4, 7, "Backspace", 2, "Enter"], -42),
        (ExpressionExperiment.from_text("d20 + d100"), ["Each die", 17, 9, 9, "Enter"], 116),
    ):
        app.select_experiment(experiment)
        phone = open_phone(start_collecting()).join_team("Foxes")
        phone.click_buttons(*keys)
        phone.wait_until_saved()
        assert app.team_outcomes == [[expected_outcome]]
        app.trigger_action("teams.stop_collecting")


def test_statistics_stay_hidden_until_checked_or_given_up(app, start_collecting, open_phone):
    app.lab.update_settings(self_check_enabled=True)
    phone = open_phone(start_collecting()).join_team("Foxes")
    phone.click_buttons(4, 6, 12)
    phone.wait_until_saved()
    stored_text = phone.run_script(lambda page: page.evaluate("JSON.stringify(localStorage)"))
    assert not any(value in stored_text for value in ("7.3", "17.3", "4.16", "4.667"))
    for answer, selector, expected_text in (
        ("11.56", "#questions", "divided by N."),
        ("17,33", "#statistics", "17.333"),
    ):
        phone.run_script(lambda page, answer=answer: page.get_by_label("Variance (N − 1)").fill(answer))
        phone.press_keys("Enter")
        phone.wait_for_text(selector, expected_text)
    phone.click_buttons("Give up: show the mean")
    phone.wait_for_text("#statistics", "7.3 ±")
    assert phone.get_texts("#questions label") == ["Sum of deviations"]
    assert "+4.667" not in phone.run_script(lambda page: page.evaluate("JSON.stringify(localStorage)"))
    phone.click_buttons("Give up: show the sum of deviations")
    phone.wait_for_text("#deviations", "+4.667")
    assert app.team_outcomes == [[4, 6, 12]]


@pytest.mark.skipif(sys.platform != "linux", reason="isolates the profile through XDG variables")
def test_phone_continues_after_the_app_is_killed(tmp_path, open_phone, pytestconfig):
    @contextmanager
    def run_app():
        environment = os.environ | dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(tmp_path))
        command = [sys.executable, "-m", "dicelab", "--collect", "127.0.0.1:0"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment, cwd=pytestconfig.rootpath
        ) as process:
            try:
                yield process.stdout.readline().strip()
            finally:
                process.kill()

    with run_app() as url:
        phone = open_phone(url).join_team("Foxes")
        phone.click_buttons(4, 5)
        phone.wait_until_saved()
        phone.click_buttons(6)
    phone.click_buttons(7)
    phone.wait_for_text("#status", "Offline")
    with run_app() as resumed_url:
        assert resumed_url == url
        phone.wait_until_saved()
        assert read_autosaved_outcomes(tmp_path) == {"Foxes": [4, 5, 6, 7]}
