import pytest

from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.examples import create_wolf_data_set
from dicelab.lab.team_comparison import assess_fairness
from dicelab.statistics.event import EventCount
from dicelab.statistics.verdict import VerdictLevel


def test_wolfs_throws():
    data = create_wolf_data_set()
    assert data.counts.tolist() == [547, 1196, 1669, 1961, 2682, 3318, 2781, 2163, 1756, 1281, 646]
    assert float(data.statistics.mean) == 7.07995
    assert float(data.statistics.variance) == pytest.approx(6.105963, abs=1e-6)
    assert data.face_counts.sum() == 40_000
    assert data.running_mean is None


def test_sevens_miss_the_bias_that_chi_square_finds():
    data = create_wolf_data_set()
    assessment = assess_fairness(data, ())
    tests = assessment.tests
    assert EventCount.from_counts(data.fair_distribution, data.counts, {7}).p_value == pytest.approx(
        0.7760, abs=1e-4
    )
    assert (tests.outcome_test.statistic, tests.outcome_test.degrees_of_freedom) == (
        pytest.approx(87.7708),
        10,
    )
    assert tests.outcome_test.p_value == pytest.approx(1.4803e-14, rel=1e-4, abs=0)
    assert assessment.level == VerdictLevel.STRONG


def test_the_example_has_its_credit_and_is_never_pooled():
    data = create_wolf_data_set()
    assert data.kind == DataSetKind.EXAMPLE
    assert "Rudolf Wolf" in data.credit
    assert DataSet.from_class(data.experiment, data.teams).trial_count == 0
