from dataclasses import replace
from random import Random

import pytest

from dicelab.errors import InputError
from dicelab.experiments import create_experiment
from dicelab.lab import team_merge
from dicelab.lab.editor import LabEditor, LabState
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.lab.team_merge import MergeNoticeKind, merge_teams
from dicelab.presentation.lab_text import format_merge_notices, format_replacement_offer
from dicelab.storage.hand_in import format_hand_in_line, parse_hand_in_lines
from dicelab.storage.lab_file import decode_lab, encode_lab

SUM, GAME, MIN_OF_30 = create_experiment("sum"), create_experiment("tenzi-game"), create_experiment("min", 30)


def roll_sums(seed, count=36):
    random = Random(seed)
    return [random.randint(1, 6) + random.randint(1, 6) for _ in range(count)]


def create_team(name, outcomes, experiment=SUM, **fields):
    return Team(name, Rolls.from_arrays(experiment, outcomes), **fields)


def create_tally(name, outcomes):
    frequencies = [outcomes.count(outcome) for outcome in range(2, 13)]
    return Team(name, Rolls.from_arrays(SUM, range(2, 13), frequencies=frequencies))


def merge_each(existing, *incoming, **options):
    """Merge each team as its own batch. Return the result and the trial count of each team by name."""
    experiment = incoming[0].rolls.experiment
    result = merge_teams({experiment: tuple(existing)}, [[team] for team in incoming], **options)
    return result, {team.name: team.rolls.trial_count for team in result.rosters.get(experiment, existing)}


def get_notice_kinds(result):
    return [notice.kind for notice in result.notices]


class Student:
    """A copy of the app with one team, optionally started from a lab file."""

    def __init__(self, outcomes, experiment=SUM, lab_data=None):
        self.experiment = experiment
        self.editor = LabEditor(decode_lab(lab_data, "lab").state if lab_data else LabState())
        if not lab_data:
            self.editor.add_team(experiment)
        self.splice_outcomes(len(self.team.rolls), len(self.team.rolls), outcomes)

    @property
    def team(self):
        return self.editor.get_teams(self.experiment)[0]

    def splice_outcomes(self, start, stop, outcomes):
        self.editor.splice_rolls(self.team, start, stop, Rolls.from_arrays(self.experiment, outcomes))

    def send_line(self):
        return parse_hand_in_lines(format_hand_in_line(self.team)).teams[0]

    def send_lab(self):
        return decode_lab(encode_lab(self.editor.state), "lab").state.rosters[self.experiment][0]


@pytest.mark.parametrize("send", [Student.send_line, Student.send_lab])
@pytest.mark.parametrize(
    ("start", "stop", "outcomes"),
    [(0, 1, [2]), (3, 3, [12]), (5, 6, []), (35, 36, []), (36, 36, [7, 7]), (0, 36, roll_sums(2))],
)
def test_a_later_revision_replaces_the_earlier_in_either_order(send, start, stop, outcomes):
    student = Student(roll_sums(1))
    first = send(student)
    student.splice_outcomes(start, stop, outcomes)
    student.editor.rename_team(student.team, "Owls")
    second = send(student)
    for teams, kind in [
        ((first, second), MergeNoticeKind.REPLACED),
        ((second, first), MergeNoticeKind.OUTDATED),
    ]:
        result, _ = merge_each([], *teams, second, accept=lambda _: False)
        assert [team.rolls for team in result.teams] == [student.team.rolls]
        assert get_notice_kinds(result) == [kind, MergeNoticeKind.DUPLICATE]
        assert not result.replacement_candidates


def test_undoing_a_correction_is_a_later_revision():
    student = Student([14], GAME)
    student.splice_outcomes(0, 1, [15])
    corrected = student.send_line()
    student.editor.undo_edit()
    assert merge_each([corrected], student.send_line())[0].teams[0].rolls.outcomes.tolist() == [14]


@pytest.mark.parametrize("send", [Student.send_line, Student.send_lab])
def test_teams_that_start_from_one_file_are_distinct_even_with_equal_rolls(send):
    teacher = Student([14], GAME)
    teacher.splice_outcomes(0, 1, [])
    teams = [send(Student([14], GAME, encode_lab(teacher.editor.state))) for _ in range(12)]
    assert len(merge_each([], *teams, *teams)[1]) == 12


def test_copies_of_a_file_with_rolls_stay_distinct_and_each_can_be_corrected():
    lab_data = encode_lab(Student([7, 8, 9]).editor.state)
    students = [Student(roll_sums(seed, 33 + seed), lab_data=lab_data) for seed in range(4)]
    first_lines = [student.send_line() for student in students]
    students[2].splice_outcomes(10, 11, [2])
    result, _ = merge_each([], *first_lines, students[2].send_line())
    assert [team.rolls for team in result.teams] == [student.team.rolls for student in students]


def test_different_ids_with_equal_rolls_are_both_kept_with_a_notice():
    result, counts = merge_each([], Student(roll_sums(1)).send_line(), Student(roll_sums(1)).send_line())
    assert (counts, result.replacement_candidates) == ({"Team A": 36, "Team A (2)": 36}, [])
    assert format_merge_notices(result) == [
        "Team A and Team A are too alike for chance. Both are kept.",
        "Added under a new name, as theirs was in use: Team A (2).",
    ]


def test_an_id_that_was_assigned_on_import_does_not_hide_a_duplicate():
    editor = LabEditor()
    editor.set_rosters({SUM: (create_team("Owls", roll_sums(1)),)})
    result, _ = merge_each(editor.get_teams(SUM), Student(roll_sums(1)).send_line())
    assert get_notice_kinds(result) == [MergeNoticeKind.DUPLICATE]


@pytest.mark.parametrize(
    ("existing", "incoming"),
    [
        (create_team("Owls", roll_sums(1)), create_team("Owls", roll_sums(1))),
        (create_team("Owls", roll_sums(1)), create_team("export", roll_sums(1))),
        (create_team("Owls", roll_sums(1)), create_team("Owls", roll_sums(1, 20))),
        (create_team("Owls", roll_sums(1)), create_tally("Summary", roll_sums(1))),
        (create_team("Team A (2)", roll_sums(1, 5)), create_team("team a", roll_sums(1, 5))),
        (create_team("Owls", [7, 7, 11]), create_team("Owls - Copy", [7, 7, 11])),
    ],
)
def test_rolls_already_present_are_skipped_with_a_notice(existing, incoming):
    result, _ = merge_each([existing], incoming)
    assert not result.rosters
    assert format_merge_notices(result) == [
        f"Skipped {incoming.name}: those results are already here, in {existing.name}."
    ]


@pytest.mark.parametrize(
    ("existing", "incoming"),
    [
        (create_team("Owls", [7]), create_team("Foxes", [7])),
        (create_team("Team A", [7, 7, 11]), create_team("Team A", [7, 7, 11])),
        (create_team("Team A", [14], GAME), create_team("Team A", [14], GAME)),
        (create_team("Team A", [14], GAME), create_team("Team A", [14, 9], GAME)),
        (create_team("Owls", [7, 8, 6]), create_team("Foxes", [7, 8, 6, 5])),
        (create_team("Owls", roll_sums(1, 10)), create_tally("Foxes", roll_sums(1, 4))),
        (create_team("Owls", [1] * 36, MIN_OF_30), create_team("Owls", [1] * 36, MIN_OF_30)),
        (
            Team("A", Rolls.from_rolls(SUM, [Roll(7, (3, 4))])),
            Team("A", Rolls.from_rolls(SUM, [Roll(7, (1, 6))])),
        ),
    ],
)
def test_rolls_that_could_coincide_are_kept(existing, incoming):
    result, counts = merge_each([existing], incoming)
    assert (len(counts), result.replacement_candidates) == (2, [])


def test_faces_identify_a_duplicate_whose_outcomes_could_coincide():
    faces = [1, *Random(1).choices(range(1, 7), k=29)]
    team = Team("Owls", Rolls.from_rolls(MIN_OF_30, [Roll(1, tuple(faces))]))
    assert merge_each([team], replace(team, name="export"))[1] == {"Owls": 1}


def test_no_team_is_dropped_from_classes_that_hand_in_one_game_each_without_ids():
    probabilities, random = GAME.get_distribution().probabilities, Random(1)
    for _ in range(30):
        teams = [create_team("Team A", random.choices(GAME.support, probabilities), GAME) for _ in range(24)]
        assert len(merge_each([], *teams)[1]) == 24


def test_a_table_of_single_games_is_recognized_when_imported_again_with_more_rows():
    table = [create_team(f"Team {index}", [10 + index % 4], GAME) for index in range(12)]
    result = merge_teams({}, [table[:9], table])
    assert result.teams == table


def test_twelve_teams_with_the_default_name_are_each_added_once():
    teams = [create_team("Team A", roll_sums(seed)) for seed in range(12)]
    assert list(merge_each([], *teams, *teams)[1]) == ["Team A", *(f"Team A ({n})" for n in range(2, 13))]


@pytest.mark.parametrize("name", ["Owls", "Renamed"])
def test_a_longer_version_is_offered_and_keeps_the_existing_position(name):
    existing, incoming = (
        create_team("Owls", roll_sums(1, 20), is_pooled=False),
        create_team(name, roll_sums(1)),
    )
    result, counts = merge_each([existing, create_team("Foxes", roll_sums(2))], incoming)
    assert counts == {"Owls": 36, "Foxes": 36}
    assert (result.teams[0].id, result.teams[0].is_pooled) == (existing.id, False)
    assert format_merge_notices(result) == ["Updated Owls: 36 rolls in place of 20."]
    declined, counts = merge_each([existing], incoming, accept=lambda _: False)
    assert list(counts.values()) == [20, 36]
    assert "(36 rolls in place of 20)" in format_replacement_offer(*declined.replacement_candidates)


@pytest.mark.parametrize("is_one_batch", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_insertions_deletions_and_corrections_replace_the_right_team_of_that_name(seed, is_one_batch):
    random, outcomes = Random(seed), roll_sums(seed)
    for _ in range(1 + seed % 5):
        index = random.randrange(len(outcomes) - 1)
        outcomes[index : index + 1] = random.choice([[], [14 - outcomes[index] or 2], [2, outcomes[index]]])
    teams = [create_team("Team A", roll_sums(index)) for index in range(20)]
    corrected = create_team("Team A", outcomes)
    result = merge_teams({}, [[*teams, corrected]] if is_one_batch else [teams, [corrected]])
    teams[seed] = corrected
    assert [team.rolls for team in result.teams] == [team.rolls for team in teams]


@pytest.mark.parametrize("outcomes", [[2, *roll_sums(1)[1:]], roll_sums(1, 35)])
def test_a_renamed_correction_replaces_the_team_and_its_default_name(outcomes):
    incoming = create_team("Owls", outcomes)
    result, _ = merge_each([create_team("Team A", roll_sums(1))], incoming)
    assert (result.rosters[SUM], len(result.replacement_candidates)) == ((incoming,), 1)


def test_a_corrected_tally_replaces_the_team_of_its_name():
    corrected = create_tally("Owls", [2, *roll_sums(1)[1:]])
    assert merge_each([create_tally("Owls", roll_sums(1))], corrected)[0].teams == [corrected]


@pytest.mark.parametrize(
    "incoming",
    [create_team("Owls", [2, *roll_sums(1, 25)[1:]]), create_tally("Owls", roll_sums(1) + roll_sums(2))],
)
def test_an_uncertain_version_is_offered_but_kept_by_default(incoming):
    result, counts = merge_each([create_team("Owls", roll_sums(1))], incoming)
    assert (len(counts), [candidate.is_likely for candidate in result.replacement_candidates]) == (2, [False])


def test_equal_rows_of_one_table_are_one_team_only_if_their_names_match():
    result = merge_teams({}, [[create_team(name, roll_sums(1)) for name in ("Owls", "Foxes", "owls")]])
    assert [team.name for team in result.teams] == ["Owls", "Foxes"]
    assert get_notice_kinds(result) == [MergeNoticeKind.SIMILAR, MergeNoticeKind.DUPLICATE]


def test_a_sheet_that_sums_all_teams_is_skipped():
    teams = create_team("A", roll_sums(1)), create_team("B", roll_sums(2))
    result, counts = merge_each([], *teams, create_tally("All", roll_sums(1) + roll_sums(2)))
    assert (counts, get_notice_kinds(result)) == ({"A": 36, "B": 36}, [MergeNoticeKind.CLASS_TOTAL])


def test_a_column_that_sums_its_table_is_skipped_whatever_its_name():
    table = [create_tally("Owls", roll_sums(1)), create_tally("Foxes", roll_sums(2))]
    total = create_tally("Alle", roll_sums(1) + roll_sums(2))
    result = merge_teams({SUM: (create_team("Bats", roll_sums(3)),)}, [[*table, total]])
    assert result.teams == table
    assert format_merge_notices(result) == ["Skipped Alle: it is all the other teams put together."]


def test_an_empty_team_receives_the_rolls_that_have_its_name():
    assert merge_each([create_team("Team A", [])], create_team("Team A", [7, 8]))[1] == {"Team A": 2}


def test_teams_keep_their_experiment_and_section():
    minimum = create_experiment("min")
    teams = [create_team("Owls", [3, 4], section="3"), create_team("Owls", [3, 4], minimum)]
    assert merge_teams({}, [teams]).rosters == {SUM: (teams[0],), minimum: (teams[1],)}


def test_a_long_name_stays_within_the_limit_and_unique():
    _, counts = merge_each([], *(create_team("x" * 80, roll_sums(seed)) for seed in range(3)))
    assert (len(counts), max(map(len, counts))) == (3, 80)


def test_a_thousand_teams_of_one_name_need_few_comparisons_and_reach_the_limit(monkeypatch):
    comparisons, measure = [], team_merge.measure_similarity
    monkeypatch.setattr(
        team_merge, "measure_similarity", lambda *pair: comparisons.append(1) or measure(*pair)
    )
    result, counts = merge_each([], *(create_team("Team A", roll_sums(seed)) for seed in range(1000)))
    assert (len(counts), result.replacement_candidates) == (1000, [])
    assert len(comparisons) < 5_000  # of 499,500 pairs
    with pytest.raises(InputError, match="1,000 teams"):
        merge_each(result.teams, create_team("One more", [7]))
