"""Hypothesis strategies for experiments, rolls and teams."""

from hypothesis import strategies as st

from dicelab.experiments import EXPERIMENT_TYPES, create_experiment
from dicelab.lab.editor import normalize_team_name
from dicelab.lab.rolls import Roll, Rolls, Team

EDGE_CASE_NAMES = [
    "=1+1", "<b>x</b>", "A&B", "Total", "Mean", "# 1", "#7", "3-4", "007", "'quoted'", '"Owls"',
    "a,b;c|d", "x = [1, 2]", "A: 7", "Zoë’s *best*", "the end", "N=3: 7 end", "100%41", "> a -- b...",
    "Sum", "🎲", "Team",
]  # fmt: skip

team_names = st.one_of(
    st.sampled_from(EDGE_CASE_NAMES), st.text(max_size=90).map(normalize_team_name).filter(bool)
)


@st.composite
def generate_experiments(draw):
    key = draw(st.sampled_from(sorted(EXPERIMENT_TYPES)))
    strategy = draw(st.sampled_from(EXPERIMENT_TYPES[key].strategies or [""]))
    return create_experiment(
        key, draw(st.sampled_from([1, 2, 3, 10])), draw(st.sampled_from([2, 6, 20])), strategy
    )


@st.composite
def generate_rolls(draw, experiment):
    roll = st.integers(experiment.support[0], experiment.support[-1]).map(Roll)
    if experiment.is_single_throw:
        faces = st.tuples(*[st.integers(1, experiment.side_count)] * experiment.dice_count)
        roll |= faces.map(lambda faces: Roll(experiment.create_trial(faces).outcome, faces))
    rolls = Rolls.from_rolls(experiment, draw(st.lists(roll, min_size=1, max_size=12)))
    frequencies = draw(st.none() | st.lists(st.integers(1, 10**10), min_size=len(rolls), max_size=len(rolls)))
    return Rolls.from_arrays(experiment, rolls.outcomes, rolls.has_faces, rolls.faces, frequencies)


def generate_rosters(max_size=3):
    def generate_roster(experiment):
        team = st.builds(Team, team_names, generate_rolls(experiment))
        return st.lists(team, min_size=1, max_size=max_size, unique_by=lambda each: each.name.casefold())

    return generate_experiments().flatmap(generate_roster)


teams = generate_rosters(1).map(lambda roster: roster[0])
