import pytest

from dicelab.errors import InputError
from dicelab.experiments import EXPERIMENT_TYPES, TOPICS, create_experiment, get_topic
from dicelab.presentation.experiment_text import add_captions, format_experiment_title


def test_defaults():
    dice_counts = {
        key: create_experiment(key).dice_count for key in ("sum", "min", "max", "tenzi", "tenzi-game")
    }
    assert dice_counts == {"sum": 2, "min": 3, "max": 3, "tenzi": 10, "tenzi-game": 10}
    assert create_experiment("tenzi-game") == create_experiment("tenzi-game", 10, 6, "keep")
    assert [topic.default_experiment.key for topic in TOPICS[:3]] == ["tenzi", "sum", "min"]


def test_experiment_types_with_equal_dice_are_unequal():
    assert len({create_experiment(key, 3) for key in EXPERIMENT_TYPES}) == len(EXPERIMENT_TYPES)


def test_related_experiments_share_a_tab():
    assert get_topic(create_experiment("max")) is get_topic(create_experiment("min"))
    assert get_topic(create_experiment("tenzi-game")).key == "tenzi"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("median",), "no experiment “median”"),
        (("sum", 0), "dice must be from 1 to 200, not 0"),
        (("sum", 201), "dice must be from 1 to 200, not 201"),
        (("sum", 2, 1), "sides must be from 2 to 100, not 1"),
        (("sum", 2, 101), "sides must be from 2 to 100, not 101"),
        (("sum", 2, 6, "keep"), "no strategy “keep”"),
        (("tenzi-game", 2, 6, "cheat"), "no strategy “cheat”. Choose from keep, switch, declared"),
    ],
)
def test_invalid_parameters_are_rejected(arguments, message):
    with pytest.raises(InputError, match=message):
        create_experiment(*arguments)


@pytest.mark.parametrize(
    ("arguments", "title"),
    [
        (("sum", 1), "Sum of 1 die"),
        (("max", 2, 20), "Highest of 2 dice with 20 sides"),
        (("tenzi-game",), "Rolls to finish with 10 dice (keep)"),
    ],
)
def test_titles(arguments, title):
    assert format_experiment_title(create_experiment(*arguments)) == title


@pytest.mark.parametrize(
    ("key", "faces", "caption", "marked_indices"),
    [
        ("sum", (3, 4), "3 + 4 = 7", set()),
        ("sum", (6,) * 200, "Sum = 1,200", set()),
        ("min", (2, 5, 2), "Lowest: 2", {0, 2}),
        ("max", (2, 5, 2), "Highest: 5", {1}),
        ("tenzi", (3, 5, 5, 1), "Set aside: 2", {1, 2}),
    ],
)
def test_deciding_dice_are_marked_and_captioned(key, faces, caption, marked_indices):
    experiment = create_experiment(key, len(faces))
    (frame,) = add_captions(experiment, experiment.create_trial(faces)).frames
    assert (frame.faces, frame.caption, frame.marked_indices) == (faces, caption, marked_indices)
