"""Files of every kind, folders, and the limits."""

from datetime import date
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelab import limits
from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation
from dicelab.importing.sources import read_paths, read_text
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import LabState
from dicelab.lab.examples import create_wolf_data_set
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.team_merge import merge_teams
from dicelab.storage.lab_file import write_lab
from dicelab.storage.numpy_script import generate_numpy_script

SUMS = create_experiment("sum")
LINE = 'Dice Lab rolls: "Owls", min 3d6, N=2: 1 2 end'


def read_teams(*paths):
    batches = (batch for source in read_paths(paths, SUMS) for batch in source.batches)
    return {team.name: team.rolls.outcomes.tolist() for batch in batches for team in batch}


def read_errors(path):
    return "\n".join(error for source in read_paths([path], SUMS) for error in source.result.errors)


def write_file(path, data):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def write_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Hidden" else "visible"
        for address, value in cells.items():
            sheet[address] = value
    book.save(path)
    return path


def write_ods(path, rows):
    namespaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table")
    )
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet1">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def format_ods_row(value, down=1, across=1):
    content = f'office:value-type="float" office:value="{value}"' if value else ""
    cell = f'<table:table-cell table:number-columns-repeated="{across}" {content}/>'
    return f'<table:table-row table:number-rows-repeated="{down}">{cell}</table:table-row>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, end):
    assert read_teams(write_file(tmp_path / "a.txt", f"7{end}8".encode(encoding))) == {"a": [7, 8]}
    table = f"Team;Sum{end}Zoë;7,0{end}Zoë;11,0".encode(encoding)
    assert read_teams(write_file(tmp_path / "b.csv", table)) == {"Zoë": [7, 11]}


def test_a_corrected_form_from_one_email_address_replaces_its_first_version():
    first, other = (Simulation.create_empty(SUMS, seed).add_trials(36).recent_outcomes for seed in (1, 2))
    corrected = [14 - first[0] if first[0] != 7 else 8, *first[1:]]
    rows = ("ann@example.org", first), ("bob@example.org", other), ("Ann@example.org", corrected)
    text = "Timestamp,Email Address,Rolls\n" + "".join(
        f"2026-09-14 10:0{index},{address},{' '.join(map(str, outcomes))}\n"
        for index, (address, outcomes) in enumerate(rows)
    )
    teams = merge_teams({}, read_text(text, SUMS)[0].batches).teams
    assert {team.name: team.rolls.outcomes.tolist() for team in teams} == {
        "Student 1": corrected,
        "Student 2": other.tolist(),
    }


def test_an_email_address_in_a_file_or_sheet_name_does_not_name_a_team(tmp_path):
    assert read_teams(write_file(tmp_path / "ann@example.org.txt", "7 8")) == {"Imported": [7, 8]}
    assert read_teams(write_file(tmp_path / "Owls ann@example.org.txt", "7 8")) == {"Owls": [7, 8]}
    path = write_workbook(tmp_path / "a.xlsx", **{"ann@example.org": {"A1": 7}, "Bats": {"A1": 9}})
    assert read_teams(path) == {"a": [7], "Bats": [9]}


def test_every_sheet_counts_and_those_left_out_are_named(tmp_path):
    path = write_workbook(
        tmp_path / "class.xlsx",
        Notes={"A1": "Use the red dice"},
        Owls={"B2": "Sum", "B3": 7, "B4": 8.0, "B5": "9"},
        Sheet3={"A1": "Foxes", "B1": "Bats", "A2": 4, "B2": 5, "A3": 11},
        Hidden={"A1": 12},
        Empty={},
    )
    assert read_teams(path) == {"Owls": [7, 8, 9], "Foxes": [4, 11], "Bats": [5]}
    source = read_paths([path], SUMS)[0]
    assert source.warnings == ["Left out: hidden sheet “Hidden”."]
    assert source.notes == ["Left out: sheet “Notes” (no rolls)."]


def test_a_sheet_that_lists_the_other_sheets_again_is_left_out(tmp_path):
    combined = {"A1": "Team", "B1": "Sum", "A2": "Owls", "B2": 7, "A3": "Bats", "B3": 9}
    path = write_workbook(tmp_path / "a.xlsx", Owls={"A1": 7}, Bats={"A1": 9}, All=combined)
    assert [(source.sheet, source.question) for source in read_paths([path], SUMS)] == [
        ("Owls", ""),
        ("Bats", ""),
    ]


@pytest.mark.parametrize("value", [13, 7.5, "#DIV/0!", True, date(2026, 9, 14)])
def test_a_wrong_cell_in_a_workbook_is_named_as_the_sheet_names_it(tmp_path, value):
    path = write_workbook(tmp_path / "a.xlsx", Sheet={"C3": "Sum", "C4": 7, "C5": value, "C6": 8})
    assert read_errors(path).startswith("cell C5: ")
    assert read_teams(path) == {"a": [7, 8]}


def test_a_formula_that_was_never_evaluated_is_not_a_blank(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", Sheet={"A1": 7, "A2": "=3+4", "A3": 8})
    assert read_errors(path).startswith("cell A2: the formula has no saved value")


def test_hidden_columns_are_left_out_with_a_warning(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", Sheet={"A1": "Owls", "B1": "Old", "A2": 7, "B2": 8})
    book = openpyxl.load_workbook(path)
    book.active.column_dimensions["B"].hidden = True
    book.save(path)
    assert read_teams(path) == {"Owls": [7]}
    assert "hidden columns" in read_paths([path], SUMS)[0].warnings[0]


def test_hidden_rows_of_an_open_document_sheet_are_left_out(tmp_path):
    hidden = format_ods_row(12).replace("<table:table-row ", '<table:table-row table:visibility="collapse" ')
    assert read_teams(write_ods(tmp_path / "a.ods", format_ods_row(7) + hidden + format_ods_row(8))) == {
        "a": [7, 8]
    }


def test_an_encrypted_workbook_is_not_called_damaged(tmp_path):
    data = b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    assert "password" in read_errors(write_file(tmp_path / "a.xlsx", data))


def test_faces_that_excel_turned_into_dates(tmp_path):
    cells = {"A1": date(2026, 3, 4), "A2": date(2026, 6, 6), "A3": "1+1"}
    (source,) = read_paths([write_workbook(tmp_path / "a.xlsx", Sheet=cells)], SUMS)
    assert source.result.teams[0].rolls.faces.tolist() == [[3, 4], [6, 6], [1, 1]]
    assert not source.is_plain


def test_real_dates_are_no_rolls(tmp_path):
    cells = {"A1": date(2026, 3, 4), "B1": 9, "A2": date(2026, 3, 5), "B2": 11}
    assert read_teams(write_workbook(tmp_path / "a.xlsx", Sheet=cells)) == {"a": [9, 11]}


def test_an_old_excel_workbook():
    path = Path(__file__).parents[1] / "fixtures" / "two-teams.xls"
    assert read_teams(path) == {"Owls": [7, 8, 3], "Foxes": [6, 11, 4]}


def test_hidden_rows_and_columns_of_an_old_excel_workbook_are_left_out():
    """Row 3 holds 12, 12, 12, and column B is headed "Old"."""
    path = Path(__file__).parents[1] / "fixtures" / "hidden.xls"
    assert read_teams(path) == {"Owls": [7, 3], "Foxes": [6, 4]}
    assert len(read_paths([path], SUMS)[0].warnings) == 2


def test_the_warnings_of_a_file_outlast_a_change_of_mapping(tmp_path):
    cells = {"A1": 4, "B1": 5, "A2": 6, "B2": 3}
    (source,) = read_paths([write_workbook(tmp_path / "a.xlsx", Sheet=cells, Hidden={"A1": 12})], SUMS)
    assert source.with_mapping(source.mappings[1]).warnings == ["Left out: hidden sheet “Hidden”."]


def test_an_open_document_sheet(tmp_path):
    rows = format_ods_row(7, down=2) + format_ods_row(8) + format_ods_row(None, down=1_000_000, across=1024)
    assert read_teams(write_ods(tmp_path / "a.ods", rows)) == {"a": [7, 7, 8]}


def test_hand_in_lines_in_a_chat_log_and_in_a_forms_workbook(tmp_path):
    assert read_teams(write_file(tmp_path / "chat.txt", f"10:02:11 From Ann: {LINE}\n10:02:40 thanks")) == {
        "Owls": [1, 2]
    }
    assert read_teams(write_workbook(tmp_path / "form.xlsx", Sheet={"A1": "Line", "A2": LINE})) == {
        "Owls": [1, 2]
    }


@pytest.mark.parametrize("n", [1, 36, 500])
def test_dice_labs_own_script_pastes_back(n):
    simulated = DataSet.from_simulation(Simulation.create_empty(SUMS, 1).add_trials(n))
    team = DataSet.from_team(Team("Team 7", Rolls.from_arrays(SUMS, simulated.ordered_outcomes)))
    source = read_text(generate_numpy_script(team), SUMS)[0]
    assert not source.question
    assert [each.rolls.counts.tolist() for each in source.result.teams] == [team.counts.tolist()]
    assert not read_text(generate_numpy_script(simulated), SUMS)[0].is_real


def test_the_script_of_an_example_is_no_teams():
    assert not read_text(generate_numpy_script(create_wolf_data_set()), SUMS)[0].is_real


def test_rolls_that_a_script_adds_to_its_list_are_not_dropped():
    assert not read_text("dice = [7, 8, 9]\ndice.append(4)", SUMS)[0].is_plain


def test_a_lab_file_brings_every_setup(tmp_path):
    lowest = create_experiment("min")
    owls, foxes = (
        Team("Owls", Rolls.from_arrays(SUMS, [7]), False),
        Team("Foxes", Rolls.from_arrays(lowest, [1])),
    )
    write_lab(
        tmp_path / "a.dicelab",
        LabState({SUMS: (owls, Team("Idle", Rolls.from_rolls(SUMS))), lowest: (foxes,)}),
    )
    assert read_paths([tmp_path / "a.dicelab"], SUMS)[0].result.teams == [owls, foxes]


def test_a_directory_is_read_in_order_and_one_bad_file_stops_nothing(tmp_path):
    for name, data in {
        "team 10.csv": "10", "team 2.TXT": "2", "broken.xlsx": b"PK\3\4no", "late/team 3.csv": "3",
        ".hidden.csv": "4", "~$lock.xlsx": "5", "photo.jpg": "6",
    }.items():  # fmt: skip
        write_file(tmp_path / name, data)
    assert list(read_teams(tmp_path).items()) == [("team 3", [3]), ("team 2", [2]), ("team 10", [10])]
    assert "damaged" in read_errors(tmp_path)
    assert "photo.jpg" in read_paths([tmp_path], SUMS)[-1].warnings[0]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"Team A,Team B\n", "no numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\7", "neither text nor a workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b"Sum,Count\n7,999999999999\n8,2", "1,000,000,000,000 trials at most"),
        (b"Team,Sum\n" + b"".join(b"T%d,7\n" % n for n in range(1001)), "1,000 teams at most"),
        (b"7," * 3000 + b"\n7" * 3000, "5,000,000 cells"),
        (b"7\n" * 5_000_001, "5,000,000 cells"),
    ],
    ids=range(8),
)
def test_invalid_files_are_rejected(tmp_path, data, reason):
    assert reason in read_errors(write_file(tmp_path / "a.csv", data))


def test_a_missing_file_and_an_empty_directory(tmp_path):
    assert "could not be opened" in read_errors(tmp_path / "gone.csv")
    assert "no text files" in read_errors(tmp_path)


def test_sizes_are_refused_before_anything_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr("python_calamine.load_workbook", None)
    with (tmp_path / "large.csv").open("wb") as large:
        large.truncate(limits.MAX_FILE_BYTES + 1)
    with ZipFile(tmp_path / "packed.xlsx", "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(limits.MAX_FILE_BYTES + 1))
    assert "50 MB" in read_errors(tmp_path / "large.csv")
    assert "50 MB" in read_errors(tmp_path / "packed.xlsx")
    assert "5,000,000 cells" in read_errors(
        write_workbook(tmp_path / "far.xlsx", Sheet={"A1": 7, "CZ900000": 8})
    )
    assert "5,000,000 cells" in read_errors(
        write_ods(tmp_path / "filled.ods", format_ods_row(7, 900_000, 100))
    )


def test_progress_rises_and_can_cancel(tmp_path):
    path = write_file(tmp_path / "a.csv", "".join(f"{n + 1},7\n" for n in range(50_000)))
    fractions = []
    assert read_paths([path], SUMS, fractions.append)[0].result.teams[0].rolls.trial_count == 50_000
    assert fractions == sorted(fractions)
    assert len(set(fractions)) > 5

    def interrupt_reading(fraction):
        if fraction > 0.2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_paths([path], SUMS, interrupt_reading)


WORDS = ["Team", "Sum", "Count", "Total", "Die 1", "Die 2", "Roll", "Owls", "Mean", "Setup", "sum 2d6", "3-4"]
MARKS = ["1e400", "9" * 40, *'1234678,,,;\t\n\n\n "[]()#:=-+.', "12", "0", "99", "4-Mar"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(WORDS + MARKS), max_size=30).map("".join), st.sampled_from(["sum", "min"]))
def test_any_text_gives_rolls_or_a_message_in_every_reading(text, experiment):
    for source in read_text(text, create_experiment(experiment)):
        for result in source.result, *(source.with_mapping(mapping).result for mapping in source.mappings):
            assert result.teams or result.errors
