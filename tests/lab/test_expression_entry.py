import pytest

from dicelab.errors import InputError
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.lab.roll_entry import FaceEntry, OutcomeEntry, Retraction
from dicelab.lab.rolls import Roll, Rolls
from dicelab.statistics.fairness import run_fairness_tests


def type_outcomes(entry, keys):
    outcomes = []
    for result in filter(None, map(entry.feed_character, keys)):
        if result is Retraction.LAST_ROLL:
            outcomes.pop()
        else:
            outcomes.append(result.outcome)
    return outcomes


@pytest.mark.parametrize(
    ("entry_type", "text", "keys", "outcomes"),
    [
        (OutcomeEntry, "d6 - d6", "3 -2 −5,0 -1\n+4\n", [3, -2, -5, 0, -1, 4]),
        (OutcomeEntry, "d6 + d8", "3+8\n3 - 4\n", [11, 7]),
        (OutcomeEntry, "3dF", "-1+-1+0\n", [-2]),
        (OutcomeEntry, "d{1,70000}", "70000 ", [70000]),
        (FaceEntry, "d6 - d6", "25 6-1", [-3, 5]),
        (FaceEntry, "3dF", "-1-10 1 -1 1", [-2, 1]),
        (FaceEntry, "3 coins", "101000", [2, 0]),
        (FaceEntry, "d{-20,5} * d4", "-20 3 5 2 ", [-60, 10]),
    ],
)
def test_typed_keys_give_outcomes(entry_type, text, keys, outcomes):
    entry = entry_type(ExpressionExperiment.from_text(text))
    assert type_outcomes(entry, keys) == outcomes
    assert not entry.error_message + entry.skipped_text


@pytest.mark.parametrize(
    ("entry_type", "text", "keys", "message"),
    [
        (OutcomeEntry, "product(2d6)", "7\n", "cannot give 7"),
        (OutcomeEntry, "product(2d6)", "3 + 4\n", "not a sum"),
        (OutcomeEntry, "abs(d6 - d6)", "5-2\n", "not a sum"),
        (OutcomeEntry, "d6!", "6+1\n", "one number"),
        (OutcomeEntry, "2d6", "-8\n", "from 2 to 12"),
        (FaceEntry, "d4 + d8", "8", "from 1 to 4"),
        (FaceEntry, "d{1,3,8}", "2", "one of 1, 3, 8"),
    ],
)
def test_impossible_input_records_nothing(entry_type, text, keys, message):
    entry = entry_type(ExpressionExperiment.from_text(text))
    assert type_outcomes(entry, keys) == []
    assert message in entry.error_message


def test_rolls_refuse_gaps_and_faces_of_other_dice():
    with pytest.raises(InputError, match="cannot give 7"):
        Rolls.from_arrays(ExpressionExperiment.from_text("product(2d6)"), [6, 7])
    with pytest.raises(InputError, match="from 1 to 4"):
        Rolls.from_arrays(ExpressionExperiment.from_text("d4 + d8"), [9], True, [(8, 1)])


def test_each_kind_of_die_has_its_own_test_of_faces():
    experiment = ExpressionExperiment.from_text("d{0,0,0,9} + coin + d{0,0,0,9}")
    faces = [(1, 2, 2)] * 20 + [(4, 2, 3)] * 20
    rolls = Rolls.from_rolls(experiment, (Roll.from_faces(experiment, each) for each in faces))
    die_test, coin_test = run_fairness_tests(experiment, rolls.counts, rolls.face_counts).face_tests.values()
    assert (die_test.observed.tolist(), die_test.statistic) == ([60, 20], 0)
    assert (coin_test.observed.tolist(), coin_test.statistic) == ([0, 40], 40)
