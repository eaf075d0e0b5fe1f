import pytest


def test_power_matches_the_reference_value(run_cli):
    result = run_cli("power sum --dice 1 --weights 1,1,1,1,1,2 --json")
    assert result == {"trials": pytest.approx(142, abs=3), "trials_with_faces": None}


def test_more_power_and_more_teams_need_more_trials(run_cli):
    lower, default, among_teams = (
        run_cli(f"power sum --weights 1,1,1,1,1,3 --json {options}")
        for options in ("--power 0.5", "", "--teams 12")
    )
    assert lower["trials"] < default["trials"] < among_teams["trials"]
    assert default["trials_with_faces"] < default["trials"]


def test_fair_weights_are_never_caught(run_cli):
    assert run_cli("power sum --weights 2,2,2,2,2,2 --json")["trials"] is None


def test_power_prints_a_table(run_cli):
    text = run_cli("power sum --weights 1,1,1,1,1,3")
    for expected in "rolls for 80% power", "times sooner", "Results only  Each die recorded":
        assert expected in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sum", "--weights"),
        ("sum --weights 1,1,1,1,1,3 --power 80", "between 0 and 1"),
        ("sum --weights 1,1,1,1,1,3 --teams 0", "from 1 to"),
        ("tenzi-game --weights 1,1,1,1,1,3", "fair dice only"),
    ],
)
def test_bad_options_are_refused(run_cli, arguments, message):
    assert message in run_cli(f"power {arguments}", 2)
