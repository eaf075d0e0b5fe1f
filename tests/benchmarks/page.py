"""Generates the benchmark page. The page is also the store: a run replaces only the sections that it ran."""

import os
import platform
import re
from datetime import date
from importlib.metadata import version
from pathlib import Path

from dicelab import __version__

DEFAULT_PATH = Path(__file__).with_name("README.md")
_MET, _MISSED = "met", "**missed**"
_INTRODUCTION = """\
# Benchmarks

The benchmark command generates this page. It rewrites the sections that it runs, and keeps the others.

```
python3 packaging/bootstrap.py benchmark    # every section but soak
python -m tests.benchmarks cores frames     # chosen sections
python -m tests.benchmarks --page OUT.md    # write to another file
```

Run it from the top of the repository, on Linux or macOS, with nothing else running. The window needs a
screen of 1920×1080 or more; without a display it is drawn offscreen. The exit status is 1 on a missed target.

## Method

- Each section has a new process, compiled bytecode and an empty profile, so your own labs are never touched.
- The two sides of a ratio are interleaved, and the best of several rounds counts.
- Times are wall-clock, unless a section says CPU time. A load average near or above the number of cores makes
  wall-clock figures too high.
- A stall is the longest gap between the ticks of a 1 ms timer in the window's event loop, from an action
  until its result is painted. The detail has the mean duration of one action, and the most CPU time that the
  GUI thread used in one gap. The rest of a stall is waiting for a worker, the interpreter lock or a core.
- A command waits up to 20–40 ms for a short background task, to avoid flicker. That counts in its stall.
- The first use of each feature is measured, with cold caches. Timing starts once the app has preloaded its
  modules, about 1.5 s after the first paint.

## Summary

| Section | Targets met | Targets missed |
|---|---|---|"""


def describe_machine():
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "PySide6-Essentials"))
    display = "offscreen, " * (os.environ.get("QT_QPA_PLATFORM") == "offscreen")
    return (
        f"{date.today()}, Dice Lab {__version__}, {platform.system()}, {os.cpu_count()} cores "
        f"({_get_processor_name()}), load average {os.getloadavg()[0]:.1f}, {display}"
        f"Python {platform.python_version()}, {libraries}."
    )


def format_section(name, method, conditions, results):
    """Return the Markdown of one section, with a table row for each `BenchmarkResult` of `results`."""
    rows = ["| What | Measured | Detail | Target | Result |", "|---|---|---|---|---|"]
    for result in results:
        status = (_MET if result.meets_target else _MISSED) if result.target else ""
        cells = result.name, result.value, result.detail, result.target
        escaped_cells = (re.sub(r"[|*<\[]", r"\\\g<0>", cell) for cell in cells)
        rows.append(f"| {' | '.join(escaped_cells)} | {status} |")
    return "\n\n".join(filter(None, [f"### {name}", method.strip(), "\n".join(rows), conditions]))


def update_page(path, section_names, name, section_text):
    """Replace the section `name` of the page at `path`. Sections follow the order of `section_names`."""
    old_text = path.read_text("utf-8") if path.exists() else ""
    blocks = (block.strip() for block in re.split(r"^(?=### )", old_text, flags=re.MULTILINE)[1:])
    texts = {block.partition("\n")[0].removeprefix("### "): block for block in blocks} | {name: section_text}
    summary_rows = [_format_summary_row(each, texts.get(each)) for each in section_names]
    sections = [texts[each] for each in section_names if each in texts]
    parts = "\n".join([_INTRODUCTION, *summary_rows]), "## Figures", *sections
    path.write_text("\n\n".join(parts) + "\n", "utf-8")


def _format_summary_row(name, section_text):
    if section_text is None:
        return f"| {name} | not run | |"
    met_count, missed_count = (section_text.count(f"| {status} |\n") for status in (_MET, _MISSED))
    return f"| [{name}](#{name}) | {met_count} | {f'**{missed_count}**' if missed_count else 0} |"


def _get_processor_name():
    cpu_info = Path("/proc/cpuinfo")
    match = cpu_info.exists() and re.search(r"model name\s*: (.*)", cpu_info.read_text())
    return match[1] if match else platform.machine()
