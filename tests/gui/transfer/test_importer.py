from threading import Event

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QProgressDialog

from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation
from dicelab.gui.transfer.import_dialog import ImportDialog
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.examples import create_wolf_data_set
from dicelab.storage.csv_export import write_csv
from tests.support import click_button, press_keys, trigger_action, type_keys, wait_until

OWLS = 'Dice Lab rolls: "Owls", sum 2d6, N=3: 7 3+4 11 end'


@pytest.fixture
def notices(window):
    messages = []
    window.context.notifier.message_posted.connect(messages.append)
    return messages


def paste_text(window, text):
    QApplication.clipboard().setText(text)
    press_keys(window, "Ctrl+V")
    return find_preview(window)


def drop_paths(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    return find_preview(window)


def find_preview(window):
    dialog = next((each for each in window.findChildren(ImportDialog) if each.isVisible()), None)
    if not dialog:  # a slow read shows a progress dialog, which takes the focus
        window.activateWindow()
    wait_until(lambda: QApplication.activeWindow() is dialog or (not dialog and QApplication.activeWindow()))
    return dialog


def press_dialog_keys(dialog, *keys):
    """Presses keys in the preview, and gives the window its focus back once that has closed."""
    window = dialog.parent()
    for key in keys:
        QTest.keyClick(dialog.focusWidget(), key)
    if not dialog.isVisible():
        window.activateWindow()
        wait_until(window.isActiveWindow)


def get_team_outcomes(window):
    return {team.name: team.rolls.outcomes.tolist() for team in window.context.selection.teams}


def test_a_pasted_list_joins_the_current_team_as_one_step(window, notices):
    type_keys(window, "5\n")
    assert not paste_text(window, "dice = [4, 6, 12]")
    assert get_team_outcomes(window) == {"Team A": [5, 4, 6, 12]}
    assert notices == ["Added 3 rolls to Team A."]
    press_keys(window, "Ctrl+Z")
    assert get_team_outcomes(window) == {"Team A": [5]}


def test_the_same_list_pasted_again_is_questioned(window):
    paste_text(window, "7 7 8 6 7")
    dialog = paste_text(window, "7 7 8 6 7")
    assert "count twice" in dialog.notice_label.text()
    press_dialog_keys(dialog, Qt.Key.Key_Escape)
    assert get_team_outcomes(window) == {"Team A": [7, 7, 8, 6, 7]}


def test_a_pasted_tally_does_not_cost_a_team_its_order(window):
    type_keys(window, "5\n")
    press_dialog_keys(paste_text(window, "Sum\tCount\n7\t6"), Qt.Key.Key_Return)
    assert [
        (team.name, team.rolls.trial_count, team.rolls.is_ordered) for team in window.context.selection.teams
    ] == [
        ("Team A", 1, True),
        ("Pasted", 6, False),
    ]


def test_pasted_lines_go_to_their_own_setups_as_one_step(window):
    lowest = 'Dice Lab rolls: "Bats", min 3d6, N=1: 2 end'
    assert not paste_text(window, f"Ann: {OWLS}\nBo: {OWLS.replace('11', '12')}\n> {OWLS}\n{lowest}")
    assert get_team_outcomes(window) == {"Owls": [7, 7, 11], "Owls (2)": [7, 7, 12]}
    assert window.context.selection.data_set.kind is DataSetKind.CLASS
    assert window.context.lab.get_teams(create_experiment("min"))[0].name == "Bats"
    press_keys(window, "Ctrl+Z")
    assert not window.context.lab.state.rosters


def test_a_line_of_another_setup_brings_that_setup_on_screen(window):
    paste_text(window, 'Dice Lab rolls: "Bats", max 4d8, N=1: 2 end')
    assert (window.context.selection.experiment, window.context.selection.data_set.name) == (
        create_experiment("max", 4, 8),
        "Bats",
    )


def test_a_cut_off_line_and_a_stray_paste_add_nothing(window, notices):
    paste_text(window, "see you tomorrow")
    assert notices == ["Nothing was pasted. It holds no numbers."]
    paste_text(window, OWLS[:-5])
    assert "no “end”" in window.findChild(QMessageBox).text()
    assert not get_team_outcomes(window)


def test_two_readings_are_asked_about(window):
    press_keys(window, "Ctrl+3")
    dialog = paste_text(window, "[4, 1, 4]")
    assert [option.text() for option in dialog.page.choice_buttons] == [
        "The faces of one roll:  1 roll",
        "One team's results:  3 rolls",
    ]
    assert not get_team_outcomes(window)
    press_dialog_keys(dialog, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert get_team_outcomes(window) == {"Team A": [4, 1, 4]}


def test_a_wrong_cell_is_named_and_the_rest_are_offered(window):
    dialog = paste_text(window, "7 8 152 6")
    assert "Line 1, item 3: “152”" in dialog.page.error_label.text()
    click_button(dialog, "Add the Rest")
    assert get_team_outcomes(window) == {"Team A": [7, 8, 6]}


def test_enter_adds_the_rest_if_few_cells_are_invalid(window):
    press_dialog_keys(paste_text(window, "7 8 152 6"), Qt.Key.Key_Return)
    assert get_team_outcomes(window) == {"Team A": [7, 8, 6]}


def test_enter_cancels_if_many_cells_are_invalid(window):
    dialog = paste_text(window, "17 8 15 16 20 3")
    results = []
    dialog.finished.connect(results.append)
    press_dialog_keys(dialog, Qt.Key.Key_Return)
    assert results == [dialog.DialogCode.Rejected]
    assert not get_team_outcomes(window)
    click_button(paste_text(window, "17 8 15 16 20 3"), "Add the Rest")
    assert get_team_outcomes(window) == {"Team A": [8, 3]}


def test_a_columns_role_can_be_changed(window):
    dialog = paste_text(window, "Owls,Foxes,Shoe\n7,8,11\n6,9,13")
    QTest.keyClick(dialog.page.cell_view.role_boxes[2], Qt.Key.Key_End)
    assert not dialog.page.error_label.text()
    assert "“Shoe”" in dialog.page.note_label.text()
    click_button(dialog, "Add")
    assert get_team_outcomes(window) == {"Owls": [7, 6], "Foxes": [8, 9]}


def test_a_heading_of_another_experiment_is_asked_about(window):
    dialog = paste_text(window, "Trial,Highest\n1,5\n2,6")
    assert "headed “Highest”" in dialog.page.title_label.text()
    assert get_team_outcomes(window) == {}


def test_the_dice_can_be_changed_in_the_preview(window):
    type_keys(window, "5\n")
    dialog = paste_text(window, "1 19 7 20 13")
    QTest.keyClick(dialog.chooser.dice_editor.dice_field, Qt.Key.Key_Down)
    dialog.chooser.dice_editor.sides_field.selectAll()
    QTest.keyClicks(dialog.chooser.dice_editor.sides_field, "20")
    QTest.keyClick(dialog.chooser.dice_editor.sides_field, Qt.Key.Key_Return)
    click_button(dialog, "Add")
    assert (window.context.selection.experiment, get_team_outcomes(window)) == (
        create_experiment("sum", 1, 20),
        {"Pasted": [1, 19, 7, 20, 13]},
    )
    assert window.context.lab.get_teams(create_experiment("sum"))[0].rolls.trial_count == 1


def test_roles_that_make_no_sense_say_why_and_add_nothing(window):
    dialog = paste_text(window, "Owls,Foxes,Shoe\n7,8,11\n6,9,13")
    QTest.keyClicks(dialog.page.cell_view.role_boxes[2], "c")
    assert "A tally has one column of results" in dialog.page.error_label.text()
    assert not dialog.accept_button.isEnabled()


@pytest.mark.parametrize(
    ("keep_both", "expected"),
    [(False, {"Owls": [7, 7, 11, 2]}), (True, {"Owls": [7, 7, 11], "Owls (2)": [7, 7, 11, 2]})],
)
def test_a_longer_version_offers_to_replace_the_shorter(window, keep_both, expected):
    paste_text(window, OWLS)
    dialog = paste_text(window, OWLS.replace("N=3", "N=4").replace("end", "2 end"))
    if keep_both:
        QTest.keyClick(dialog.replacement_boxes[0], Qt.Key.Key_Space)
    click_button(dialog, "Add")
    assert get_team_outcomes(window) == expected


def test_a_dropped_directory_stops_only_at_the_files_that_need_a_look(window, tmp_path):
    files = {"a.txt": "7\n8", "b.csv": "4,5\n6,3", "c.xlsx": "PK\3\4", "d.csv": "2,5\n6,6", "e.txt": OWLS}
    (directory := tmp_path / "class").mkdir()
    for name, text in files.items():
        (directory / name).write_text(text, "utf-8")
    dialog = drop_paths(window, directory)
    assert dialog.page.title_label.text().startswith("b.csv")
    press_dialog_keys(dialog, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert "damaged" in dialog.page.error_label.text()
    press_dialog_keys(dialog, Qt.Key.Key_Return)
    dialog.source_list.item(0).setCheckState(Qt.CheckState.Unchecked)
    press_dialog_keys(dialog, Qt.Key.Key_Return)
    assert get_team_outcomes(window) == {"b": [4, 5, 6, 3], "d": [2, 5, 6, 6], "Owls": [7, 7, 11]}
    assert window.context.selection.data_set.kind is DataSetKind.CLASS
    press_keys(window, "Ctrl+Z")
    assert not get_team_outcomes(window)


def test_a_long_import_can_be_cancelled(window, tmp_path, monkeypatch):
    stopped = Event()

    def read_until_cancelled(_paths, _experiment, progress):
        try:
            while not stopped.wait(0.005):
                progress(0.5)
        finally:
            stopped.set()

    monkeypatch.setattr("dicelab.gui.transfer.import_controller.read_paths", read_until_cancelled)
    QTimer.singleShot(0, lambda: click_button(window.findChild(QProgressDialog), "Cancel"))
    assert not drop_paths(window, tmp_path / "large.csv")
    assert stopped.wait(30)
    assert not get_team_outcomes(window)


def test_the_line_for_the_instructor_is_the_teams_even_beside_the_simulation(window, notices):
    press_keys(window, "Ctrl+T", "Ctrl+Shift+I")
    assert notices == ["There are no real rolls to hand in yet."]
    type_keys(window, "7\n3+4\n11\n")
    window.context.selection.select_simulation()
    trigger_action(window, "teams.hand_in")
    assert QApplication.clipboard().text().startswith(OWLS.replace("Owls", "Team A") + " (id ")


@pytest.mark.parametrize("example", [False, True])
def test_a_simulation_or_an_example_never_becomes_a_team(window, tmp_path, example):
    data = (
        create_wolf_data_set()
        if example
        else DataSet.from_simulation(Simulation.create_empty(create_experiment("sum"), 1).add_trials(36))
    )
    write_csv(tmp_path / "saved.csv", data)
    assert not drop_paths(window, tmp_path / "saved.csv")
    assert "never become a team" in window.findChild(QMessageBox).text()
    assert not get_team_outcomes(window)


def test_an_export_imports_back_by_the_menus(window, tmp_path, monkeypatch, notices):
    path = str(tmp_path / "class.csv")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (path, ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([path], ""))
    press_dialog_keys(paste_text(window, "=1+1,<b>x</b>\n7,8\n9,10"), Qt.Key.Key_Return)
    before = window.context.selection.teams
    trigger_action(window, "file.export")
    press_keys(window, "Ctrl+I")
    assert notices[-1].startswith("Nothing was added.\nSkipped =1+1")
    press_keys(window, "Ctrl+Z", "Ctrl+I")
    assert window.context.selection.teams == before


def test_bare_numbers_pasted_on_the_whole_class_make_a_new_team(window):
    paste_text(window, f"{OWLS}\n{OWLS.replace('Owls', 'Foxes').replace('11', '2')}")
    assert window.context.selection.data_set.kind is DataSetKind.CLASS
    rolls = [2 + index * 7 % 11 for index in range(36)]
    assert not paste_text(window, " ".join(map(str, rolls)))
    assert get_team_outcomes(window) == {"Owls": [7, 7, 11], "Foxes": [7, 7, 2], "Pasted": rolls}


def test_a_table_is_previewed_with_each_teams_name_size_and_histogram(window):
    dialog = paste_text(window, "Team,Period,Sum\nOwls,3,7\nOwls,3,7\nFoxes,4,2\nOwls,3,12\nOwls,3,7")
    owls, foxes = dialog.page.team_strip.previews
    assert (owls.name_label.text(), owls.size_label.text()) == ("Owls", "4 rolls, section 3")
    bars = owls.chart.spec.series[0]
    assert {x: y for x, y in zip(bars.x, bars.y, strict=True) if y} == {7: 0.75, 12: 0.25}
    assert (foxes.name_label.text(), get_team_outcomes(window)) == ("Foxes", {})
    press_dialog_keys(dialog, Qt.Key.Key_Return)
    assert [(team.name, team.section) for team in window.context.selection.teams] == [
        ("Owls", "3"),
        ("Foxes", "4"),
    ]


def test_email_addresses_are_never_shown(window):
    dialog = paste_text(window, "Email,Roll 1,Roll 2\ncy@example.org,7,8\ndi@example.org,9,5")
    model = dialog.page.cell_view.model
    assert "example.org" not in model.data(model.index(0, 0))
    press_dialog_keys(dialog, Qt.Key.Key_Return)
    assert all(name.startswith("Student ") for name in get_team_outcomes(window))
