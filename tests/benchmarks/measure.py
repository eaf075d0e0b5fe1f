"""Timing and result formatting. Usage as a script, for one section: measure.py MODULE:FUNCTION OUTPUT.json"""

import json
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name
from time import perf_counter
from typing import NamedTuple

import dicelab.process_tuning  # noqa: F401 (before PySide, as in the app)


class BenchmarkResult(NamedTuple):
    name: str
    detail: str
    value: str
    target: str = ""
    meets_target: bool = True

    def __str__(self):
        target = self.target + ("" if self.meets_target else "  MISSED")
        return f"  {self.name:66}{self.detail:>30}{self.value:>10}   {target}".rstrip()


def format_duration(seconds):
    units = [(1, "s"), (1e-3, "ms"), (1e-6, "µs")]
    scale, symbol = next((unit for unit in units if seconds >= unit[0]), (1e-9, "ns"))
    return f"{seconds / scale:.{3 if seconds < 999 * scale else 4}g} {symbol}"


def create_speedup_result(name, seconds, baseline_seconds, min_speedup):
    speedup = baseline_seconds / seconds
    detail = f"{format_duration(seconds)} vs {format_duration(baseline_seconds)}"
    return BenchmarkResult(name, detail, f"{speedup:.2f}×", f"≥ {min_speedup}×", speedup >= min_speedup)


def create_ratio_result(name, value, baseline, max_ratio, format_value=format_duration):
    ratio, detail = value / baseline, f"{format_value(value)} vs {format_value(baseline)}"
    return BenchmarkResult(name, detail, f"{ratio:.2f}×", f"≤ {max_ratio}×", ratio <= max_ratio)


def time_call(function, clock=perf_counter):
    """Return the seconds that `function` takes, according to `clock`."""
    start_time = clock()
    function()
    return clock() - start_time


def run_python(*arguments):
    """Run a new Python process, and return its standard output."""
    return subprocess.check_output([sys.executable, *map(str, arguments)])


def measure_minimums(round_count, *measurements):
    """Return the minimum of each of `measurements`. They are interleaved to equalize system load."""
    rounds = [[measure() for measure in measurements] for _ in range(round_count)]
    return [min(values) for values in zip(*rounds, strict=True)]


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    measure_section, results = resolve_name(f"tests.benchmarks.{sys.argv[1]}"), []
    for result in measure_section():
        print(result)
        results.append(result._replace(meets_target=bool(result.meets_target)))
    Path(sys.argv[2]).write_text(json.dumps([measure_section.__doc__ or "", results]), "utf-8")
