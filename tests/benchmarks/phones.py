"""A lecture hall of phones, in a second process, against the real window on loopback."""

import json
import subprocess
import sys
from collections import defaultdict
from functools import partial
from time import monotonic

import numpy as np
import shiboken6
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from dicelab.lab.editor import LabState
from dicelab.server.addresses import Address
from tests.benchmarks.driver import open_driver
from tests.benchmarks.measure import BenchmarkResult, format_duration

_MAX_LATENCY_SECONDS = 0.25


class _PaintRecorder(QObject):
    """Records when each frame of the histogram is complete, and the teams' roll counts in it."""

    def __init__(self, plot, selection):
        super().__init__(plot)
        self.frames, self._plot, self._selection = [], plot, selection
        for widget in plot, *plot.findChildren(QWidget):
            widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        data = self._selection.data_set
        if event.type() == QEvent.Type.Paint and round(sum(self._plot.spec.series[0].y)) == data.trial_count:
            counts = {team.name: len(team.rolls) for team in data.teams}
            QTimer.singleShot(0, lambda: self.frames.append((monotonic(), counts)))
        return False


def measure_phones():
    """Simulated phones, in a second process on loopback, join and then each enter one roll a second.

    The window shows the whole class and the team board. Latency runs from entering a roll until the
    histogram is painted with it. Rolls are checked against the autosave. The section needs two idle cores.
    Starting loads Qt's network module and creates the join view, which must happen on the GUI thread.
    """
    with open_driver() as driver:
        collector = driver.window.collector
        yield driver.measure_actions(
            "Start collecting", partial(collector.start_service, Address("127.0.0.1"))
        )
        collector.stop_collecting()
        for client_count, roll_count in (30, 5), (300, 60):
            driver.run_action(partial(driver.context.lab.load_state, LabState()))
            yield from _measure_collection(driver, client_count, roll_count)


def _measure_collection(driver, client_count, roll_count):
    with (driver.directory / "clients.json").open("w+") as output:
        window, selection = driver.window, driver.context.selection
        url = window.collector.start_service(Address("127.0.0.1"))
        window.collector.views.hide_join_view()
        driver.run_event_loop(0.5)
        recorder = _PaintRecorder(window.workspace.histogram.plot, selection)
        arguments = map(str, (url, client_count, roll_count))
        clients = subprocess.Popen(
            [sys.executable, "-m", "tests.benchmarks.phone_clients", *arguments], stdout=output
        )
        stall_result = driver.measure_actions(
            f"{client_count} phones: longest stall", lambda: None, until=lambda: clients.poll() is not None
        )
        driver.run_event_loop(0.2)
        output.seek(0)
        entered = json.load(output)
        (saved_teams,) = window.document.get_autosaved_state().rosters.values()
        frames = recorder.frames
        shiboken6.delete(recorder)
        window.collector.stop_collecting()
    saved = {team.name: team.rolls.outcomes.tolist() for team in saved_teams}
    error_count = sum(saved.get(name) != [outcome for _, outcome in rolls] for name, rolls in entered.items())
    paint_times = defaultdict(list)
    for time, counts in frames:
        for name, count in counts.items():
            paint_times[name] += [time] * (count - len(paint_times[name]))
    latencies = [
        paint_time - entry_time
        for name, rolls in entered.items()
        for (entry_time, _), paint_time in zip(rolls, paint_times[name], strict=True)
    ]
    median, percentile = np.percentile(latencies, [50, 95])
    name = f"{client_count} phones, {len(latencies):,} rolls"
    yield BenchmarkResult(
        f"{name}: teams with a lost or doubled roll", "", str(error_count), "0", not error_count
    )
    yield BenchmarkResult(
        f"{name}: 95% painted within",
        f"median {format_duration(median)}",
        format_duration(percentile),
        "≤ 250 ms",
        percentile <= _MAX_LATENCY_SECONDS,
    )
    yield stall_result
