"""The teacher's side of collecting."""

import socket
import subprocess
import sys
from itertools import count
from random import Random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QInputDialog, QScrollArea

from dicelab.experiments.sums import Sum
from dicelab.gui.collect import service, views
from dicelab.gui.state.selection import PanelId
from dicelab.gui.widgets.dialogs import DialogAnswer
from dicelab.lab.collection import Collection
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.editor import LabEditor
from dicelab.lab.rolls import Rolls
from dicelab.server.addresses import Interface
from dicelab.server.edits import EditBatch, RollEdit, apply_batch
from dicelab.storage.lab_file import decode_lab, encode_lab
from dicelab.storage.lab_schema import OriginRecord
from tests.gui.collect.support import ApiClient
from tests.support import click_button, wait_until


def is_listening(client):
    with socket.socket() as probe:
        return probe.connect_ex((client.url.hostname, client.url.port)) == 0


def get_outcomes(app):
    return {team.name: team.rolls.outcomes.tolist() for team in app.selection.teams}


def test_start_up_does_not_import_the_server(pytestconfig):
    script = "import sys, dicelab.gui.shell.main_window; print(*sys.modules)"
    modules = subprocess.check_output(
        [sys.executable, "-c", script], cwd=pytestconfig.rootpath, text=True
    ).split()
    assert "dicelab.gui.collect.controller" in modules
    assert {"dicelab.server", "aiohttp", "segno", "PySide6.QtNetwork"}.isdisjoint(modules)


def test_pool_and_teams_panel_follow_the_rolls(app, url, foxes):
    panel = app.open_panel(PanelId.TEAMS)
    foxes.send_rolls(4, 6)
    ApiClient(url).join_team("Owls").send_rolls(11)
    assert (app.data_set.kind, app.data_set.trial_count) == (DataSetKind.CLASS, 3)
    wait_until(
        lambda: (
            panel.table.isVisible()
            and [each.statistics.trial_count for each in panel.table.summaries] == [2, 1]
        )
    )


def test_team_board_takes_the_height_of_the_simulation_card_while_collecting(app, url):
    app.window.resize(1024, 700)
    app.press_keys("Esc")
    workspace = app.window.workspace
    for number in range(12):
        ApiClient(url).join_team(f"Table {number}").send_rolls(7)
    assert all(tile.width() > 100 and tile.height() > 30 for tile in workspace.team_board.get_tile_rects())
    assert workspace.team_board.describe_team(workspace.team_board.teams[11]) == "Table 11: 1 of 36, latest 7"
    app.selection.select_simulation()
    assert workspace.simulation_card.isVisible()
    app.selection.select_class()
    assert not workspace.simulation_card.isVisible()
    app.trigger_action("teams.stop_collecting")
    assert workspace.simulation_card.isVisible()


def test_no_column_scrolls_below_the_bar_after_other_panels_were_open(app, foxes):
    app.window.resize(1024, 700)
    app.press_keys("Esc")
    foxes.send_rolls(4, 6)
    for panel_id in PanelId.TEAMS, PanelId.FAIRNESS, PanelId.DEVIATIONS:
        app.open_panel(panel_id)
    areas = app.window.workspace.findChildren(QScrollArea, options=Qt.FindChildOption.FindDirectChildrenOnly)
    foxes.send_rolls(8)  # the event loop completes the layout meanwhile
    assert [area.verticalScrollBar().maximum() for area in areas] == [0, 0]


@pytest.mark.parametrize("command", ["rename", "leave_out", "assign_section", "remove"])
def test_team_command_asks_for_a_team_if_all_have_phones(app, foxes, command):
    teams = app.selection.teams
    app.trigger_action(f"teams.{command}")
    assert (app.notices[-1], app.selection.teams) == ("Choose a team first.", teams)


def test_join_view_shrinks_after_a_team_joins(app, start_collecting, monkeypatch):
    monkeypatch.setattr(views, "SHRINK_DELAY_MS", 1)
    url = start_collecting()
    join_view, bar = app.window.collector.views.join_view, app.window.collector.views.bar
    assert (join_view.isVisible(), bar.isVisible()) == (True, False)
    assert (
        url
        == join_view.qr_code.url
        == f"http://{join_view.address.text()}/#{join_view.code.text().replace(' ', '')}"
    )
    ApiClient(url).join_team("Foxes")
    wait_until(lambda: bar.isVisible() and not join_view.isVisible())
    click_button(bar, "Show Code")
    assert join_view.isVisible()
    app.press_keys("Esc")
    assert not join_view.isVisible()


def test_advice_appears_if_nobody_connects_for_a_minute(app, url):
    advice = app.window.collector.views.join_view.advice
    assert "firewall" not in advice.text()
    app.clock.advance_time(60)
    wait_until(lambda: all(word in advice.text() for word in ("firewall", "hotspot", "form")))
    ApiClient(url).send_request("GET", "/")
    wait_until(lambda: "firewall" not in advice.text())


def test_likeliest_interface_is_used_and_can_be_changed(app, start_collecting, monkeypatch):
    requested_hosts = []

    def listen_on_loopback(address, _preferred_port):
        requested_hosts.append(address.host)
        return socket.create_server(("127.0.0.1", 0))

    interfaces = [Interface("docker0", "172.17.0.1"), Interface("wlan0", "192.168.1.20", is_wireless=True)]
    monkeypatch.setattr(service.interfaces, "list_interfaces", lambda: interfaces)
    monkeypatch.setattr(service, "open_listener", listen_on_loopback)
    start_collecting()
    join_view = app.window.collector.views.join_view
    join_view.interface_list.setFocus()
    app.press_keys("Down")
    assert requested_hosts == ["192.168.1.20", "172.17.0.1"]
    assert join_view.qr_code.url.startswith("http://172.17.0.1:")


def test_rolls_do_not_disturb_typing_a_run_or_another_tab(app, url, foxes):
    app.type_keys("1")
    ApiClient(url).join_team("Owls").send_rolls(5)
    foxes.send_rolls(4)
    app.type_keys("2\n")
    assert get_outcomes(app) == {"Foxes": [4], "Team A": [12], "Owls": [5]}
    app.trigger_action("topic.tenzi", "simulate.run")
    foxes.send_rolls(9)
    assert (app.selection.topic.key, app.context.simulator.is_running) == ("tenzi", True)
    app.trigger_action("topic.sums")
    assert get_outcomes(app)["Foxes"] == [4, 9]


def test_undo_takes_back_only_the_teachers_edits(app, url, foxes):
    app.type_keys("8\n")
    owls = ApiClient(url).join_team("Owls")
    foxes.send_rolls(4)
    owls.send_rolls(5)
    app.trigger_action("edit.undo", "edit.undo")
    assert get_outcomes(app) == {"Foxes": [4], "Owls": [5]}
    assert not app.is_action_enabled("edit.undo")
    foxes.send_rolls(6)
    app.trigger_action("edit.redo", "edit.redo")
    assert get_outcomes(app) == {"Foxes": [4, 6], "Team A": [8], "Owls": [5]}


def test_teachers_edits_stay_undoable_while_the_team_edits_later_rolls(app, foxes):
    foxes.send_rolls(4, 5, 6)
    app.lab.edit_teams(lambda editor: editor.delete_roll(app.selection.teams[0], 0))
    app.selection.select_team(app.selection.teams[0].id)
    app.type_keys("12\n")
    foxes.send_rolls(7, 8)
    foxes.send_operations({"sequence": 6, "index": 4, "old": {"text": "8"}, "new": {"text": "9"}})
    app.trigger_action("edit.undo", "edit.undo")
    assert get_outcomes(app) == {"Foxes": [4, 5, 6, 7, 9]}
    foxes.sequence = 6
    foxes.send_rolls(10)
    app.trigger_action("edit.redo", "edit.redo")
    assert get_outcomes(app) == {"Foxes": [5, 6, 12, 7, 9, 10]}
    foxes.send_operations({"sequence": 8, "index": 2, "old": {"text": "12"}, "new": {"text": "11"}})
    assert not app.is_action_enabled("edit.undo")


@pytest.mark.parametrize("seed", range(20))
def test_undo_and_redo_never_remove_a_roll_from_a_phone(seed):
    """The teacher only inserts rolls. Each roll has a unique outcome, and those of the phone are even."""
    generator, experiment, editor = Random(seed), Sum(20, 20), LabEditor()
    editor.set_collection(experiment, Collection("127.0.0.1", 0))
    apply_batch(editor, experiment, EditBatch({"token": "Foxes"}, {}))
    expected, sequences = set(), count(1)
    for outcome in range(20, 220, 2):
        (team,) = editor.get_teams(experiment)
        row = generator.choice([len(team.rolls), generator.randint(0, len(team.rolls))])
        match generator.choice(["insert", "insert", "undo", "undo", "redo", "phone"]):
            case "insert":
                editor.splice_rolls(team, row, row, Rolls.from_arrays(experiment, [outcome + 1]))
            case "undo" if editor.undo_stack:
                command = editor.undo_edit()
                remaining = editor.get_teams(experiment)[0].rolls.outcomes
                assert set(team.rolls.outcomes) - set(remaining) == {command.description.outcome}
            case "redo":
                editor.redo_edit()
            case "phone":
                edit = RollEdit(next(sequences), row, None, Rolls.from_arrays(experiment, [outcome]))
                apply_batch(editor, experiment, EditBatch({}, {"token": [edit]}))
                expected.add(outcome)
        assert expected <= set(editor.get_teams(experiment)[0].rolls.outcomes)


def test_undo_keeps_a_prepared_team_that_a_phone_joined(app, url):
    app.trigger_action("teams.add")
    ApiClient(url).join_team("team a").send_rolls(4)
    assert get_outcomes(app) == {"Team A": [4]}
    assert not app.is_action_enabled("edit.undo")


def test_phones_join_and_send_rolls_while_a_dialog_is_open(app, url, foxes, monkeypatch):
    def ask_name(parent, *_arguments, **_keywords):
        dialog = QDialog(parent)
        dialog.open()
        foxes.send_rolls(4)
        ApiClient(url).join_team("Owls").send_rolls(5)
        dialog.accept()
        return "Lynx", True

    monkeypatch.setattr(QInputDialog, "getText", ask_name)
    app.selection.select_team(app.selection.teams[0].id)
    app.trigger_action("teams.rename")
    assert get_outcomes(app) == {"Lynx": [4], "Owls": [5]}


def test_no_roll_is_acknowledged_while_the_teacher_may_discard_the_lab(app, foxes, monkeypatch):
    def ask_question(*_arguments):
        monkeypatch.setattr("dicelab.server.handler.SAVE_TIMEOUT_SECONDS", 0.5)
        foxes.send_rolls(5)
        return DialogAnswer.CANCEL

    foxes.send_rolls(4)
    monkeypatch.setattr("dicelab.gui.document.controller.ask_question", ask_question)
    app.trigger_action("file.new_class")
    assert foxes.sequence == 1
    wait_until(lambda: get_outcomes(app) == {"Foxes": [4, 5]})


def test_renamed_and_removed_team(app, url, foxes):
    foxes.send_rolls(4)
    app.lab.edit_teams(lambda editor: editor.rename_team(app.selection.teams[0], "Lynx"))
    foxes.wait_for_view(lambda view: view["name"] == "Lynx")
    app.selection.select_team(app.selection.teams[0].id)
    app.trigger_action("teams.remove")
    wait_until(lambda: foxes.send_operations()[0] == 401)
    ApiClient(url).join_team("Lynx").send_rolls(9)
    app.trigger_action("edit.undo")
    wait_until(lambda: foxes.send_operations()[0] == 200)
    foxes.send_rolls(5)
    assert get_outcomes(app) == {"Lynx": [4, 5], "Lynx (2)": [9]}
    assert not app.is_action_enabled("edit.redo")


def test_team_moves_to_another_phone(app, url, foxes):
    foxes.send_rolls(4)
    app.selection.select_team(app.selection.teams[0].id)
    app.trigger_action("teams.release")
    wait_until(lambda: foxes.send_operations()[0] == 401)
    ApiClient(url).join_team("Foxes").send_rolls(5)
    assert get_outcomes(app) == {"Foxes": [4, 5]}


def test_closed_joining_admits_no_new_team(app, url, foxes):
    app.trigger_action("teams.close_joining")
    assert ApiClient(url).try_join("Owls") == (409, {"error": "The teacher has closed joining."})
    assert foxes.send_rolls(7)["sequence"] == 1


@pytest.mark.parametrize("command_id", ["teams.stop_collecting", "file.new_class", "file.quit"])
def test_socket_is_closed(app, foxes, command_id):
    assert is_listening(foxes)
    app.trigger_action(command_id)
    assert not is_listening(foxes)


def test_restart_keeps_the_address_but_a_new_class_gets_new_credentials(app, url, foxes, start_collecting):
    app.trigger_action("teams.stop_collecting")
    assert start_collecting() == url
    wait_until(lambda: foxes.send_operations()[0] == 200)
    assert foxes.token.encode() not in encode_lab(app.lab.state)
    app.trigger_action("file.new_class")
    client = ApiClient(start_collecting()).join_team("Owls")
    client.token = foxes.token
    assert client.send_operations()[0] == 401


def test_after_a_crash_nothing_listens_until_the_teacher_resumes(app, url, foxes):
    foxes.send_rolls(4)
    app.window.collector.close_socket()
    app.lab.load_state(decode_lab(encode_lab(app.lab.state, OriginRecord()), "autosave").state)
    assert not is_listening(foxes)
    app.trigger_action("topic.tenzi")
    app.click_button("Resume")
    wait_until(lambda: foxes.send_operations()[0] == 200)
    foxes.send_rolls(5)
    assert get_outcomes(app) == {"Foxes": [4, 5]}
