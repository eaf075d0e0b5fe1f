"""The object that gives views access to the state."""

from collections.abc import Callable
from random import SystemRandom
from time import monotonic

from PySide6.QtCore import QObject

from dicelab.experiments.experiment import Experiment
from dicelab.gui.state.lab_commands import LabCommands
from dicelab.gui.state.lab_store import LabStore
from dicelab.gui.state.latest_trial import LatestTrial
from dicelab.gui.state.notifier import Notifier
from dicelab.gui.state.roll_entry_controller import RollEntryController
from dicelab.gui.state.selection import PanelId, Selection
from dicelab.gui.state.simulation_controller import SimulationController
from dicelab.gui.state.view_options import ExactOverlay, ViewOptions
from dicelab.i18n import gettext
from dicelab.lab.self_check import Quantities, get_data_set_hidden_quantities
from dicelab.probability.distribution import Distribution


def generate_random_seed() -> int:
    """Return a seed that is short enough to read aloud."""
    return SystemRandom().randrange(1, 100_000)


class AppContext:
    """Creates and connects the state owners of one window. `clock` returns monotonic seconds."""

    def __init__(
        self,
        parent: QObject,
        clock: Callable[[], float] = monotonic,
        generate_seed: Callable[[], int] = generate_random_seed,
    ) -> None:
        self.clock, self.generate_seed = clock, generate_seed
        self.notifier = notifier = Notifier(parent)
        self.notify = notifier.post_message
        self.lab = lab = LabStore(notifier, generate_seed)
        self.selection = selection = Selection(lab)
        self.view_options = ViewOptions(parent)
        self.latest_trial = LatestTrial(selection)
        self.simulator = SimulationController(
            lab, selection, self.latest_trial, notifier, clock, generate_seed
        )
        self.commands = LabCommands(lab, selection, notifier)
        self.roll_entry = RollEntryController(lab, selection, self.commands, notifier)
        selection.experiment_changed.connect(self.view_options.set_overlay_series)

    @property
    def hidden_quantities(self) -> Quantities:
        """The statistics of the data set shown that its team has yet to calculate."""
        return get_data_set_hidden_quantities(self.lab.settings, self.selection.data_set)

    @property
    def displayed_event(self) -> frozenset[int]:
        """The event that plots and tables show. The default is the exact mode, so it hides with that."""
        selection = self.selection
        is_hidden = self.view_options.hide_exact and not selection.is_event_selected
        return frozenset() if is_hidden else selection.visible_event

    @property
    def exact_distribution(self) -> Distribution:
        """The distribution that observed values are compared with."""
        data_set = self.selection.data_set
        is_fair = self.view_options.exact_overlay is ExactOverlay.FAIR
        return (not is_fair and data_set.biased_distribution) or data_set.fair_distribution

    @property
    def visible_comparisons(self) -> tuple[Experiment, ...]:
        """The experiments whose exact distributions are drawn over the histogram."""
        is_visible = self.selection.panel is PanelId.COMPARE and not self.view_options.hide_exact
        return self.lab.settings.comparisons if is_visible else ()

    @property
    def exact_dice(self) -> ExactOverlay | None:
        """Whether `exact_distribution` is of FAIR or LOADED dice; None if there is no need to say."""
        data_set = self.selection.data_set
        if not (data_set.face_weights or (data_set.simulation and data_set.simulation.config.bias.is_hidden)):
            return None
        is_fair = self.exact_distribution is data_set.fair_distribution
        return ExactOverlay.FAIR if is_fair else ExactOverlay.LOADED

    @property
    def exact_title(self) -> str:
        if self.exact_dice is None:
            return gettext("Exact")
        return gettext("Exact, fair") if self.exact_dice is ExactOverlay.FAIR else gettext("Exact, loaded")
