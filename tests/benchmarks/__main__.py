"""Measures Dice Lab against its targets, and writes the figures to README.md in this directory."""

import json
import os
import sys
from argparse import ArgumentParser
from compileall import compile_dir
from pathlib import Path
from subprocess import run
from tempfile import TemporaryDirectory

from dicelab.i18n.catalog import compile_catalogs
from tests.benchmarks import page
from tests.benchmarks.measure import BenchmarkResult

SECTIONS = {
    "simulation": "engine:measure_default_experiments",
    "setups": "engine:measure_random_experiments",
    "cores": "engine:measure_two_cores",
    "exact": "engine:measure_exact_distributions",
    "exact-expressions": "expressions:measure_exact_expressions",
    "simulated-expressions": "expressions:measure_simulated_expressions",
    "sampling": "sampling:measure_sampling",
    "full-speed": "frames:measure_full_speed",
    "frames": "frames:measure_frames",
    "billion": "frames:measure_billion_trials",
    "start": "start:measure_startup",
    "close": "start:measure_shutdown",
    "typing": "features:measure_typing",
    "view": "features:measure_view_commands",
    "dice": "features:measure_dice_changes",
    "events": "features:measure_events",
    "any-dice": "any_dice:measure_any_dice",
    "samples-panel": "sampling:measure_sampling_window",
    "lessons": "features:measure_lessons",
    "teams": "teams:measure_teams",
    "files": "files:measure_files",
    "reports": "files:measure_reports",
    "phones": "phones:measure_phones",
    "phone-page": "phone_page:measure_phone_page",
    "commands": "commands:measure_commands",
    "idle": "frames:measure_idle_cpu",
    "soak": "frames:measure_long_run_memory",
}
OPT_IN_SECTIONS = {"soak"}


def main():
    parser = ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--page", type=Path, default=page.DEFAULT_PATH, help="the Markdown file to update")
    options = parser.parse_args()
    names = options.sections or [name for name in SECTIONS if name not in OPT_IN_SECTIONS]
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"unknown section: {', '.join(unknown)}")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app does
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed app runs from compiled bytecode
    compile_dir("dicelab", quiet=1)
    compile_catalogs()
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    print(page.describe_machine())
    failed_sections = [name for name in names if not _run_section(name, options.page)]
    print(
        f"\nMissed a target in: {', '.join(failed_sections)}"
        if failed_sections
        else "\nEvery target was met."
    )
    return bool(failed_sections)


def _run_section(name, page_path):
    """Run a section in a new process, and write its results to `page_path`. Return whether it passed."""
    print(f"\n{name}", flush=True)
    conditions = page.describe_machine()
    with TemporaryDirectory() as directory:
        results_path = Path(directory, "results.json")
        process = run([sys.executable, "-m", "tests.benchmarks.measure", SECTIONS[name], results_path])
        if process.returncode:
            detail = f"exit status {process.returncode}"
            method, rows = "", [("The section runs to its end", detail, "no", "yes", False)]
        else:
            method, rows = json.loads(results_path.read_text("utf-8"))
    results = [BenchmarkResult(*row) for row in rows]
    page.update_page(page_path, SECTIONS, name, page.format_section(name, method, conditions, results))
    return all(result.meets_target for result in results)


sys.exit(main())
