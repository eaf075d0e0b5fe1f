"""The owner of what is selected: experiment, data set, team, event and side panel."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import StrEnum, auto
from functools import partial
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Signal

from dicelab.experiments import EXPRESSION_TOPIC, TOPICS, get_topic
from dicelab.experiments.experiment import Experiment, Topic
from dicelab.experiments.simulation import Simulation
from dicelab.gui.state.lab_store import LabStore
from dicelab.gui.widgets.background_task import BackgroundTask
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.editor import Roster
from dicelab.lab.rolls import Team
from dicelab.lab.sections import filter_by_section, list_sections
from dicelab.lessons import has_lesson

_DEFAULT_TOPIC_KEY = "sums"
_REPAINT_INTERVAL_SECONDS = 0.02


class PanelId(StrEnum):
    """The side panels, in tab order."""

    DEVIATIONS = auto()
    EXACT = auto()
    FAIRNESS = auto()
    TEAMS = auto()
    LESSON = auto()
    SAMPLES = auto()
    COMPARE = auto()  # last, because only the Any dice tab has it

    @property
    def is_full_height(self) -> bool:
        """Whether the statistics shrink to N, mean and variance while this panel is open."""
        return self not in (PanelId.DEVIATIONS, PanelId.EXACT)


class ClassKey(NamedTuple):
    """What determines a result on the class. `Team` equality ignores IDs, so they are listed too."""

    section: str | None
    section_team_ids: frozenset[int]
    teams: Roster

    def has_same_source(self, other: ClassKey) -> bool:
        """Return whether `other` is an earlier or later state of the same class or section."""
        return self.section == other.section and not self.section_team_ids.isdisjoint(other.section_team_ids)


class Selection(QObject):
    """`experiment` follows `pending_experiment` once its exact distribution has been computed."""

    experiment_changed = Signal()
    pending_changed = Signal()  # `pending_experiment` or `is_preparing`
    data_set_changed = Signal()  # `data_set`, `teams` or `team`; about ten times a second during a run
    data_set_advanced = Signal()  # `data_set` on an intermediate frame of a run, for plots only
    event_changed = Signal()
    panel_changed = Signal()
    panel_requested = Signal()  # also if that panel was already open
    leaving_topic = Signal()  # before an experiment on another tab is selected
    leaving_simulation = Signal()  # before another data set or experiment is selected
    replacing_simulation = Signal()  # before `simulation` is replaced by an unrelated one

    experiment: Experiment
    pending_experiment: Experiment
    data_set: DataSet
    section: str | None  # to which the class is narrowed; see `lab.sections`
    event_outcomes: frozenset[int]  # the exact mode, until an event is selected
    is_event_selected: bool  # false for the default event
    _is_event_revealed: bool

    def __init__(self, lab: LabStore) -> None:
        super().__init__(lab.parent())
        self._lab = lab
        self._preparation = BackgroundTask(self)
        self._queued_actions: deque[Callable[[], object]] = deque()
        self._example: DataSet | None = None
        self.panel = PanelId.DEVIATIONS
        lab.loaded.connect(self._reset_selection)
        lab.teams_changed.connect(self._update_data_set)
        lab.simulation_changed.connect(self._update_data_set)
        lab.simulation_advanced.connect(self._advance_data_set)
        self._reset_selection()

    @property
    def topic(self) -> Topic:
        return get_topic(self.experiment)

    @property
    def simulation(self) -> Simulation:
        return self._lab.get_simulation(self.experiment)

    @property
    def teams(self) -> Roster:
        return self._lab.get_teams(self.experiment)

    @property
    def section_teams(self) -> Roster:
        """The teams of `section`, pooled or not."""
        return filter_by_section(self.teams, self.section)

    @property
    def class_key(self) -> ClassKey:
        return ClassKey(self.section, frozenset(team.id for team in self.section_teams), self.teams)

    @property
    def selected_teams(self) -> Roster:
        """The teams on which commands act: `team`, and any that were selected together with it."""
        team = self.team
        if team and team.id in self._selected_team_ids:
            return tuple(each for each in self.section_teams if each.id in self._selected_team_ids)
        return (team,) if team else ()

    @property
    def team(self) -> Team | None:
        """The team that receives typed rolls: the last one selected, or else the last without a phone."""
        teams, collection = (
            {team.id: team for team in self.section_teams},
            self._lab.state.collections.get(self.experiment),
        )
        phone_team_ids = collection.team_ids if collection else set()
        team_ids = chain(
            reversed(self._team_history), (key for key in reversed(teams) if key not in phone_team_ids)
        )
        return next((teams[team_id] for team_id in team_ids if team_id in teams), None)

    @property
    def is_team_shown(self) -> bool:
        return self.data_set.kind is DataSetKind.TEAM

    @property
    def visible_event(self) -> frozenset[int]:
        """The outcomes that plots and tables highlight."""
        return self.event_outcomes if self.is_event_selected or self._is_event_revealed else frozenset()

    @property
    def available_panels(self) -> list[PanelId]:
        is_available = {
            PanelId.LESSON: has_lesson(self.topic),
            PanelId.COMPARE: self.topic is EXPRESSION_TOPIC,
        }
        return [panel for panel in PanelId if is_available.get(panel, True)]

    @property
    def is_preparing(self) -> bool:
        return self._preparation.is_busy

    def run_when_ready(self, action: Callable[[], object]) -> None:
        """Call `action` now, or after the pending change, so that it cannot act on the old experiment."""
        if self.is_preparing:
            self._queued_actions.append(action)
        else:
            action()

    def start_preparation[T](self, function: Callable[[], T], on_result: Callable[[T], object]) -> None:
        """Run `function` on a worker thread as the pending change, in place of any other."""

        def finish_preparation(result: T) -> None:
            on_result(result)
            self.pending_changed.emit()
            actions, self._queued_actions = self._queued_actions, deque()
            for action in actions:
                self.run_when_ready(action)

        self._preparation.submit_task(function, finish_preparation)
        if self.is_preparing:
            self.pending_changed.emit()

    def wait_until_ready(self) -> None:
        """Complete the pending change. Prefer `run_when_ready`.

        Meanwhile the window repaints, and keys and clicks stay queued. A progress dialog would swallow them.
        """
        while self.is_preparing:
            self._preparation.wait_for_result(_REPAINT_INTERVAL_SECONDS)
            if self.is_preparing:
                QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def select_topic(self, topic: Topic) -> None:
        """Select the most recently used experiment of `topic`."""
        recent = reversed(self._lab.settings.recent_experiments)
        matches = (experiment for experiment in recent if type(experiment) in topic.experiment_types)
        self.select_experiment(next(matches, topic.default_experiment))

    def select_experiment(self, experiment: Experiment) -> None:
        if self._queued_actions:
            self.wait_until_ready()
        if experiment != self.pending_experiment:
            if get_topic(experiment) != self.topic:
                self.leaving_topic.emit()
            self.leaving_simulation.emit()
            self._prepare_simulation(
                self._lab.get_simulation(experiment), partial(self._enter_experiment, experiment)
            )

    def select_dice(self, dice_count: int, side_count: int) -> None:
        """Select the pending experiment with other dice."""
        self.select_experiment(replace(self.pending_experiment, dice_count=dice_count, side_count=side_count))

    def replace_simulation(self, simulation: Simulation) -> None:
        """Store `simulation` of the current experiment, once its exact distributions are computed."""

        def store_simulation() -> None:
            self.replacing_simulation.emit()
            self._lab.set_simulation(simulation)
            self._store_recent_experiment()

        self._prepare_simulation(simulation, store_simulation)

    def select_simulation(self) -> None:
        self.wait_until_ready()
        if self.data_set.kind is not DataSetKind.SIMULATION:
            self._select_kind(DataSetKind.SIMULATION)

    def select_class(self, section: str | None = None) -> None:
        """Show the pooled teams of `section`."""
        self.wait_until_ready()
        self.section = section
        self._select_kind(DataSetKind.CLASS)

    def select_team(self, team_id: int, selected_ids: Iterable[int] = ()) -> None:
        """Show a team, and select `selected_ids` with it. A team outside `section` ends the narrowing."""
        self.wait_until_ready()
        if all(team.id != team_id for team in self.section_teams):
            self.section = None
        self._push_team(team_id)
        self._select_kind(DataSetKind.TEAM, frozenset(selected_ids))

    def select_example(self, example: DataSet) -> None:
        self.select_experiment(example.experiment)
        self._example = example
        self._select_kind(DataSetKind.EXAMPLE)

    def select_event(self, outcomes: Iterable[int], *, is_user_choice: bool = True) -> None:
        """Select the event. A user's choice is also stored in the lab's settings."""
        self.event_outcomes = frozenset(outcome for outcome in outcomes if outcome in self.experiment.support)
        self.is_event_selected = True
        if is_user_choice:
            self._lab.update_settings(
                events={**self._lab.settings.events, self.experiment: self.event_outcomes}
            )
        self.event_changed.emit()

    def reveal_event(self) -> None:
        """Make the default event visible. A view that uses `event_outcomes` calls this when it refreshes."""
        if not (self.is_event_selected or self._is_event_revealed):
            self._is_event_revealed = True
            self.event_changed.emit()

    def clear_event(self) -> None:
        """Return to the default event, which is not visible."""
        events = dict(self._lab.settings.events)
        if events.pop(self.experiment, None) is not None:
            self._lab.update_settings(events=events)
        self._load_event()
        self.event_changed.emit()

    def select_panel(self, panel: PanelId) -> None:
        """Open `panel`, if the current topic has it."""
        if panel is not self.panel and panel in self.available_panels:
            self.panel = panel
            self.panel_changed.emit()
        self.panel_requested.emit()

    def _reset_selection(self) -> None:
        self._preparation.cancel_task()
        self._queued_actions.clear()
        settings = self._lab.settings
        # An ordered set of team IDs, most recent last. If a team is removed, the previous one is current.
        self._team_history = dict.fromkeys(
            team.id
            for experiment, name in settings.current_teams.items()
            for team in self._lab.get_teams(experiment)
            if team.name == name
        )
        self._kinds: dict[Experiment, DataSetKind] = {}
        self._example = None
        default = next(topic for topic in TOPICS if topic.key == _DEFAULT_TOPIC_KEY).default_experiment
        self.pending_experiment = next(reversed(settings.recent_experiments), default)
        self._enter_experiment(self.pending_experiment, is_user_choice=False)
        self.pending_changed.emit()

    def _prepare_simulation(self, simulation: Simulation, on_ready: Callable[[], None]) -> None:
        self.pending_experiment = simulation.config.experiment
        self.start_preparation(partial(_precompute_distributions, simulation), lambda _: on_ready())

    def _enter_experiment(self, experiment: Experiment, *, is_user_choice: bool = True) -> None:
        """Update every field before emitting any change signal, so that no slot sees a mixed state."""
        self.replacing_simulation.emit()
        self.experiment, self.section = experiment, None
        self._selected_team_ids: frozenset[int] = frozenset()
        self._load_event()
        # Existing real rolls are shown in preference to the simulation.
        is_class = len(self.teams) > 1 or experiment in self._lab.state.collections
        self._kinds.setdefault(experiment, DataSetKind.CLASS if is_class else DataSetKind.TEAM)
        self.data_set = self._build_data_set()
        if self.panel not in self.available_panels:
            self.select_panel(PanelId.DEVIATIONS)
        self.experiment_changed.emit()
        if is_user_choice:
            self._store_recent_experiment()
        self._store_current_team()
        self.data_set_changed.emit()
        self.event_changed.emit()

    def _load_event(self) -> None:
        events = self._lab.settings.events
        default_event = frozenset([self.experiment.get_distribution().mode])
        self.event_outcomes = events.get(self.experiment, default_event)
        self.is_event_selected, self._is_event_revealed = self.experiment in events, False

    def _select_kind(self, kind: DataSetKind, team_ids: frozenset[int] = frozenset()) -> None:
        self.wait_until_ready()
        self._selected_team_ids = team_ids
        if kind is not DataSetKind.SIMULATION:
            self.leaving_simulation.emit()
        self._kinds[self.experiment] = kind
        self._update_data_set()

    def _push_team(self, team_id: int) -> None:
        self._team_history.pop(team_id, None)
        self._team_history[team_id] = None

    def _build_data_set(self) -> DataSet:
        if self.section is not None and self.section not in list_sections(self.teams):
            self.section = None
        kind = self._kinds[self.experiment]
        if kind is DataSetKind.EXAMPLE and self._example:
            return self._example
        if kind is DataSetKind.TEAM and (team := self.team):
            self._push_team(team.id)  # so that a team added later does not replace the one shown
            return DataSet.from_team(team)
        if kind is DataSetKind.CLASS and (self.teams or self.experiment in self._lab.state.collections):
            return DataSet.from_class(self.experiment, self.teams, self.section)
        self._kinds[self.experiment] = DataSetKind.SIMULATION
        return DataSet.from_simulation(self.simulation)

    def _update_data_set(self) -> None:
        self.data_set = self._build_data_set()
        self._store_current_team()
        self.data_set_changed.emit()

    def _advance_data_set(self) -> None:
        self.data_set = self._build_data_set()
        self.data_set_advanced.emit()

    def _store_recent_experiment(self) -> None:
        recent = self._lab.settings.recent_experiments
        others = (experiment for experiment in recent if type(experiment) is not type(self.experiment))
        self._lab.update_settings(recent_experiments=(*others, self.experiment))

    def _store_current_team(self) -> None:
        """Store the current team's name, so that typing goes to the same team after a restart."""
        names, team = self._lab.settings.current_teams, self.team
        if team and (len(self.teams) > 1 or self.experiment in names):
            self._lab.update_settings(current_teams={**names, self.experiment: team.name})


def _precompute_distributions(simulation: Simulation) -> object:
    """Fill the caches that views read, so that the GUI thread does not compute them."""
    data_set = DataSet.from_simulation(simulation)
    return [
        (distribution.variance, distribution.listed_outcomes, distribution.mode)
        for distribution in (data_set.fair_distribution, data_set.biased_distribution)
        if distribution
    ]
