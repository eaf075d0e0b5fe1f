import pytest


def test_sample_reports_the_sampling_distribution(run_cli):
    command = "sample sum --size 5 --samples 1e6 --seed 3 --event 7 --confidence 90 --json"
    result = run_cli(command)
    assert result == run_cli(command)
    keys = "mean_of_means", "variance_of_means", "mean_of_variances", "mean_of_biased_variances", "coverage"
    assert [result[key] for key in keys] == pytest.approx([7, 7 / 6, 35 / 6, 14 / 3, 0.877], rel=0.01)
    assert result["t_coverage"] == pytest.approx(0.9, abs=0.01)
    assert result["event"] == pytest.approx(
        {"mean_of_counts": 5 / 6, "variance_of_counts": 25 / 36}, rel=0.01
    )


def test_intervals_of_loaded_dice_refer_to_their_own_mean(run_cli):
    result = run_cli("sample 2d6 --weights 1,1,1,1,1,3 --size 100 --samples 20000 --seed 1 --json")
    assert (result["mean_of_means"], result["coverage"]) == pytest.approx((8.25, 0.95), rel=0.01)


def test_undefined_values_are_null(run_cli):
    result = run_cli("sample d6 --size 1 --samples 1 --json")
    assert [result[key] for key in ("variance_of_means", "mean_of_variances", "coverage")] == [None] * 3


def test_sample_prints_a_table(run_cli):
    text = run_cli("sample sum --size 36 --samples 1000 --seed 1 --event 7")
    assert "Seed 1: 1,000 samples of 36 rolls" in text
    assert "Count of 7 in 36 rolls" in text
    assert "0.1759" in text
    assert "of 1,000 intervals" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--size 0 --samples 5", "from 1 to 10,000, not 0"),
        ("--size 10000 --samples 1e12", "from 0 to 100,000,000"),
        ("--size 5 --samples 5 --confidence 100", "from 80 to 99"),
        ("--size 5", "--samples"),
    ],
)
def test_bad_options_are_refused(run_cli, options, message):
    assert message in run_cli(f"sample sum {options}", 2)
