"""Drives the real window in a real event loop, and measures how long that loop is blocked."""

import os
import sys
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from time import perf_counter, thread_time
from typing import NamedTuple
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from dicelab import cli
from dicelab.gui.shell.main_window import MainWindow
from dicelab.gui.state.selection import PanelId
from dicelab.gui.state.simulation_controller import MAX_SPEED
from dicelab.gui.widgets.background_task import BackgroundTask
from tests.benchmarks.first_paint import set_profile_directory
from tests.benchmarks.measure import BenchmarkResult, format_duration
from tests.support import click_button, type_keys

MAX_STALL_SECONDS = 0.05
PRELOAD_SECONDS = 1.5  # after the first paint, the app imports modules for this long
_IDLE_TICK_COUNT = 2  # event loop iterations after which layout and painting are complete


class Times(NamedTuple):
    """Seconds of wall-clock time, and of CPU time of the calling thread."""

    wall: float
    cpu: float

    @classmethod
    def read_clocks(cls):
        return cls(perf_counter(), thread_time())

    def __sub__(self, other):
        return Times(self.wall - other.wall, self.cpu - other.cpu)


class WindowDriver:
    def __init__(self, window, directory):
        self.window, self.context, self.directory = window, window.context, directory

    @property
    def panel(self):
        return self.window.workspace.panels.current_panel

    def measure_actions(self, name, *actions, min_seconds=0, until=None):
        """Run `actions` in sequence, and return the longest stall of the event loop."""
        runs = [self.run_action(action, min_seconds, until) for action in actions]
        gaps = [after - before for tick_times in runs for before, after in pairwise(tick_times)]
        stall, cpu_stall = map(max, zip(*gaps, strict=True))
        detail = f"CPU {cpu_stall * 1000:.0f} ms"
        if not (min_seconds or until):
            duration = mean((tick_times[-1] - tick_times[0]).wall for tick_times in runs)
            detail = f"takes {format_duration(duration)}; {detail}"
        return BenchmarkResult(name, detail, f"{stall * 1000:.0f} ms", "≤ 50 ms", stall <= MAX_STALL_SECONDS)

    def measure_commands(self, name, *command_ids, **options):
        actions = (partial(self.trigger_command, command_id) for command_id in command_ids)
        return self.measure_actions(name, *actions, **options)

    def measure_clicks(self, name, parent, *labels):
        return self.measure_actions(name, *(partial(click_button, parent, label) for label in labels))

    def measure_keys(self, name, *texts, **options):
        actions = (partial(type_keys, self.window, text) for text in texts)
        return self.measure_actions(name, *actions, **options)

    def measure_panels(self, name, **options):
        """Open each side panel but the lesson, ending with the default one."""
        panel_ids = [each for each in self.context.selection.available_panels if each is not PanelId.LESSON]
        return self.measure_commands(name, *(f"panel.{each}" for each in reversed(panel_ids)), **options)

    def measure_saving(self, name, command_id, file_name):
        """Trigger `command_id`, and answer its file dialog with `file_name`."""
        path = self.directory / file_name
        path.unlink(missing_ok=True)
        with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
            result = self.measure_commands(name, command_id)
        assert path.exists(), f"command_id={command_id!r} did not write {file_name}"
        return result

    def run_action(self, action, min_seconds=0, until=None):
        """Run `action` until its result is painted, and return the `Times` of each tick of a 1 ms timer."""
        loop, tick_times = QEventLoop(), []
        has_returned, idle_tick_count = False, 0
        until = until or self._is_idle

        def record_tick():
            nonlocal idle_tick_count
            tick_times.append(Times.read_clocks())
            if idle_tick_count >= _IDLE_TICK_COUNT:
                loop.quit()
            elif has_returned and (tick_times[-1] - tick_times[0]).wall >= min_seconds:
                idle_tick_count = idle_tick_count + 1 if until() else 0

        def call_action():
            nonlocal has_returned
            tick_times.append(Times.read_clocks())
            timer.start()
            action()
            has_returned = True

        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=record_tick)
        QTimer.singleShot(0, call_action)
        loop.exec()
        timer.stop()
        return tick_times

    def trigger_command(self, command_id):
        action = self.window.action_registry.actions[command_id]
        assert action.isEnabled(), f"command_id={command_id!r} is disabled"
        action.trigger()

    def run_command(self, command_id):
        self.run_action(partial(self.trigger_command, command_id))

    def select_experiment(self, experiment):
        self.run_action(partial(self.context.selection.select_experiment, experiment))

    def set_teams(self, teams):
        """Replace the teams of the selected experiment, and show the whole class."""
        selection = self.context.selection
        self.context.lab.edit_teams(lambda editor: editor.set_rosters({selection.experiment: teams}))
        selection.select_class()

    def start_full_speed(self):
        self.context.lab.update_settings(speed=MAX_SPEED)
        self.context.simulator.toggle_running()

    def run_event_loop(self, seconds):
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    def _is_idle(self):
        simulator = self.context.simulator
        is_simulating = simulator.is_busy and not simulator.is_running
        return not (is_simulating or any(task.is_busy for task in self.window.findChildren(BackgroundTask)))


@contextmanager
def open_driver(*, waits_for_preloading=True):
    """Start the app at 1920×1080 with an empty profile, and yield its driver."""
    with TemporaryDirectory() as directory:
        set_profile_directory(directory)
        with patch.object(QApplication, "exec"):
            cli.main(["--language", "en"])
        sys.excepthook = _exit_with_traceback
        (window,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow))
        window.resize(1920, 1080)
        window.activateWindow()
        assert QTest.qWaitForWindowActive(window)
        driver = WindowDriver(window, Path(directory))
        driver.run_event_loop(0.1)
        if waits_for_preloading:
            driver.run_action(lambda: None, PRELOAD_SECONDS)
        yield driver
        window.close()
        QApplication.processEvents()


def _exit_with_traceback(*exception_info):
    """End the section. Qt would continue after an exception in a slot."""
    sys.__excepthook__(*exception_info)
    os._exit(1)
