"""Files, JSON and hand-in lines are identical in every language. The pseudo-locale changes every message."""

import pytest

from dicelab.cli import language as language_option
from dicelab.cli import main
from dicelab.experiments import create_experiment
from dicelab.i18n import get_language, set_language
from dicelab.i18n.language import ENGLISH
from dicelab.lab import editor
from dicelab.lab.examples import create_wolf_data_set
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.team_comparison import TeamComparison
from dicelab.lab.team_names import translate_team_name
from dicelab.presentation.tables import build_team_table
from dicelab.storage.csv_export import write_csv
from dicelab.storage.hand_in import format_hand_in_line
from dicelab.storage.lab_file import write_lab
from dicelab.storage.numpy_script import generate_numpy_script
from tests.i18n.pseudo_locale import PSEUDO_LANGUAGE
from tests.pages import WindowPage


@pytest.fixture
def run_command(monkeypatch, capsys):
    """Return a function that runs the command line in a language, and returns its standard output."""

    def run_in_language(language, *arguments):
        monkeypatch.setattr(language_option, "negotiate_language", lambda tags: language)
        assert main(list(map(str, arguments))) == 0
        assert get_language() is language
        return capsys.readouterr().out

    return run_in_language


@pytest.mark.parametrize(
    "command",
    [
        "exact sum --event even",
        "exact 2W6+count(3d6>4)",
        "simulate tenzi-game --trials 1,000 --seed 1",
        "compare 2d6 d12",
        "sample sum --size 10 --samples 1000 --seed 1",
        "power sum --weights 1,1,1,1,1,2.5 --power 0.8",
    ],
)
def test_json_is_identical(run_command, command):
    arguments = *command.split(), "--json"
    assert run_command(PSEUDO_LANGUAGE, *arguments) == run_command(ENGLISH, *arguments)


def test_json_has_the_same_default_team_names(run_command, tmp_path):
    (path := tmp_path / "rolls.csv").write_text("Team,Sum\n1,7\n1,8\n2,3\n2,12\n")
    output = run_command(PSEUDO_LANGUAGE, "analyze", path, "--json")
    assert output == run_command(ENGLISH, "analyze", path, "--json")


def test_files_and_hand_in_lines_are_identical(open_window, run_command, tmp_path, monkeypatch):
    monkeypatch.setattr(editor, "token_hex", lambda byte_count: "ab" * byte_count)
    outputs = []
    for language in ENGLISH, PSEUDO_LANGUAGE:
        set_language(language)
        app = WindowPage(open_window())
        app.context.simulator.restart_simulation(1)
        app.type_keys("7\n3+4\n12\n")
        (directory := tmp_path / language.name).mkdir()
        write_csv(directory / "team.csv", app.data_set)
        write_csv(directory / "example.csv", create_wolf_data_set())
        write_lab(directory / "class.dicelab", app.lab.state)
        (directory / "line.txt").write_text(format_hand_in_line(app.selection.team), "utf-8")
        (directory / "script.py").write_text(generate_numpy_script(app.data_set), "utf-8")
        outputs.append({path.name: path.read_bytes() for path in directory.iterdir()})
    assert outputs[0] == outputs[1]
    assert app.selection.team.name == "Team A" != app.selection.team.display_name
    for name in "team.csv", "class.dicelab", "line.txt":
        output = run_command(ENGLISH, "analyze", tmp_path / "Pseudo" / name, "--json")
        assert '"name": "Team A"' in output
        assert output == run_command(PSEUDO_LANGUAGE, "analyze", tmp_path / "English" / name, "--json")


def test_only_default_team_names_are_translated():
    set_language(PSEUDO_LANGUAGE)
    assert [translate_team_name(name) for name in ("Team A", "Team 12 (2)")] == ["Ţéáɱéé A", "Ţéáɱéé 12 (2)"]
    names = ["Team Owls", "Save", "Team {label}", "Owls 2", ""]
    assert list(map(translate_team_name, names)) == names


def test_the_team_table_shows_translated_default_names():
    set_language(PSEUDO_LANGUAGE)
    experiment = create_experiment("sum")
    comparison = TeamComparison.from_teams(experiment, [Team("Team A", Rolls.from_arrays(experiment, [7]))])
    assert build_team_table(comparison).format_row(0)[0] == "Ţéáɱéé A"
