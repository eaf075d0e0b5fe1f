import numpy as np
import pytest
from scipy import stats

from dicelab import limits
from dicelab.probability.face_sampler import FaceSampler

SIGNIFICANCE_LEVEL = 1e-5


def create_fair_sampler(side_count, seed=1):
    return FaceSampler([seed], (1,) * side_count)


@pytest.mark.parametrize("side_count", limits.SIDE_COUNT_RANGE)
def test_every_face_is_equally_likely(side_count):
    counts = np.bincount(create_fair_sampler(side_count).sample_faces(4, 100_000).ravel())
    assert len(counts) == side_count + 1
    assert counts[0] == 0
    assert stats.chisquare(counts[1:]).pvalue > SIGNIFICANCE_LEVEL


@pytest.mark.parametrize("side_count", [2, 3, 6, 7, 16, 20, 100])
@pytest.mark.parametrize("dice_count", [2, 3, 9])
def test_faces_extracted_from_one_word_are_independent(side_count, dice_count):
    faces = create_fair_sampler(side_count).sample_faces(dice_count, 252_000).astype(int) - 1
    for other in faces[1:]:
        pairs = np.bincount(faces[0] * side_count + other, minlength=side_count**2)
        assert stats.chisquare(pairs).pvalue > SIGNIFICANCE_LEVEL


@pytest.mark.parametrize(
    "weights",
    [
        (1, 1, 1, 1, 1, 3),
        (2, 2, 2),
        (0, 1, 1),
        (0, 5, 0, 1, 0),
        (254, 1),
        (255, 1),
        (256, 1),
        (32_767, 32_768),
        (32_768, 30_000, 2_768),
        (500_001, 499_999),
        tuple(range(1, 101)),
    ],
)
def test_loaded_dice_follow_their_weights(weights):
    faces = FaceSampler([2], weights).sample_faces(3, 200_000)
    counts, face_weights = np.bincount(faces.ravel(), minlength=len(weights) + 1), np.array([0, *weights])
    assert not counts[face_weights == 0].any()
    expected = face_weights[face_weights > 0] / sum(weights) * faces.size
    assert stats.chisquare(counts[face_weights > 0], expected).pvalue > SIGNIFICANCE_LEVEL


def test_a_die_with_one_possible_face():
    assert (FaceSampler([3], (0, 1, 0)).sample_faces(2, 1000) == 2).all()


def test_the_seed_decides_the_faces():
    assert np.array_equal(
        create_fair_sampler(6, 5).sample_faces(3, 50), create_fair_sampler(6, 5).sample_faces(3, 50)
    )
    assert not np.array_equal(
        create_fair_sampler(6, 5).sample_faces(3, 50), create_fair_sampler(6, 6).sample_faces(3, 50)
    )


def test_buffered_samples_are_distinct_and_not_overwritten():
    sampler = create_fair_sampler(100)
    samples = [sampler.sample_faces(10, 5_000) for _ in range(30)]
    assert len({sample.tobytes() for sample in samples}) == 30
    assert np.array_equal(samples[0], create_fair_sampler(100).sample_faces(10, 5_000))
