"""The owner of the trial that the tray shows."""

from PySide6.QtCore import QObject, Signal

from dicelab.experiments.trial import Trial
from dicelab.gui.state.selection import Selection
from dicelab.lab.data_set import DataSetKind


class LatestTrial(QObject):
    """Follows the selected team's last roll. `SimulationController` supplies simulated trials."""

    thrown = Signal(object, float)  # the trial or None, and the duration of its animation in seconds
    trial_changed = Signal()
    replay_requested = Signal()  # the dice of the simulation's last trial are needed

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection.parent())
        self._selection = selection
        self.trial: Trial | None = None
        self._source_key: object = None
        selection.replacing_simulation.connect(self._invalidate_source)
        selection.data_set_changed.connect(self._follow_data_set)
        self._follow_data_set()

    def throw_trial(self, trial: Trial | None, seconds: float = 0.0, *, is_counted: bool = True) -> None:
        """Animate `trial` for `seconds`. Unless it `is_counted`, the `trial` attribute stays unchanged."""
        if is_counted:
            self.trial = trial
        self.thrown.emit(trial, seconds)
        if is_counted:
            self.trial_changed.emit()

    def _invalidate_source(self) -> None:
        self._source_key = None

    def _follow_data_set(self) -> None:
        data_set = self._selection.data_set
        rolls = data_set.teams[0].rolls if data_set.kind is DataSetKind.TEAM else None
        is_empty = not (data_set.simulation or data_set.trial_count)
        source_key = data_set.name, data_set.kind, self._selection.simulation.config, rolls, is_empty
        if source_key == self._source_key:
            return
        self._source_key = source_key
        last_roll = rolls.get_roll(len(rolls) - 1) if rolls and rolls.is_ordered else None
        self.throw_trial(last_roll.to_trial(data_set.experiment) if last_roll else None)
        if data_set.simulation and data_set.trial_count:
            self.replay_requested.emit()
