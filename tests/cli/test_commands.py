import json
import sys
import types

import pytest

from dicelab import __version__
from dicelab.cli import main
from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation


@pytest.fixture
def run_cli(capsys):
    def run_command(command):
        assert main(command.split()) == 0
        output = capsys.readouterr()
        assert not output.err
        return json.loads(output.out) if "--json" in command else output.out

    return run_command


def split_rows(text):
    return [line.split() for line in text.splitlines()]


def test_exact_gives_fractions_in_lowest_terms(run_cli):
    assert run_cli("exact tenzi --dice 3 --json") == {
        "probabilities": {"1": "5/9", "2": "5/12", "3": "1/36"},
        "mean": "53/36",
        "variance": "395/1296",
    }


@pytest.mark.parametrize(
    ("arguments", "mean"),
    [
        ("sum", "7"),
        ("sum --weights 1,1,1,1,1,3", "33/4"),
        ("min --dice 2 --sides 20", "287/40"),
        ("max", "119/24"),
    ],
)
def test_exact_takes_any_setup(run_cli, arguments, mean):
    assert run_cli(f"exact {arguments} --json")["mean"] == mean


def test_unbounded_distribution_is_listed_until_the_tail_is_negligible(run_cli):
    output_json = run_cli("exact tenzi-game --strategy switch --json")
    assert output_json["mean"] == pytest.approx(15.294399075549, rel=1e-12)
    *leading, last = output_json["probabilities"].values()
    assert 1 - sum(leading) - last < 1e-12 < 1 - sum(leading)


def test_the_exact_table(run_cli):
    table = run_cli("exact sum")
    assert ["7", "1/6", "0.166667", "0.583333"] in split_rows(table)
    assert "35/6 ≈ 5.833333" in table


@pytest.mark.parametrize(
    "arguments", ["sum --dice 200 --sides 100", "tenzi-game", "min --sides 100", "sum --dice 40"]
)
def test_a_wide_table_stays_short_and_still_counts_every_trial(run_cli, arguments):
    assert len(split_rows(run_cli(f"exact {arguments}"))) < 110
    counts = run_cli(f"simulate {arguments} --trials 20000 --seed 1").split("\n\n")[1]
    assert len(split_rows(counts)) <= 101
    assert sum(int(row[-4].replace(",", "")) for row in split_rows(counts)[1:]) == 20_000


def test_simulate_gives_the_trials_of_its_seed(run_cli):
    outcomes = Simulation.create_empty(create_experiment("sum"), 5).add_trials(3).recent_outcomes.tolist()
    mean = sum(outcomes) / 3
    assert run_cli("simulate sum --trials 3 --seed 5 --json") == {
        "n": 3,
        "counts": {str(outcome): outcomes.count(outcome) for outcome in outcomes},
        "mean": mean,
        "variance": pytest.approx(sum((outcome - mean) ** 2 for outcome in outcomes) / 2),
        "min": min(outcomes),
        "max": max(outcomes),
        "chi_square": None,
        "fairness": {"p": None, "adjusted_p": None, "level": "too_few"},
        "seed": 5,
    }


def test_default_seed_is_printed_and_reproducible_with_any_thread_count(run_cli):
    first = run_cli("simulate min --trials 5e6 --json")
    assert run_cli(f"simulate min --trials 5,000,000 --seed {first['seed']} --threads 3 --json") == first


def test_undefined_statistics_are_null_or_labeled(run_cli):
    empty_summary, single_summary = (
        run_cli(f"simulate sum --trials {trial_count} --json") for trial_count in (0, 1)
    )
    assert [empty_summary[key] for key in ("n", "counts", "mean", "min", "max")] == [0, {}, None, None, None]
    assert single_summary["variance"] is None
    assert "0 rolls" in run_cli("simulate sum --trials 0")
    assert "not defined" in run_cli("simulate sum --trials 1")
    assert "too few games" in run_cli("simulate tenzi-game --trials 2")
    assert "only one result is possible" in run_cli("simulate tenzi --dice 1 --trials 100")


def test_loaded_dice_are_tested_against_fair_ones_and_p_is_never_zero(run_cli):
    command = "simulate sum --weights 1,1,1,1,1,3 --trials 1e6 --seed 1"
    chi_square = run_cli(f"{command} --json")["chi_square"]
    assert chi_square["df"] == 10
    assert 0 < chi_square["p"] < 1e-300
    assert "p < 1e-300" in run_cli(command)
    assert "33/4 = 8.25" in run_cli(command)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("exat sum", "no file “exat”"),
        ("--loud", "--help"),
        ("exact", "EXPERIMENT"),
        ("exact median", "median"),
        ("exact sum --dice 0", "from 1 to 200"),
        ("exact sum --dice two", "--dice"),
        ("exact sum --sides 0", "from 2 to 100"),
        ("exact sum --weights 1,2", "need 6 weights"),
        ("exact sum --weights=", "need 6 weights"),
        ("exact tenzi-game --weights 1,1,1,1,1,3", "fair dice only"),
        ("exact sum --strategy keep", "no strategy"),
        ("simulate sum", "--trials"),
        ("simulate sum --trials -1", "--trials"),
        ("simulate sum --trials 1,5", "--trials"),
        ("simulate sum --trials 2.5", "--trials"),
        ("simulate sum --trials 1e999999999", "--trials"),
        ("simulate sum --trials 2e12", "1,000,000,000,000"),
        ("simulate sum --trials 1 --seed 1e18", "seed"),
        ("simulate sum --trials 1 --threads 0", "--threads"),
        ("analyze", "FILE"),
        ("analyze rolls.csv --layout diagonal", "diagonal"),
    ],
)
def test_bad_input_prints_only_its_cause(capsys, command, message):
    assert main(command.split()) == 2
    output = capsys.readouterr()
    assert not output.out
    assert message in output.err


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert __version__ in capsys.readouterr().out


def test_without_a_command_the_window_opens_with_the_files(monkeypatch, tmp_path):
    opened_paths, rolls_path = [], tmp_path / "rolls.csv"
    rolls_path.touch()
    monkeypatch.setitem(
        sys.modules,
        "dicelab.gui.shell.startup",
        types.SimpleNamespace(run_application=lambda paths, language_tag: opened_paths.append(paths)),
    )
    main([])
    main([str(rolls_path)])
    assert opened_paths == [[], [rolls_path]]
