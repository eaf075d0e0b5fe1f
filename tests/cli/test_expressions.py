import pytest


def test_exact_lists_only_possible_outcomes(run_cli):
    assert run_cli("exact 'let n = count(3d6 = 6); if n = 0 then -1 else n' --json --event 2+") == {
        "probabilities": {"-1": "125/216", "1": "25/72", "2": "5/72", "3": "1/216"},
        "mean": "-17/216",
        "variance": "57815/46656",
        "event": {"probability": "2/27"},
    }


def test_exact_unbounded_expression_gives_decimals(run_cli):
    result = run_cli("exact d6! --json --event '>6'")
    assert (result["mean"], result["variance"]) == pytest.approx((4.2, 10.64), rel=1e-12)
    assert result["event"]["probability"] == pytest.approx(1 / 6, rel=1e-12)
    assert "6" not in result["probabilities"]
    assert 1 - sum(result["probabilities"].values()) < 1e-12


def test_exact_accepts_weights_for_alike_dice(run_cli):
    assert run_cli("exact 'd6 + d6' --weights 1,1,1,1,1,3 --json")["mean"] == "33/4"
    assert run_cli("exact '4 coins' --weights 1,3 --json")["mean"] == "3"


def test_readable_output_has_reading_and_event(run_cli):
    output = run_cli("exact 'd6 - d6' --event -2..2")
    assert "1 die minus 1 die" in output
    assert "P(−2..2) = 2/3" in output


@pytest.mark.parametrize("text", ["product(4d20)", "d6! - d6!", "d{-1000000000,1000000000}", "0 * d6"])
def test_readable_counts_add_up_to_trial_count(run_cli, text):
    rows = run_cli(f"simulate '{text}' --trials 900 --seed 1").split("\n\n")[1].splitlines()
    count_end = rows[0].index("Count") + len("Count")
    assert sum(int(row[:count_end].split()[-1]) for row in rows[1:]) == 900
    assert len(rows) <= 101


def test_simulated_event_count_matches_counts(run_cli):
    result = run_cli("simulate 4dF --trials 1000 --seed 3 --event '<0' --json")
    assert result["event"]["count"] == sum(count for key, count in result["counts"].items() if int(key) < 0)


def test_compare_gives_fractions(run_cli):
    result = run_cli("compare sum d12 --json")
    assert [result[key] for key in ("greater", "equal", "less")] == ["1/2", "1/12", "5/12"]
    assert (result["first"]["mean"], result["second"]["mean"]) == ("7", "13/2")
    assert "P(A < B)  5/12" in run_cli("compare 2d6 d12")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("exact 4d6k3", "4d6kh3"),
        ("exact 2d6 --dice 3", "--dice"),
        ("exact 2d6 --strategy keep", "--strategy"),
        ("exact 'd6 + d8' --weights 1,1,1,1,1,3", "alike"),
        ("exact 'until(d6 = 6)' --weights 1,1,1,1,1,0", "never ends"),
        ("simulate d6! --trials 1 --weights 1,1,1,1,1,50", "too many rolls"),
        ("simulate 'product(2d6)' --trials 1e12 --event 7", "cannot give 7"),
        ("exact summ", "tenzi-game"),
    ],
)
def test_bad_input_exits_with_status_2(run_cli, command, message):
    assert message in run_cli(command, expected_status=2)


def test_analyze_reads_signed_outcomes_and_counts_event(run_cli, tmp_path):
    (path := tmp_path / "owls.txt").write_text("-3\n0\n5\n-1\n", encoding="utf-8")
    pooled = run_cli(f"analyze '{path}' --experiment 'd6 - d6' --event '<0' --json")["pooled"]
    assert pooled["counts"] == {"-3": 1, "-1": 1, "0": 1, "5": 1}
    assert pooled["event"] == {"count": 2, "p": 1}


def test_analyze_refuses_an_impossible_outcome(run_cli, tmp_path):
    (path := tmp_path / "owls.txt").write_text("6\n12\n7\n36\n", encoding="utf-8")
    assert "7" in run_cli(f"analyze '{path}' --experiment 'product(2d6)'", expected_status=2).split("owls")[1]


def test_analyze_selects_one_of_several_expressions(run_cli, tmp_path):
    lines = [
        f'Dice Lab rolls: "Owls", expression {text}, N=1: {row} end' for text, row in (("dF", -1), ("d8", 8))
    ]
    (path := tmp_path / "lines.txt").write_text("\n".join(lines), encoding="utf-8")
    assert '--experiment "dF"' in run_cli(f"analyze '{path}'", expected_status=2)
    assert run_cli(f"analyze '{path}' --experiment 1DF --json")["pooled"]["counts"] == {"-1": 1}


@pytest.mark.parametrize(("text", "mean"), [("-d6", "-7/2"), ("-max(2d2)", "-7/4"), ("coin-coin", "0")])
def test_expression_is_not_mistaken_for_an_option_or_a_name(run_cli, text, mean):
    assert run_cli(f"exact {text} --json")["mean"] == mean
