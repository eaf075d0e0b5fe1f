"""Draws samples in the background, in steps that are short enough to watch."""

from functools import partial
from time import monotonic

from PySide6.QtCore import QObject, Signal

from dicelab.gui.widgets.background_task import BackgroundTask
from dicelab.statistics.sampling import SampleRun, SamplingConfig

_STEP_SECONDS = 0.08
_SYNC_TIMEOUT_SECONDS = 0.02


class SamplingController(QObject):
    """`run` is the latest result. It follows `set_config` and `add_samples` as soon as it is computed."""

    run_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.run: SampleRun | None = None
        self.target_count = 0
        self._config: SamplingConfig | None = None
        self._task = BackgroundTask(self)

    @property
    def is_busy(self) -> bool:
        return self._task.is_busy

    def set_config(self, config: SamplingConfig) -> None:
        """Use `config`. If it draws the same samples, summarize them again; otherwise start with none."""
        previous = self._config
        if config != previous:
            self._config = config
            if not previous or _get_sample_key(config) != _get_sample_key(previous):
                self.target_count = 0
            self._start_step(_SYNC_TIMEOUT_SECONDS if previous else 0)  # opening the panel is slow enough

    def add_samples(self, sample_count: int) -> None:
        if self._config:
            self.target_count = min(self.target_count + sample_count, self._config.max_sample_count)
            if not self.is_busy:
                self._start_step()

    def stop_sampling(self) -> None:
        """Keep the samples drawn so far, and draw no more."""
        self.target_count = self.run.sample_count if self.run and self.run.config == self._config else 0
        self._start_step()

    def clear_samples(self) -> None:
        self.target_count = 0
        self._start_step()

    def _start_step(self, sync_timeout_seconds: float = _SYNC_TIMEOUT_SECONDS) -> None:
        if config := self._config:
            step = partial(_advance_run, config, self.run, self.target_count)
            self._task.submit_task(step, self._receive_run, sync_timeout_seconds)

    def _receive_run(self, run: SampleRun) -> None:
        self.run = run
        if run.sample_count < self.target_count:
            self._start_step(0)
        self.run_changed.emit()


def _get_sample_key(config: SamplingConfig) -> object:
    """Return what determines the samples. Revealing mystery dice does not change it."""
    simulation = config.simulation
    bias = simulation.bias
    return simulation.experiment, simulation.seed, bias.weights, bias.mystery_seed, config.size


def _advance_run(config: SamplingConfig, run: SampleRun | None, target_count: int) -> SampleRun:
    """Continue `run`, or a new one if it does not fit, toward `target_count` for about `_STEP_SECONDS`."""
    if not run or run.config != config or run.sample_count > target_count:
        run = SampleRun.create_empty(config)
        _ = config.exact_histogram, config.standard_error, config.critical_values  # fills their caches
    deadline = monotonic() + _STEP_SECONDS
    snapshots = run.run_samples(target_count - run.sample_count)
    while run.sample_count < target_count and monotonic() < deadline:
        run = next(snapshots)
    return run
