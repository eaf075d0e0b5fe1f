"""Derives a lab without rolls from an existing one."""

from dataclasses import replace

from dicelab.experiments.simulation import Simulation
from dicelab.lab.editor import LabSettings, LabState
from dicelab.lab.rolls import Rolls, Team


def create_empty_lab(settings: LabSettings) -> LabState:
    """Return a lab with `settings`, and no teams or simulations."""
    return LabState(settings=replace(settings, current_teams={}, revealed_quantities={}))


def create_new_class(state: LabState) -> LabState:
    """Return `state` without teams or trials. Seeds and biases remain, and mystery dice are hidden again."""
    simulations = {
        experiment: _hide_bias(Simulation.create_empty(experiment, each.config.seed, each.config.bias))
        for experiment, each in state.simulations.items()
    }
    return replace(create_empty_lab(state.settings), simulations=simulations)


def create_template(state: LabState) -> LabState:
    """Return `state` without real rolls or revealed mystery dice. Teams keep only names and sections."""
    rosters = {
        experiment: tuple(
            Team(team.name, Rolls.from_rolls(experiment), section=team.section) for team in roster
        )
        for experiment, roster in state.rosters.items()
    }
    simulations = {experiment: _hide_bias(each) for experiment, each in state.simulations.items()}
    return LabState(rosters, simulations, replace(state.settings, revealed_quantities={}))


def _hide_bias(simulation: Simulation) -> Simulation:
    config = simulation.config
    return replace(simulation, config=replace(config, bias=replace(config.bias, is_revealed=False)))
