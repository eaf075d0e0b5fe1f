from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation
from dicelab.lab.editor import LabSettings, LabState
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.templates import create_new_class, create_template
from dicelab.probability.dice_bias import DiceBias

SUM = create_experiment("sum")
MYSTERY = Simulation.create_empty(SUM, 5, DiceBias(mystery_seed=2))
STATE = LabState(
    {SUM: (Team("Owls", Rolls.from_arrays(SUM, [7]), False, "Period 3", "0a1b", 1),)},
    {SUM: MYSTERY.add_trials(10).reveal_bias()},
    LabSettings(target_roll_count=50, current_teams={SUM: "Owls"}),
)


def test_a_new_class_keeps_the_settings_and_hides_the_mystery_again():
    state = create_new_class(STATE)
    assert (state.rosters, state.settings) == ({}, LabSettings(target_roll_count=50))
    assert (state.simulations[SUM].config, state.simulations[SUM].trial_count) == (MYSTERY.config, 0)


def test_a_template_keeps_only_the_names_and_sections_of_teams():
    (team,) = create_template(STATE).rosters[SUM]
    assert (team, team.persistent_id) == (Team("Owls", Rolls.from_rolls(SUM), section="Period 3"), "")


def test_a_template_keeps_the_trials_and_hides_the_mystery_again():
    simulation = create_template(STATE).simulations[SUM]
    assert (simulation.config, simulation.trial_count) == (MYSTERY.config, 10)
