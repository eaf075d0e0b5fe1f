from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from dicelab.errors import InputError
from dicelab.experiments import create_experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.gallery import GALLERY
from dicelab.experiments.simulation import Simulation, SimulationConfig
from dicelab.probability.dice_bias import DiceBias
from dicelab.statistics.chi_square import run_chi_square_test
from dicelab.statistics.event import parse_event

GALLERY_ENTRIES = {entry.id: entry for group in GALLERY for entry in group.entries}


def test_experiments_are_keyed_by_canonical_text():
    first, second, third = map(ExpressionExperiment.from_text, ["2W6+1", "sum(2d6) + 1", "2d6 + 2"])
    assert len({first, second, third, create_experiment("sum")}) == 3
    assert first == second


@pytest.mark.parametrize("entry", GALLERY_ENTRIES.values(), ids=GALLERY_ENTRIES)
def test_gallery_entry_is_canonical_and_its_simulation_fits(entry):
    for text in entry.text, *entry.comparisons:
        assert ExpressionExperiment.from_text(text).text == text
    experiment = ExpressionExperiment.from_text(entry.text)
    assert bool(parse_event(entry.event, experiment.support)) == bool(entry.event)
    counts = Simulation.create_empty(experiment, 1).add_trials(20_000).counts
    assert (
        run_chi_square_test(experiment.support, counts, experiment.get_distribution().probabilities).p_value
        > 1e-4
    )


@pytest.mark.parametrize(
    ("entry_id", "probability"),
    [("de_mere_first", "671/1296"), ("risk", "2890/7776"), ("full_house", "25/648"), ("odd_product", "1/4")],
)
def test_gallery_event_has_published_probability(entry_id, probability):
    entry = GALLERY_ENTRIES[entry_id]
    distribution = ExpressionExperiment.from_text(entry.text).get_distribution()
    assert distribution.get_probability(parse_event(entry.event, distribution.support)) == Fraction(
        probability
    )


def test_each_efron_die_beats_the_next():
    entry = GALLERY_ENTRIES["efron"]
    dice = [
        ExpressionExperiment.from_text(text).get_distribution() for text in (entry.text, *entry.comparisons)
    ]
    assert {dice[index - 1].compare_with(dice[index]).greater for index in range(4)} == {Fraction(2, 3)}


@pytest.mark.parametrize("text", ["d6 - d20", "d{-70000,3,70000} * d6", "100 * 2dF - d100", "3d6!kh2 - 9"])
def test_signed_outcomes_are_counted_and_replayed(text):
    experiment = ExpressionExperiment.from_text(text)
    simulation = Simulation.create_empty(experiment, 5).add_trials(100_000)
    outcomes = simulation.config.simulate_block(0)[:100_000].tolist()
    assert min(outcomes) < 0
    assert Counter(dict(zip(experiment.support, simulation.counts.tolist(), strict=True))) == Counter(
        outcomes
    )
    assert simulation.checkpoint_totals[-1] == sum(outcomes)
    assert simulation.config.replay_trial(99_999).outcome == simulation.recent_outcomes[-1] == outcomes[-1]


def test_batch_size_and_thread_count_do_not_change_trials():
    empty = Simulation.create_empty(ExpressionExperiment.from_text("30d6ro1 + until(d8 = 1)"), 2)
    *_, whole = empty.run_trials(300_000, thread_count=3)
    assert empty.add_trials(7).add_trials(299_993).counts.tolist() == whole.counts.tolist()


def test_trial_limit_keeps_totals_within_64_bits():
    experiment = ExpressionExperiment.from_text("coin * 10^9")
    with pytest.raises(InputError, match="1,000,000,000 trials"):
        Simulation.create_empty(experiment).add_trials(10**10)


@pytest.mark.parametrize("text", ["d6!", "until(2d6 = 7)", "collect(d6)"])
def test_loaded_unbounded_simulation_fits(text):
    experiment, weights = ExpressionExperiment.from_text(text), (1, 1, 1, 1, 1, 3)
    counts = Simulation.create_empty(experiment, 1, DiceBias(weights)).add_trials(20_000).counts
    probabilities = experiment.get_distribution(weights).probabilities
    assert run_chi_square_test(experiment.support, counts, probabilities).p_value > 1e-4


def test_loaded_tenzi_first_roll_equals_brute_force():
    weights, expected = (1, 2, 0, 5, 1), Counter()
    for faces in product(range(5), repeat=6):
        expected[max(Counter(faces).values())] += prod(weights[face] for face in faces)
    distribution = create_experiment("tenzi", 6, 5).get_distribution(weights)
    assert dict(zip(distribution.support, distribution.weights, strict=True)) == expected


def test_loaded_tenzi_is_refused_if_too_costly():
    with pytest.raises(InputError, match="too long"):
        SimulationConfig(create_experiment("tenzi", 200, 100), 1, DiceBias(tuple(range(1, 101))))


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [
        ("2d6 + d8", [3, 16, 11, 7, 11, 8, 8, 15]),
        ("repeat(2, 3d6ro1!kh2)", [26, 35, 37, 15, 27, 28, 23, 23]),
        ("until(2d6 = 7) - collect(d4)", [-6, -2, -4, -11, -5, -2, 2, -4]),
    ],
)
def test_seed_keeps_its_recorded_trials(text, outcomes):
    simulation = Simulation.create_empty(ExpressionExperiment.from_text(text), 7).add_trials(8)
    assert simulation.recent_outcomes.tolist() == outcomes
