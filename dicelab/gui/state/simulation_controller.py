"""The owner of the running simulation: single trials, batches, and runs at any speed."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from enum import Enum, auto
from functools import partial
from math import pow
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from dicelab.errors import InputError
from dicelab.experiments.simulation import Simulation
from dicelab.experiments.trial import Trial
from dicelab.gui.state.lab_store import LabStore
from dicelab.gui.state.latest_trial import LatestTrial
from dicelab.gui.state.notifier import Notifier
from dicelab.gui.state.selection import Selection
from dicelab.gui.widgets.background_task import catch_input_error
from dicelab.i18n import format_count, gettext
from dicelab.probability.dice_bias import DiceBias

MAX_SPEED = 100  # the maximum of the speed slider
_MAX_ANIMATED_RATE = 3  # trials per second up to which each trial is animated before it is counted
_FRAME_INTERVAL_MS = 16
_TEXT_UPDATE_SECONDS = 0.1  # numbers that change faster cannot be read
_FULL_SPEED_TEXT_UPDATE_SECONDS = 0.25  # each update holds the GIL for about 15 ms
_MIN_REDRAW_GROWTH = 1.02
_MAX_BACKLOG_SECONDS = 0.5
_THROW_SECONDS = 0.75
_MAX_ANIMATION_SECONDS = 12
_PAUSE_SECONDS = 0.3
_MAX_ANIMATED_DICE_AT_FULL_SPEED = 20  # more would take too much CPU time from the simulation


def get_trial_rate(speed: int) -> float:
    """Return the trials per second, from 1 to ten million, for a slider position."""
    return float(10 ** (7 * (speed / MAX_SPEED) ** 1.6))


class _JobKind(Enum):
    ANIMATED = auto()  # one trial, counted when its animation ends
    BATCH = auto()
    STREAM = auto()  # the trials due in one frame of a run
    FULL_SPEED = auto()
    REPLAY = auto()  # no new trials, only the dice of the last one


class _GradualBatch(NamedTuple):
    """A batch whose count grows exponentially in time, so that each order of magnitude can be seen."""

    start_count: int
    trial_count: int
    start_time: float
    seconds: float

    def get_due_count(self, now: float) -> int:
        """Return the trial count that the simulation should have at time `now`."""
        progress = min((now - self.start_time) / self.seconds, 1)
        return self.start_count + round(pow(self.trial_count, progress))


class _SimulationJob:
    """Simulates trials on a worker thread. The GUI thread polls `latest` once per frame."""

    _executor = ThreadPoolExecutor(1, "simulation")

    def __init__(self, simulation: Simulation, trial_count: int, kind: _JobKind, needs_dice: bool) -> None:
        self.latest, self.start_count = simulation, simulation.trial_count
        self.trial_count, self.kind, self.needs_dice = trial_count, kind, needs_dice
        self.replayed: tuple[Simulation, Trial] | None = None
        self.is_cancelled = False
        self.future = self._executor.submit(self._run_trials)

    def _run_trials(self) -> None:
        with closing(self.latest.run_trials(self.trial_count)) as snapshots:
            for self.latest in snapshots:
                if self.is_cancelled:
                    return
                if self.kind is _JobKind.FULL_SPEED:
                    self._replay_last_trial()
        self._replay_last_trial()

    def _replay_last_trial(self) -> None:
        latest = self.latest
        if self.needs_dice and latest.recent_outcomes.size:
            self.needs_dice = False
            trial = latest.config.replay_trial(latest.trial_count - 1)
            outcome = int(latest.recent_outcomes[-1])
            # A lab saved by another release may hold trials that this release does not reproduce.
            self.replayed = latest, trial if trial.outcome == outcome else Trial(outcome)


class SimulationController(QObject):
    status_changed = Signal()  # `is_running`; `batch_progress` follows `Selection.data_set_changed`

    def __init__(
        self,
        lab: LabStore,
        selection: Selection,
        latest_trial: LatestTrial,
        notifier: Notifier,
        clock: Callable[[], float],
        generate_seed: Callable[[], int],
    ) -> None:
        super().__init__(lab.parent())
        self._lab, self._selection, self._latest_trial = lab, selection, latest_trial
        self._notifier, self._clock, self._generate_seed = notifier, clock, generate_seed
        self.animation_enabled = True
        self.is_running = False
        self._requests: deque[tuple[int, _JobKind]] = deque()
        self._job: _SimulationJob | None = None
        self._gradual_batch: _GradualBatch | None = None
        self._animating: tuple[Simulation, Trial] | None = None  # not yet counted
        self._animation_end_time = self._next_throw_time = 0.0
        self._next_text_time = self._simulated_until_time = 0.0
        self._timer = QTimer(self, interval=_FRAME_INTERVAL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._process_frame)
        self._suspended_runs: dict[str, Simulation] = {}  # by topic key
        selection.leaving_topic.connect(self._suspend_run)
        selection.pending_changed.connect(self._resume_run)
        selection.leaving_simulation.connect(self.stop_simulation)
        selection.replacing_simulation.connect(self.abort_simulation)
        latest_trial.replay_requested.connect(self._replay_last_trial)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    @property
    def batch_progress(self) -> float | None:
        """The completed fraction of the current batch, or None."""
        job = self._job
        if job and job.kind is _JobKind.BATCH:
            return (job.latest.trial_count - job.start_count) / job.trial_count
        return None

    def roll_once(self) -> None:
        if self.is_running or self.batch_progress is not None:
            self.stop_simulation()
        self._request_trials(1, _JobKind.ANIMATED)

    def add_trials(self, trial_count: int, seconds: float = 0) -> None:
        """Simulate `trial_count` trials, spread over `seconds` if animation is enabled."""
        if self.is_running:
            self.stop_simulation()
        if trial_count and seconds and self.animation_enabled:
            start_count = self._selection.simulation.trial_count
            self._gradual_batch = _GradualBatch(start_count, trial_count, self._clock(), seconds)
            self._request_trials(1, _JobKind.STREAM)
        elif trial_count:
            self._request_trials(trial_count, _JobKind.BATCH)

    def toggle_running(self) -> None:
        """Start a run, or stop the current run or batch."""
        if self.is_running or self.batch_progress is not None:
            self.stop_simulation()
            return
        self._selection.select_simulation()
        self._simulated_until_time = self._clock()
        self._timer.start()
        self._set_running(True)

    def step_speed(self, step: int) -> None:
        self._lab.update_settings(speed=min(max(self._lab.settings.speed + step, 0), MAX_SPEED))

    def restart_simulation(self, seed: int | None = None, bias: DiceBias | None = None) -> None:
        """Discard all trials. By default, use a new seed and the current bias."""
        selection = self._selection
        selection.select_simulation()
        create_simulation = partial(
            Simulation.create_empty,
            selection.experiment,
            self._generate_seed() if seed is None else seed,
            bias or selection.simulation.config.bias,
        )
        if bias is None:
            self._finish_restart(create_simulation())  # the seed's field reports an `InputError`
        else:  # validating new weights for an unbounded expression can take seconds
            selection.start_preparation(partial(catch_input_error, create_simulation), self._finish_restart)

    def _finish_restart(self, result: Simulation | InputError) -> None:
        if isinstance(result, InputError):
            self._notifier.post_message(str(result))
        else:
            self.abort_simulation()
            self._selection.replace_simulation(result)

    def start_mystery(self) -> None:
        self.restart_simulation(bias=DiceBias.create_mystery(self._generate_seed()))

    def reveal_bias(self) -> None:
        self.stop_simulation()
        self._selection.select_simulation()
        self._selection.replace_simulation(self._selection.simulation.reveal_bias())

    def stop_simulation(self) -> None:
        """Stop, and count every trial simulated so far."""
        is_replaying = self._job and self._job.kind is _JobKind.REPLAY
        if not self.is_busy or (is_replaying and not (self.is_running or self._requests)):
            return
        latest = self._job.latest if self._job else self._animating[0] if self._animating else None
        self.abort_simulation()
        self._lab.set_simulation(latest or self._selection.simulation)
        self._replay_last_trial()

    def abort_simulation(self) -> None:
        """Stop, and discard the trials that are not yet counted."""
        self._cancel_job()
        self._requests.clear()
        self._animating = self._gradual_batch = None
        self._next_throw_time = 0.0
        self._timer.stop()
        self._set_running(False)

    def _suspend_run(self) -> None:
        if self.is_running:
            self.stop_simulation()
            self._suspended_runs[self._selection.topic.key] = self._selection.simulation

    def _resume_run(self) -> None:
        """Resume the run of the tab just selected, if it still shows the simulation that was suspended."""
        if not self._selection.is_preparing:
            suspended = self._suspended_runs.pop(self._selection.topic.key, None)
            if suspended and suspended is self._selection.data_set.simulation:
                self.toggle_running()

    def _set_running(self, is_running: bool) -> None:
        if is_running != self.is_running:
            self.is_running = is_running
            self.status_changed.emit()

    def _replay_last_trial(self) -> None:
        if not self.is_busy:
            self._start_job(0, _JobKind.REPLAY)

    def _request_trials(self, trial_count: int, kind: _JobKind) -> None:
        self._selection.select_simulation()
        self._requests.append((trial_count, kind))
        self._timer.start()
        self._process_frame()

    def _process_frame(self) -> None:
        if self._job:
            self._poll_job(self._job)
        if self._animating and (self._requests or self._clock() >= self._animation_end_time):
            (simulation, trial), self._animating = self._animating, None
            self._latest_trial.throw_trial(trial)
            self._lab.set_simulation(simulation)
        if self._job or self._animating:
            return
        if self._requests:
            self._start_job(*self._requests.popleft())
        elif self._gradual_batch:
            self._continue_gradual_batch(self._gradual_batch)
        elif self.is_running:
            self._continue_run()
        else:
            self._timer.stop()

    def _continue_gradual_batch(self, batch: _GradualBatch) -> None:
        due_count = batch.get_due_count(self._clock())
        if due_count == batch.start_count + batch.trial_count:
            self._gradual_batch = None
        if (missing_count := due_count - self._selection.simulation.trial_count) > 0:
            self._start_job(missing_count, _JobKind.STREAM if self._gradual_batch else _JobKind.BATCH)
        elif not self._gradual_batch:  # other requests reached the target, and stored it as intermediate
            self._lab.set_simulation(self._selection.simulation)

    def _continue_run(self) -> None:
        speed, now = self._lab.settings.speed, self._clock()
        rate = get_trial_rate(speed)
        if speed == MAX_SPEED:
            remaining_count = (
                self._selection.experiment.max_trial_count - self._selection.simulation.trial_count
            )
            self._start_job(remaining_count or 1, _JobKind.FULL_SPEED)
        elif rate <= _MAX_ANIMATED_RATE:
            if now >= self._next_throw_time:
                self._simulated_until_time = now
                self._start_job(1, _JobKind.ANIMATED)
        else:
            self._simulated_until_time = max(self._simulated_until_time, now - _MAX_BACKLOG_SECONDS)
            if due_count := int((now - self._simulated_until_time) * rate):
                self._simulated_until_time += due_count / rate
                self._start_job(due_count, _JobKind.STREAM)

    def _start_job(self, trial_count: int, kind: _JobKind) -> None:
        simulation = self._selection.simulation
        if simulation.trial_count + trial_count > self._selection.experiment.max_trial_count:
            self.stop_simulation()
            message = gettext("A simulation holds {count} trials at most.")
            self._notifier.post_message(
                message.format(count=format_count(self._selection.experiment.max_trial_count))
            )
            return
        needs_dice = kind is not _JobKind.STREAM or self._clock() >= self._next_throw_time
        self._job = _SimulationJob(simulation, trial_count, kind, needs_dice)
        if not self.is_busy:
            self._timer.start()

    def _poll_job(self, job: _SimulationJob) -> None:
        now, is_done = self._clock(), job.future.done()
        if is_done:
            self._job = None
            if error := job.future.exception():
                self._set_running(False)
                raise error
        if job.kind is _JobKind.ANIMATED and not is_done:
            return
        replayed, job.replayed = job.replayed, None
        if replayed and self._selection.data_set.simulation:
            self._throw_trial(*replayed, job.kind)
        if job.kind not in (_JobKind.ANIMATED, _JobKind.REPLAY):
            self._store_counts(job.latest, is_done)
        if job.kind is _JobKind.FULL_SPEED and not is_done:
            job.needs_dice = now >= self._next_throw_time
            if self._lab.settings.speed != MAX_SPEED:
                self._cancel_job()

    def _store_counts(self, latest: Simulation, is_done: bool) -> None:
        """Store `latest`, unless the plots would look the same: drawing slows the simulation."""
        now = self._clock()
        is_final = is_done and not (self.is_running or self._gradual_batch)
        updates_text = is_final or now >= self._next_text_time
        if updates_text:
            is_full_speed = self.is_running and self._lab.settings.speed == MAX_SPEED
            interval = _FULL_SPEED_TEXT_UPDATE_SECONDS if is_full_speed else _TEXT_UPDATE_SECONDS
            self._next_text_time = now + interval
        has_grown = latest.trial_count > self._selection.simulation.trial_count * _MIN_REDRAW_GROWTH
        if is_done or updates_text or has_grown:
            self._lab.set_simulation(latest, is_intermediate=not updates_text)

    def _throw_trial(self, simulation: Simulation, trial: Trial, kind: _JobKind) -> None:
        if kind is _JobKind.FULL_SPEED:  # animating only the last frame leaves more time for simulating
            trial = Trial(trial.outcome, trial.frames[-1:])
        seconds, pause_seconds = self._get_animation_timing(len(trial.frames), kind)
        self._animation_end_time = self._clock() + seconds
        self._next_throw_time = self._animation_end_time + pause_seconds
        if kind is _JobKind.ANIMATED:
            self._animating = simulation, trial
        self._latest_trial.throw_trial(trial, seconds, is_counted=kind is not _JobKind.ANIMATED)

    def _get_animation_timing(self, frame_count: int, kind: _JobKind) -> tuple[float, float]:
        """Return the duration of a trial's animation and of the pause after it, in seconds."""
        rate = get_trial_rate(self._lab.settings.speed) if self.is_running else 1
        if kind is _JobKind.REPLAY or not self.animation_enabled:
            return 0, 1 / min(rate, 10) if self.is_running else 0
        if kind is _JobKind.ANIMATED:
            seconds = min(_THROW_SECONDS * frame_count**0.9, _MAX_ANIMATION_SECONDS)
            return seconds / rate, _PAUSE_SECONDS / rate
        seconds = min(0.3 + 0.2 * frame_count, 3)
        if kind is _JobKind.FULL_SPEED:
            is_animated = self._selection.experiment.dice_count <= _MAX_ANIMATED_DICE_AT_FULL_SPEED
            return seconds if is_animated else 0, 1.5 * seconds
        return seconds, _PAUSE_SECONDS

    def _cancel_job(self) -> None:
        if self._job:
            self._job.is_cancelled = True
            self._job = None
