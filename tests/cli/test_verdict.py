"""The verdict in the JSON and in the readable output."""

import json
from itertools import product

import pytest

from dicelab.cli import main
from dicelab.experiments import create_experiment
from dicelab.lab.editor import LabState
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.storage.lab_file import write_lab

SUM = create_experiment("sum")
IDEAL_SUMS = [sum(faces) for faces in product(range(1, 7), repeat=2)]
TYPICAL_SUMS = [*IDEAL_SUMS[:-4], 3, 4, 7, 7]
OUTLIER_SUMS = [7] * 13 + [4, 10] * 4 + [6] * 8 + [8] * 7  # textbook p = 0.0395
LOADED_SUMS = [3] * 2 + [6] * 5 + [7] * 3 + [8] * 8 + [11] * 18


def create_team(name, outcomes, is_pooled=True):
    return Team(name, Rolls.from_arrays(SUM, outcomes), is_pooled)


def create_typical_teams(count):
    return [create_team(f"Team {index}", [*TYPICAL_SUMS[1:], 2 + index]) for index in range(count)]


def create_team_with_biased_faces(name):
    """Return a team whose sums are typical, although each includes a 1 or a 6."""
    rolls = [Roll(total, (1, total - 1) if total < 8 else (6, total - 6)) for total in TYPICAL_SUMS]
    return Team(name, Rolls.from_rolls(SUM, rolls))


@pytest.fixture
def analyze(capsys, tmp_path):
    """Return a function that gives the JSON and the whitespace-normalized text for its teams."""

    def run_analyze(*teams):
        path = tmp_path / "class.dicelab"
        write_lab(path, LabState({SUM: teams}))
        assert main(["analyze", str(path), "--json"]) == 0
        report = json.loads(capsys.readouterr().out)
        assert main(["analyze", str(path)]) == 0
        return report, " ".join(capsys.readouterr().out.split())

    return run_analyze


def test_outlier_is_unusual_alone_but_not_among_twelve_teams(analyze):
    outlier = create_team("Owls", OUTLIER_SUMS)
    assert analyze(outlier)[0]["teams"][0]["fairness"]["level"] == "unusual"
    report, text = analyze(outlier, *create_typical_teams(11))
    assert report["teams"][0]["chi_square"]["p"] == pytest.approx(0.0395, abs=5e-5)
    assert report["teams"][0]["fairness"] == {
        "p": pytest.approx(0.04, abs=0.003),
        "adjusted_p": pytest.approx(0.39, abs=0.03),
        "level": "may_be_luck",
    }
    assert report["pooled"]["flagged_teams"] == []
    assert "May be luck" in text


def test_faces_decide_the_verdict_and_are_named_as_the_evidence(analyze):
    report, text = analyze(create_team_with_biased_faces("Owls"))
    assert report["teams"][0]["chi_square"]["p"] > 0.3
    assert report["teams"][0]["fairness"]["level"] == "strong"
    assert "Verdict: Strong evidence of loaded dice" in text
    assert "This rests on the test of the faces." in text
    assert "Faces against fair dice: χ² = " in text


@pytest.mark.parametrize("is_pooled", [True, False])
def test_class_verdict_names_a_flagged_team_although_the_pool_shows_no_sign(analyze, is_pooled):
    teams = [create_team(f"Team {index}", [*IDEAL_SUMS, 2 + index]) for index in range(7)]
    report, text = analyze(*teams, create_team("Lynx", LOADED_SUMS, is_pooled))
    assert report["pooled"]["fairness"]["p"] > 0.05
    assert report["pooled"]["flagged_teams"] == report["pooled"]["fairness"]["flagged_teams"] == ["Lynx"]
    assert report["pooled"]["fairness"]["level"] == report["teams"][-1]["fairness"]["level"] == "strong"
    assert "Verdict: Lynx stands out" in text
    assert "This rests on the test of the results of Lynx." in text


def test_class_verdict_names_the_only_team_that_recorded_faces(analyze):
    report, text = analyze(create_team_with_biased_faces("Owls"), *create_typical_teams(2))
    assert report["pooled"]["chi_square"]["p"] > 0.05
    assert "Verdict: Owls stands out" in text
    assert "This rests on the test of the faces recorded by Owls." in text


def test_class_verdict_without_a_flagged_team_names_the_pooled_results(analyze):
    report, text = analyze(*(create_team(str(index), [*OUTLIER_SUMS, 2 + index]) for index in range(4)))
    assert (report["pooled"]["flagged_teams"], report["pooled"]["fairness"]["level"]) == ([], "strong")
    assert "This rests on the test of the pooled results." in text


def test_pool_of_one_team_has_the_verdict_of_that_team(analyze):
    report, _ = analyze(create_team("Owls", OUTLIER_SUMS), create_team("Bats", TYPICAL_SUMS, False))
    assert report["pooled"]["fairness"]["level"] == report["teams"][0]["fairness"]["level"] == "may_be_luck"


@pytest.mark.parametrize(
    ("outcomes", "has_remark"),
    [(IDEAL_SUMS, True), (IDEAL_SUMS * 10, True), (TYPICAL_SUMS, False), (IDEAL_SUMS[::3], False)],
)
def test_counts_that_fit_too_well_get_a_remark(analyze, outcomes, has_remark):
    _, text = analyze(create_team("Owls", outcomes))
    assert "Verdict: No clear sign of loaded dice" in text
    assert ("closer to the expected counts than real dice" in text) == has_remark


def test_calibrated_p_value_is_printed_where_the_textbook_one_is_too_small(capsys, tmp_path):
    path = tmp_path / "minimums.csv"
    path.write_text("Lowest,Count\n1,186\n2,14\n", "utf-8")
    assert main(["analyze", str(path), "--experiment", "min", "--dice", "20"]) == 0
    text = capsys.readouterr().out
    assert "1 df, p = 9.8e-5" in text
    assert "The verdict uses the safer p = 8.6e-4" in text
