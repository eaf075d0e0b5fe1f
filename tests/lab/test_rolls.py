from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelab import limits
from dicelab.errors import InputError
from dicelab.experiments import create_experiment
from dicelab.lab.rolls import Roll, Rolls, concatenate_rolls

SUM = create_experiment("sum")
FACES = st.tuples(st.integers(1, 6), st.integers(1, 6))
ROLLS = st.lists(st.integers(2, 12).map(Roll) | FACES.map(lambda faces: Roll(sum(faces), faces)), max_size=12)


def list_rolls(rolls):
    return [rolls.get_roll(row) for row in range(len(rolls))]


@given(ROLLS, ROLLS, st.data())
def test_splicing_works_as_on_a_list(old, new, data):
    start = data.draw(st.integers(0, len(old)))
    stop = data.draw(st.integers(start, len(old)))
    before, expected = Rolls.from_rolls(SUM, old), old[:start] + new + old[stop:]
    after = before.splice_rows(start, stop, Rolls.from_rolls(SUM, new))
    assert (list_rolls(before), list_rolls(after)) == (old, expected)
    assert after == Rolls.from_rolls(SUM, expected)
    outcomes, faces = Counter(r.outcome for r in expected), Counter(f for r in expected for f in r.faces)
    assert after.counts.tolist() == [outcomes[result] for result in range(2, 13)]
    assert after.face_counts.tolist() == [faces[face] for face in range(1, 7)]


def test_rolls_differ_by_order_faces_and_experiment():
    rolls = Rolls.from_rolls(SUM, [Roll(3), Roll(7)])
    assert rolls != Rolls.from_rolls(SUM, [Roll(7), Roll(3)])
    assert rolls != Rolls.from_rolls(SUM, [Roll(3, (1, 2)), Roll(7)])
    assert rolls != Rolls.from_rolls(create_experiment("sum", 3), [Roll(3), Roll(7)])
    assert rolls != Rolls.from_arrays(SUM, [3, 7], frequencies=[1, 1])


def test_a_tally_is_counted_without_being_expanded():
    tally = Rolls.from_arrays(SUM, [7, 2], [True, False], [(3, 4)], [limits.MAX_TRIALS - 1, 1])
    assert (len(tally), tally.trial_count, tally.is_ordered) == (2, limits.MAX_TRIALS, False)
    assert tally.counts.tolist() == [1, 0, 0, 0, 0, limits.MAX_TRIALS - 1, 0, 0, 0, 0, 0]
    assert tally.face_counts.tolist() == [0, 0, limits.MAX_TRIALS - 1, limits.MAX_TRIALS - 1, 0, 0]
    with pytest.raises(InputError, match="at most"):
        concatenate_rolls([tally, Rolls.from_rolls(SUM, [Roll(7)])])


def test_rolls_joined_to_a_tally_make_a_tally():
    whole = concatenate_rolls(
        [Rolls.from_rolls(SUM, [Roll(7)]), Rolls.from_arrays(SUM, [7], frequencies=[4])]
    )
    assert (whole.trial_count, whole.is_ordered, whole.statistics.mean) == (5, False, 7)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"outcomes": [7, 13]}, "13 is not a possible result"),
        ({"outcomes": [1]}, "from 2 to 12"),
        ({"outcomes": [2**16 + 7]}, "not a possible result"),
        ({"outcomes": [10**30]}, "not a possible result"),
        ({"outcomes": [7], "has_faces": True, "faces": [0, 7]}, "not a possible face"),
        ({"outcomes": [7], "has_faces": True, "faces": [3]}, "one face for every die"),
        ({"outcomes": [7], "has_faces": True, "faces": [3, 3]}, "do not give the results"),
        ({"outcomes": [7], "frequencies": [-1]}, "not a possible count"),
        ({"outcomes": [7], "frequencies": [1, 2]}, "one count for each result"),
    ],
)
def test_impossible_rolls_are_rejected(arguments, message):
    with pytest.raises(InputError, match=message):
        Rolls.from_arrays(SUM, **arguments)


def test_a_typed_sum_invents_no_faces():
    assert Roll(7).to_trial(SUM).frames == ()
    assert Roll(7, (3, 4)).to_trial(SUM).frames[0].faces == (3, 4)
