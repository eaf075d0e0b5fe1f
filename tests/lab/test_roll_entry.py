import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelab.errors import InputError
from dicelab.experiments import create_experiment
from dicelab.lab.roll_entry import FaceEntry, OutcomeEntry, Retraction, parse_roll
from dicelab.lab.rolls import Roll, Rolls

SUM, MIN, D20 = create_experiment("sum"), create_experiment("min"), create_experiment("min", 2, 20)
BACKSPACE = "\b"


def feed_keys(entry, keys):
    """Return the recorded rolls. Backspace on empty input removes the last one, as in the window."""
    rolls = []
    for key in keys:
        if key == BACKSPACE:
            rolls = rolls if entry.delete_character() else rolls[:-1]
        elif (outcome := entry.feed_character(key)) is Retraction.LAST_ROLL:
            rolls.pop()
        elif outcome:
            rolls.append(outcome)
    return rolls


def feed_and_get_outcomes(entry, keys):
    return [roll.outcome for roll in feed_keys(entry, keys)]


@pytest.mark.parametrize("keys", ["4, 6, 12,", "4 6 12 ", "4\n6\n12\n", "[4, 6, 12]", "4,,  6;\n\n12\n"])
def test_results_end_with_any_separator(keys):
    entry = OutcomeEntry(SUM)
    assert feed_keys(entry, keys) == [Roll(4), Roll(6), Roll(12)]
    assert not entry.pending_text + entry.error_message


@pytest.mark.parametrize("joiner", ["+", "-", "−", " + ", " - ", "+ ", " +", "  +  "])
@pytest.mark.parametrize("faces", [(3, 4), (1, 6)])
def test_joined_faces_are_one_roll(joiner, faces):
    entry = OutcomeEntry(SUM)
    assert feed_keys(entry, f"5 {joiner.join(map(str, faces))}\n") == [Roll(5), Roll(7, faces)]
    assert not entry.error_message


def test_three_faces_with_spaces_are_one_roll():
    assert feed_keys(OutcomeEntry(create_experiment("sum", 3)), "3 + 1 + 4 ") == [Roll(8, (3, 1, 4))]


@pytest.mark.parametrize(
    "invalid_text", ["13", "1", "0", "7.5", "-8", "x", "3+", "3+7", "1+2+3", "²", "9" * 30]
)
def test_invalid_input_is_reported_and_does_not_affect_later_rolls(invalid_text):
    entry = OutcomeEntry(SUM)
    assert feed_and_get_outcomes(entry, f"5,{invalid_text},") == [5]
    assert (entry.rejected_text, entry.pending_text) == (invalid_text, "")
    assert entry.error_message
    assert feed_and_get_outcomes(entry, "2,") == [2]
    assert not entry.error_message


def test_backspace_deletes_a_digit_then_an_error_then_a_roll():
    assert feed_and_get_outcomes(OutcomeEntry(SUM), "5,13\b2,") == [5, 12]
    assert feed_and_get_outcomes(OutcomeEntry(SUM), "5,13,\b") == [5]
    assert feed_and_get_outcomes(OutcomeEntry(SUM), "5,6,\b") == [5]
    assert feed_and_get_outcomes(OutcomeEntry(SUM), "5 6 \b+1\n") == [5]


@pytest.mark.parametrize("keys", ["465121554", "4, 6, 5\n1 2 1\n5-5-4", "[4,6,5],[1,2,1],[5,5,4]"])
def test_each_die_fills_the_next_slot(keys):
    entry = FaceEntry(MIN)
    assert feed_keys(entry, keys) == [Roll(4, (4, 6, 5)), Roll(1, (1, 2, 1)), Roll(4, (5, 5, 4))]
    assert not entry.pending_text + entry.error_message


def test_pending_faces_stay_visible_and_can_be_deleted():
    entry = FaceEntry(MIN)
    assert (feed_keys(entry, "46"), entry.pending_text) == ([], "4 6")
    assert feed_keys(entry, "\b23") == [Roll(2, (4, 2, 3))]


def test_after_an_invalid_face_digits_wait_for_enter_or_backspace():
    for key in "\n", BACKSPACE:
        entry = FaceEntry(MIN)
        assert feed_keys(entry, "475121") == []
        assert (entry.rejected_text, entry.error_message) == ("4 7", "A face must be from 1 to 6.")
        assert feed_and_get_outcomes(entry, key + "554") == [4]


def test_enter_on_part_filled_slots_rejects_that_trial():
    entry = FaceEntry(MIN)
    assert feed_keys(entry, "46\n") == []
    assert entry.error_message.startswith("Only 2 of 3 dice")
    assert feed_and_get_outcomes(entry, "554") == [4]


def test_dice_with_many_sides_need_a_separator():
    assert feed_keys(FaceEntry(D20), "12 7\n20,20,1 1") == [Roll(7, (12, 7)), Roll(20, (20, 20))]
    assert feed_and_get_outcomes(FaceEntry(D20), "5 21\n3 4\n") == [3]
    assert feed_and_get_outcomes(FaceEntry(D20), "21 5 6 7\n3 4\n") == [3]


@given(st.lists(st.lists(st.sampled_from("12345667x"), min_size=1, max_size=3).map("".join)))
def test_an_invalid_face_never_shifts_later_trials(lines):
    valid_faces = [tuple(map(int, line)) for line in lines if len(line) == 3 and set(line) <= set("123456")]
    assert feed_keys(FaceEntry(MIN), "\n".join(lines)) == [Roll(min(faces), faces) for faces in valid_faces]


@given(st.lists(st.tuples(st.integers(0, 15), st.sampled_from([" ", ",", ", ", "\n", "]"]))))
def test_exactly_the_possible_results_are_recorded(entries):
    keys = "".join(f"{number}{end}" for number, end in entries)
    assert feed_and_get_outcomes(OutcomeEntry(SUM), keys) == [
        number for number, _ in entries if 2 <= number <= 12
    ]


@given(
    st.sampled_from([OutcomeEntry, FaceEntry]), st.sampled_from([SUM, MIN, D20]), st.text("12360 ,+-\n\b.]é٣")
)
def test_any_keys_give_only_possible_rolls_and_enter_resets_the_state(mode, experiment, keys):
    entry = mode(experiment)
    Rolls.from_rolls(experiment, feed_keys(entry, keys + "\n"))
    assert (
        feed_keys(entry, "+".join("2" * experiment.dice_count) + "\n")[0].faces
        == (2,) * experiment.dice_count
    )


def test_a_correction_is_a_result_or_every_face():
    assert parse_roll(MIN, " 4 ") == Roll(4)
    assert parse_roll(MIN, "4, 6 5") == Roll(4, (4, 6, 5))
    with pytest.raises(InputError, match="2 faces for 3 dice"):
        parse_roll(MIN, "4 6")
    with pytest.raises(InputError, match="one number for each game"):
        parse_roll(create_experiment("tenzi-game", 2), "3+4")


@pytest.mark.parametrize(
    ("entry", "keys", "expected"),
    [
        (OutcomeEntry(SUM), "2,2,11", Roll(11)),
        (OutcomeEntry(SUM), "3+4", Roll(7, (3, 4))),
        (OutcomeEntry(SUM), "2,", None),
        (OutcomeEntry(SUM), "1", None),
        (FaceEntry(D20), "12 7", Roll(7, (12, 7))),
        (FaceEntry(MIN), "46", None),
    ],
)
def test_commit_input_returns_pending_input_only_if_it_is_a_whole_roll(entry, keys, expected):
    feed_keys(entry, keys)
    assert (entry.commit_input(), entry.pending_text) == (expected, "")
