from collections import defaultdict
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelab import limits
from dicelab.errors import InputError
from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation
from dicelab.lab.editor import LabEditor, normalize_team_name
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.lab.similarity import compute_edit_distance
from dicelab.presentation.lab_text import format_edit

SUM, MIN = create_experiment("sum"), create_experiment("min", 2)
EDIT_KINDS = ("add", "rename", "pool", "remove", "append", "faces", "tally", "correct", "delete")


def apply_edit(editor, kind, experiment, number):
    teams = editor.get_teams(experiment)
    if kind == "add" or not teams:
        editor.add_team(experiment)
        return
    team = teams[number % len(teams)]
    row, outcome = number % (len(team.rolls) + 1), 2 + number % 5
    stop = min(row + 1, len(team.rolls))
    {
        "rename": lambda: editor.rename_team(team, f"Name {number}"),
        "pool": lambda: editor.set_pooled([team], not team.is_pooled),
        "remove": lambda: editor.remove_teams([team]),
        "append": lambda: editor.append_rolls(team, Rolls.from_arrays(experiment, [outcome, 2])),
        "faces": lambda: editor.append_rolls(
            team, Rolls.from_rolls(experiment, [Roll(experiment.create_trial([2, 3]).outcome, (2, 3))])
        ),
        "tally": lambda: editor.append_rolls(
            team, Rolls.from_arrays(experiment, [outcome], frequencies=[number])
        ),
        "correct": lambda: editor.splice_rolls(team, row, stop, Rolls.from_arrays(experiment, [outcome])),
        "delete": lambda: editor.splice_rolls(team, row, stop, Rolls.from_rolls(experiment)),
    }[kind]()


@given(
    st.lists(
        st.tuples(st.sampled_from(EDIT_KINDS), st.sampled_from([SUM, MIN]), st.integers(0, 9)), min_size=8
    )
)
def test_every_edit_can_be_undone_and_redone(edits):
    editor = LabEditor()
    history = [editor.state.rosters]
    for arguments in edits:
        with suppress(InputError):  # a duplicate name
            apply_edit(editor, *arguments)
        if len(editor.undo_stack) == len(history):
            history.append(editor.state.rosters)
        assert editor.state.rosters == history[-1]
    for earlier in history[-2::-1]:
        assert editor.undo_edit()
        assert editor.state.rosters == earlier
    assert editor.undo_edit() is None
    for later in history[1:]:
        assert editor.redo_edit()
        assert editor.state.rosters == later
    assert editor.redo_edit() is None


def test_rolls_belong_to_their_experiment_and_undo_identifies_the_team():
    editor = LabEditor()
    team = editor.add_team(SUM)
    editor.add_team(MIN)
    editor.append_rolls(team, Rolls.from_arrays(SUM, [4, 6, 12]))
    assert [editor.get_teams(experiment)[0].rolls.trial_count for experiment in (SUM, MIN)] == [3, 0]
    assert editor.state.real_roll_count == 3
    command = editor.undo_edit()
    assert (format_edit(command), command.experiment, command.team_id) == ("add 3 rolls", SUM, team.id)


def test_a_new_edit_clears_the_redo_stack():
    editor = LabEditor()
    editor.add_team(SUM)
    editor.undo_edit()
    editor.add_team(MIN)
    assert editor.redo_edit() is None


def test_undo_leaves_the_simulation_alone():
    editor, simulation = LabEditor(), Simulation.create_empty(SUM, 1).add_trials(5)
    editor.add_team(SUM)
    editor.set_simulation(simulation)
    editor.undo_edit()
    assert editor.state.simulations == {SUM: simulation}
    assert editor.state.real_roll_count == 0


def test_new_teams_take_the_first_free_letter():
    editor = LabEditor()
    teams = [editor.add_team(SUM) for _ in range(27)]
    assert [team.name for team in teams[::13]] == ["Team A", "Team N", "Team AA"]
    editor.remove_teams([teams[1]])
    assert editor.add_team(SUM).name == "Team B"


@pytest.mark.parametrize(("name", "message"), [(" \t", "needs a name"), ("team  b", "already a team")])
def test_an_invalid_name_changes_nothing(name, message):
    editor = LabEditor()
    team, other = editor.add_team(SUM), editor.add_team(SUM)
    with pytest.raises(InputError, match=message):
        editor.rename_team(team, name)
    assert (editor.get_teams(SUM), len(editor.undo_stack)) == ((team, other), 2)


def test_one_team_too_many_is_refused():
    editor = LabEditor()
    editor.set_rosters({SUM: tuple(Team(str(n), Rolls.from_rolls(SUM)) for n in range(limits.MAX_TEAMS))})
    with pytest.raises(InputError, match="1,000 teams"):
        editor.add_team(SUM)


def test_names_are_normalized_but_not_escaped():
    assert [normalize_team_name(name) for name in ("=1+1", "<b>Zoë</b>", " a\n\0b ")] == [
        "=1+1",
        "<b>Zoë</b>",
        "a b",
    ]
    assert len(normalize_team_name("x" * 500)) == limits.MAX_NAME_LENGTH


def test_a_team_gets_its_persistent_id_with_its_first_roll_and_keeps_it():
    editor = LabEditor()
    team = editor.add_team(SUM)
    assert not team.persistent_id
    editor.append_rolls(team, Rolls.from_arrays(SUM, [7]))
    (team,) = editor.get_teams(SUM)
    editor.rename_team(team, "Owls")
    editor.delete_roll(team, 0)
    assert editor.get_teams(SUM)[0].persistent_id == team.persistent_id != ""


@given(
    st.lists(st.tuples(st.sampled_from([*EDIT_KINDS, "undo", "undo", "redo"]), st.integers(0, 9)), min_size=8)
)
def test_revisions_never_decrease_and_bound_the_edit_distance(edits):
    editor, versions = LabEditor(), defaultdict(list)
    for kind, number in edits:
        with suppress(InputError):
            getattr(editor, f"{kind}_edit")() if kind in ("undo", "redo") else apply_edit(
                editor, kind, SUM, number
            )
        for team in editor.get_teams(SUM):
            for earlier in versions[team.persistent_id] if team.persistent_id else ():
                assert compute_edit_distance(earlier.rolls, team.rolls) <= team.revision - earlier.revision
            versions[team.persistent_id].append(team)


def test_each_edit_has_a_description():
    editor = LabEditor()
    for kind in ("add", "append", "faces", "correct", "delete", "pool", "pool", "rename", "remove"):
        apply_edit(editor, kind, SUM, 1)
    owls, foxes, bats = (Team(name, Rolls.from_arrays(SUM, [7])) for name in ("Owls", "Foxes", "Bats"))
    editor.set_rosters({SUM: (owls, foxes)})
    editor.set_rosters({SUM: (*editor.get_teams(SUM), bats)})
    assert "; ".join(map(format_edit, editor.undo_stack)) == (
        "add Team A; add 2 rolls; type 5; correct roll 2; delete roll 2; leave out Team A; pool Team A; "
        "rename Team A; remove Name 1; import 2 teams; import Bats"
    )
