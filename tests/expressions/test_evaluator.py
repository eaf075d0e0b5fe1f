from itertools import product
from random import Random

import numpy as np
import pytest
from scipy.special import chdtrc

from dicelab.expressions.expression import Expression
from dicelab.expressions.selection import select_ranks
from dicelab.expressions.throw_kind import ThrowKind
from tests.expressions.expression_support import (
    compute_probabilities,
    create_face_source,
    generate_sample,
    list_brute_force_outcomes,
)

VARIABLE_DICE_EXPRESSIONS = [
    "2d6ro<3",
    "3d6rr<3kh2",
    "3d6!",
    "2d4ro1!kl1",
    "d{-100,100}!",
    "until(2d6 = 7)",
    "until(until(coin) > 2)",
    "max(repeat(5, until(d6 = 6)))",
    "collect(d6)",
    "collect(d{1,1,2,7})",
    "collect(d70)",
    "40d6dl5dh20",
    "until(let unused = d6; 1)",
    "until(d6! > 7)",
]


def assert_simulation_fits(text, face_weights=()):
    trial_count = 20_000
    outcomes = Expression.from_text(text).simulate_trials(create_face_source(1, face_weights), trial_count)
    probabilities = compute_probabilities(text, face_weights)
    assert set(outcomes.tolist()) <= set(probabilities), text
    cumulative = np.cumsum([float(probability) for probability in probabilities.values()])
    _, bin_indices = np.unique(np.minimum(cumulative * 20, 19).astype(int), return_inverse=True)
    expected = np.bincount(bin_indices, np.diff(cumulative, prepend=0)) * trial_count
    observed = np.bincount(
        bin_indices[np.searchsorted(list(probabilities), outcomes)], minlength=expected.size
    )
    assert chdtrc(max(expected.size - 1, 1), ((observed - expected) ** 2 / expected).sum()) > 1e-5, text


@pytest.mark.parametrize("seed", range(4))
def test_typed_faces_equal_brute_force(seed):
    random = Random(seed)
    for _ in range(40):
        sample = generate_sample(random)
        faces = np.array(list(product(*(range(1, len(die) + 1) for die in sample.dice))), np.uint8).T
        outcomes = Expression.from_text(sample.text).evaluate_faces(faces)
        assert outcomes.tolist() == list_brute_force_outcomes(sample), sample.text


def test_conditional_is_exact_when_its_branches_have_different_types():
    assert set(compute_probabilities("if coin then 120 else (d2 - 200) // 2")) == {120, -100, -99}


def test_random_simulations_fit_exact_distribution():
    random = Random(100)
    for _ in range(40):
        assert_simulation_fits(generate_sample(random).text)


@pytest.mark.parametrize("text", VARIABLE_DICE_EXPRESSIONS)
def test_simulation_fits_exact_distribution(text):
    assert_simulation_fits(text)


@pytest.mark.parametrize("text", ["2d6ro1!", "collect(d6)", "until(matches(3d6) = 3)"])
def test_loaded_simulation_fits_exact_distribution(text):
    assert_simulation_fits(text, (1, 1, 1, 2, 1, 3))


@pytest.mark.parametrize("size", [2, 3, 5, 8, 13, 33, 200])
def test_selection_equals_sorting(size):
    random = Random(size)
    rows = np.random.default_rng(size).integers(-100, 100, (size, 300), np.int8)
    for start in random.choices(range(size), k=5):
        ranks = range(start, random.randint(start + 1, size))
        assert np.array_equal(np.sort(select_ranks(rows, ranks), 0), np.sort(rows, 0)[ranks])


def test_traced_dice_give_the_counted_outcome():
    random = Random(200)
    for _ in range(60):
        sample = generate_sample(random)
        expression, index = Expression.from_text(sample.text), random.randrange(50)
        outcome = expression.simulate_trials(create_face_source(2), 50)[index]
        trace = expression.trace_trial(create_face_source(2), 50, index)
        [frame] = trace.frames
        assert trace.outcome == outcome
        assert sum(sample.evaluate(iter(die.value for die in frame.dice), {})) == outcome, sample.text
        assert compute_probabilities(f"({trace.working}) + 0 * d2") == {outcome: 1}, sample.text


def iter_traces(text):
    expression = Expression.from_text(text)
    outcomes = expression.simulate_trials(create_face_source(3), 3000)
    for index in range(0, 3000, 150):
        trace = expression.trace_trial(create_face_source(3), 3000, index)
        assert trace.outcome == outcomes[index]
        yield trace


@pytest.mark.parametrize(
    "text", ["4d6dl1", "3d4!kh2", "3d4rr1!", "2d6ro<3", "repeat(3, 2d4!kl1)dh1", "max(d4!, d6!)"]
)
def test_kept_dice_of_last_frame_add_up_to_outcome(text):
    for trace in iter_traces(text):
        assert sum(die.value for die in trace.frames[-1].dice if not die.is_dropped) == trace.outcome


def test_reroll_frame_throws_only_matching_dice():
    traces = [trace for trace in iter_traces("3d6ro<3") if len(trace.frames) > 1]
    assert traces
    for _, (first, second), _ in traces:
        assert second.kind is ThrowKind.REROLL
        assert [die.is_held for die in second.dice] == [die.value >= 3 for die in first.dice]


def test_attempts_end_with_first_success():
    for outcome, frames, _ in iter_traces("until(2d6 = 7)"):
        totals = [sum(die.value for die in frame.dice) for frame in frames]
        assert totals.index(7) + 1 == len(frames) == frames[-1].attempt_number == outcome


def test_collection_ends_with_last_missing_value():
    for outcome, frames, _ in iter_traces("collect(d6)"):
        values = [frame.dice[-1].value for frame in frames]
        assert (len(values), len(set(values[:-1])), len(set(values))) == (outcome, 5, 6)


@pytest.mark.parametrize(
    ("text", "faces", "working"),
    [
        ("4d6dl1", (6, 2, 5, 3), "6 + 5 + 3"),
        ("abs(d6 - d6)", (2, 5), "abs(2 - 5)"),
        ("2 * 2dF", (3, 1), "2 * (1 - 1)"),
        ("let a = 2d6; max(a) - min(a)", (2, 5), "max(2, 5) - min(2, 5)"),
    ],
)
def test_working_shows_rolled_values(text, faces, working):
    assert Expression.from_text(text).trace_faces(faces).working == working
