"""The owner of the lab's data: teams, simulations, settings and undo history."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.simulation import Simulation
from dicelab.gui.state.notifier import Notifier
from dicelab.lab.collection import Collection
from dicelab.lab.editor import LabEditor, LabSettings, LabState, Roster, UndoCommand
from dicelab.lab.rolls import Team
from dicelab.lab.self_check import Quantity, add_revealed_quantity


class LabStore(QObject):
    """Holds the immutable `LabState`. No method navigates, stops a run or affects typed input."""

    loaded = Signal()  # the whole lab was replaced
    teams_changed = Signal()
    settings_changed = Signal()
    simulation_changed = Signal()
    simulation_advanced = Signal()  # an intermediate frame of a run; `simulation_changed` follows
    state_changed = (
        Signal()
    )  # after `teams_changed`, `settings_changed`, `simulation_changed` or `set_collection`

    def __init__(self, notifier: Notifier, generate_seed: Callable[[], int]) -> None:
        super().__init__(notifier.parent())
        self._notifier, self._generate_seed = notifier, generate_seed
        self._editor = LabEditor()
        self._unused_simulations: dict[Experiment, Simulation] = {}
        self.accepts_remote_edits = True

    @property
    def state(self) -> LabState:
        return self._editor.state

    @property
    def settings(self) -> LabSettings:
        return self.state.settings

    @property
    def next_undo(self) -> UndoCommand | None:
        return next(reversed(self._editor.undo_stack), None)

    @property
    def next_redo(self) -> UndoCommand | None:
        return next(reversed(self._editor.redo_stack), None)

    def get_teams(self, experiment: Experiment) -> Roster:
        return self._editor.get_teams(experiment)

    def find_team(self, experiment: Experiment, team_id: int | None) -> Team | None:
        return self._editor.find_team(experiment, team_id)

    def get_simulation(self, experiment: Experiment) -> Simulation:
        """Return the simulation of `experiment`. An unused one keeps its seed, but is not saved."""
        if simulation := self.state.simulations.get(experiment) or self._unused_simulations.get(experiment):
            return simulation
        simulation = Simulation.create_empty(experiment, self._generate_seed())
        self._unused_simulations[experiment] = simulation
        return simulation

    def load_state(self, state: LabState) -> None:
        """Replace the whole lab and clear the undo history."""
        self._editor = LabEditor(state)
        self._unused_simulations.clear()
        self.loaded.emit()

    def edit_teams(self, edit: Callable[[LabEditor], object]) -> bool:
        """Apply `edit`. If it raises `InputError`, post the message and return False."""
        previous_state = self.state
        try:
            edit(self._editor)
        except InputError as error:
            self._notifier.post_message(str(error))
            return False
        finally:
            if self.state is not previous_state:
                self.teams_changed.emit()
                self.state_changed.emit()
        return True

    @contextmanager
    def defer_remote_edits(self) -> Iterator[None]:
        """Leave edits from phones unacknowledged while a dialog acts on a snapshot of the lab."""
        previous, self.accepts_remote_edits = self.accepts_remote_edits, False
        try:
            yield
        finally:
            self.accepts_remote_edits = previous

    def update_settings(self, **changes: Any) -> None:
        """Replace the named fields of `settings`."""
        settings = replace(self.settings, **changes)
        if settings != self.settings:
            self._editor.set_settings(settings)
            self.settings_changed.emit()
            self.state_changed.emit()

    def set_collection(self, experiment: Experiment, collection: Collection) -> None:
        self._editor.set_collection(experiment, collection)
        self.state_changed.emit()

    def reveal_quantity(self, team: Team, quantity: Quantity) -> None:
        """Stop hiding `quantity` of `team`, after a correct answer or when the team gives up."""
        self.update_settings(revealed_quantities=add_revealed_quantity(self.settings, team, quantity))

    def set_simulation(self, simulation: Simulation, *, is_intermediate: bool = False) -> None:
        self._editor.set_simulation(simulation)
        if is_intermediate:
            self.simulation_advanced.emit()
        else:
            self.simulation_changed.emit()
            self.state_changed.emit()
