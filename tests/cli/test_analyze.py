import json
from pathlib import Path

import pytest

from dicelab.cli import main
from dicelab.experiments import create_experiment
from dicelab.lab.editor import LabState
from dicelab.lab.rolls import Rolls, Team
from dicelab.storage.lab_file import write_lab


@pytest.fixture
def analyze(capsys, tmp_path, monkeypatch):
    """Writes the files, then gives the exit status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def run_analysis(options="", **files):
        for name, text in files.items():
            Path(f"{name}.csv").write_text(text, "utf-8")
        status = main(["analyze", *(f"{name}.csv" for name in files), *options.split()])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out and "--json" in options else out, err

    return run_analysis


def get_team_sizes(report):
    return {team["name"]: team["n"] for team in report["teams"]}


def test_files_in_different_shapes_are_pooled(analyze):
    status, report, err = analyze(
        "--json", owls="4\n6\n12", rest="Foxes,Bats\n7,8\n6,", again="Owls\n4\n6\n12"
    )
    assert (status, get_team_sizes(report)) == (0, {"owls": 3, "Foxes": 2, "Bats": 1})
    assert report["teams"][0]["variance"] == pytest.approx(52 / 3)
    assert report["pooled"]["counts"] == {"4": 1, "6": 2, "7": 1, "8": 1, "12": 1}
    assert "Skipped Owls" in err


def test_the_readable_table_lists_the_teams(analyze):
    _, out, _ = analyze(rolls="=1+1,<b>x</b>\n7,8\n6,11")
    assert "Whole class: 4 rolls" in out
    assert [line.split()[:3] for line in out.splitlines()[-2:]] == [
        ["=1+1", "2", "6.5000"],
        ["<b>x</b>", "2", "9.5000"],
    ]


def test_a_wrong_cell_refuses_everything_and_is_named(analyze):
    status, out, err = analyze("--json", good="7\n8", bad="7 8 152 6")
    assert (status, out) == (2, "")
    assert "bad.csv: line 1, item 3: “152”" in err


def test_a_doubtful_file_names_the_choices(analyze):
    status, out, err = analyze(pairs="4,5\n6,3")
    assert (status, out) == (2, "")
    assert all(f"--layout {layout}" in err for layout in ("results", "dice", "teams", "tally"))


@pytest.mark.parametrize(
    ("layout", "n"), [("results", [4]), ("dice", [2]), ("teams", [2, 2]), ("tally", [8])]
)
def test_layout_settles_it(analyze, layout, n):
    assert list(get_team_sizes(analyze(f"--json --layout {layout}", pairs="4,5\n6,3")[1]).values()) == n


def test_layout_leaves_the_plain_files_among_several_alone(analyze):
    _, report, _ = analyze("--json --layout tally", pairs="4,5\n6,3", plain="Roll,Sum\n1,7\n2,9")
    assert get_team_sizes(report) == {"pairs": 8, "plain": 2}


def test_a_layout_that_does_not_fit_is_refused(analyze):
    status, _, err = analyze("--layout tally", short="3 4 5")
    assert status == 2
    assert "--layout tally does not fit" in err


def test_bare_counts_are_a_tally_only_when_the_user_says_so(analyze):
    counts = "[23, 12, 18, 23, 6, 18]"
    assert analyze("--dice 1", counts=counts)[0] == 2
    pooled = analyze("--dice 1 --layout tally --json", counts=counts)[1]["pooled"]
    assert (pooled["n"], pooled["chi_square"]["statistic"]) == (100, pytest.approx(13.16))


def test_what_is_left_out_goes_to_standard_error(analyze):
    status, report, err = analyze("--json", tally="Sum,Count\n2,1\n7,6\nTotal,9")
    assert (status, report["pooled"]["n"]) == (0, 7)
    assert "says 9" in err


def test_a_lab_file_with_several_setups_names_them(analyze):
    setups = (
        create_experiment("sum"),
        create_experiment("min", 4),
        create_experiment("tenzi-game", strategy="switch"),
    )
    rosters = {setup: (Team("Owls", Rolls.from_arrays(setup, [3] * n)),) for n, setup in enumerate(setups, 1)}
    write_lab(Path("class.dicelab"), LabState(rosters))
    status, _, err = analyze("class.dicelab")
    assert status == 2
    assert "--experiment min --dice 4" in err
    assert analyze("class.dicelab --experiment min --json")[1]["pooled"]["n"] == 2
    assert analyze("class.dicelab --strategy switch --json")[1]["pooled"]["n"] == 3
    assert analyze("class.dicelab --sides 20")[0] == 2


def test_rolls_of_another_setup_are_never_pooled_or_dropped_in_silence(analyze):
    files = {"plain": "7\n8", "chat": 'Dice Lab rolls: "Owls", min 3d6, N=2: 1 2 end'}
    assert analyze(**files)[0] == 2
    assert "Left out: 2 rolls in 1 team of “Lowest of 3 dice”" in analyze("--experiment sum", **files)[2]


def test_options_that_mean_nothing_here_are_refused(analyze):
    assert analyze("--weights 1,1,1,1,1,3", rolls="7\n8")[0] == 2
    assert analyze("--strategy switch", rolls="7\n8")[0] == 2


def test_the_report_is_written_before_anything_is_printed(analyze, qapp):
    assert analyze("--report class.pdf", rolls="Owls,Foxes\n7,8")[0] == 0
    assert Path("class.pdf").read_bytes().startswith(b"%PDF")
    assert analyze("--report missing/class.pdf", rolls="7\n8")[:2] == (2, "")


@pytest.mark.parametrize("output_name", ["owls.csv", "foxes.csv"])
def test_report_replaces_neither_an_input_nor_a_file_of_another_type(analyze, output_name):
    Path("foxes.csv").write_text("5\n6", "utf-8")
    assert analyze(f"--report {output_name}", owls="7\n8")[:2] == (2, "")
    assert [Path(name).read_text("utf-8") for name in ("owls.csv", "foxes.csv")] == ["7\n8", "5\n6"]


@pytest.mark.parametrize("columns", ["Owls,bats", "2,4"])
def test_columns_are_selected_by_heading_or_number(analyze, columns):
    status, report, errors = analyze(
        f"--json --columns {columns}", rolls="Roll,Owls,Foxes,Bats\n1,7,8,9\n2,3,4,5"
    )
    assert (status, [team["name"] for team in report["teams"]]) == (0, ["Owls", "Bats"])
    assert "“Foxes” (not chosen)" in errors


def test_columns_selects_the_rows_of_a_tally_that_runs_across(analyze):
    text = "Team,1s,2s,3s,4s,5s,6s\nOwls,4,6,5,3,6,6\nFoxes,5,5,4,6,6,9"
    assert analyze("--json --dice 1 --columns Foxes", tally=text)[1]["pooled"]["n"] == 35


def test_a_column_that_does_not_exist_is_refused(analyze):
    status, _, errors = analyze("--columns Cats", rolls="Owls,Foxes\n7,8\n9,10")
    assert (status, "--columns Cats does not fit" in errors) == (2, True)
