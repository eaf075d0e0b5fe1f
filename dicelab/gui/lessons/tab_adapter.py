"""Reads and changes the tab on behalf of lesson steps. It never modifies real rolls."""

from dicelab.experiments.simulation import Simulation, SimulationConfig
from dicelab.gui.state.context import AppContext
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lessons.step import LessonContext, StepPrecondition
from dicelab.probability.dice_bias import NO_BIAS


class LessonTabAdapter:
    def __init__(self, context: AppContext) -> None:
        self._context, self._selection = context, context.selection
        self._requested_trial_counts: dict[SimulationConfig, int] = {}  # of simulations that steps selected
        self._is_hiding_exact = self._was_exact_hidden = False

    def create_lesson_context(self, seed: int) -> LessonContext:
        selection = self._selection
        whole_class = DataSet.from_class(selection.experiment, selection.teams)
        return LessonContext(
            selection.data_set, DataSet.from_simulation(selection.simulation), whole_class, seed
        )

    def describe_changes(self, precondition: StepPrecondition) -> list[str]:
        return precondition.describe_changes(
            self._selection.experiment, self._get_affected_simulation(precondition)
        )

    def can_apply_silently(self, precondition: StepPrecondition) -> bool:
        """Return whether `precondition` would replace nothing that the user chose, simulated or typed."""
        selection, affected = self._selection, self._get_affected_simulation(precondition)
        has_user_dice = (
            selection.experiment != selection.topic.default_experiment
            and selection.simulation.config not in self._requested_trial_counts
        )
        return (
            selection.data_set.kind is DataSetKind.SIMULATION
            and not has_user_dice
            and all(map(self._is_disposable, filter(None, (selection.simulation, affected))))
        )

    def apply_precondition(self, precondition: StepPrecondition, growth_seconds: float = 0) -> None:
        """Apply `precondition`, spreading its trials over `growth_seconds`."""
        selection, simulator = self._selection, self._context.simulator
        selection.select_experiment(precondition.resolve_experiment(selection.experiment))
        selection.wait_until_ready()
        if precondition.requires_restart(selection.simulation):
            simulator.restart_simulation(bias=NO_BIAS)
            selection.wait_until_ready()
            self._requested_trial_counts[selection.simulation.config] = precondition.trial_count or 0
            simulator.add_trials(precondition.trial_count or 0, growth_seconds)
        else:
            self._requested_trial_counts.setdefault(selection.simulation.config, 0)
        self.select_event(precondition)

    def select_event(self, precondition: StepPrecondition) -> None:
        if precondition.event is not None:
            self._selection.select_event(precondition.event, is_user_choice=False)

    def set_exact_hidden(self, is_hidden: bool) -> None:
        """Hide or restore the exact values. Values that the user had hidden stay hidden."""
        if is_hidden != self._is_hiding_exact:
            self._is_hiding_exact = is_hidden
            if is_hidden:
                self._was_exact_hidden = self._context.view_options.hide_exact
            if not self._was_exact_hidden:
                self._context.view_options.set_hide_exact(is_hidden)

    def _get_affected_simulation(self, precondition: StepPrecondition) -> Simulation | None:
        return self._context.lab.state.simulations.get(
            precondition.resolve_experiment(self._selection.experiment)
        )

    def _is_disposable(self, simulation: Simulation) -> bool:
        """Return whether `simulation` has fair dice and no trials beyond those that a step requested."""
        requested_count = self._requested_trial_counts.get(simulation.config, 0)
        return simulation.config.bias == NO_BIAS and simulation.trial_count <= requested_count
