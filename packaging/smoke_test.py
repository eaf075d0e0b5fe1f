"""Runs the built bundle, so that a missing module, library or resource fails the build.

Usage: smoke_test.py [EXECUTABLE_DIRECTORY]
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from build_paths import APP_NAME, EXECUTABLE_DIRECTORY
from gui_smoke_test import LAB_FILE_NAME, LOG_FILE_NAME, SUCCESS_MESSAGE, WORKBOOK_FILE_NAME
from openpyxl import Workbook

from dicelab import __version__

# The expected counts for 360 rolls, with the twelves changed to twos: χ² = 10 + 10, with 10 df.
_WORKBOOK_COUNTS = {2: 20, 3: 20, 4: 30, 5: 40, 6: 50, 7: 60, 8: 50, 9: 40, 10: 30, 11: 20}
_VERSION_1_LAB = """{"format": "dicelab", "version": 1,
"settings": {"setups": [], "goal": 36, "speed": 0, "proportions": false},
"rosters": [{"setup": {"experiment": "sum", "dice": 2, "sides": 6},
             "teams": [{"name": "Team A", "results": [4, 6]}]}]}"""
_TIMEOUT_SECONDS = 300


def run_smoke_test(executable_directory: Path) -> None:
    """Test the command line and the window, in a directory with a space and non-ASCII letters in its name."""
    executable = executable_directory.resolve() / "dicelab"
    with TemporaryDirectory(prefix="Würfel é ") as name:
        test_directory = Path(name)
        _write_input_files(test_directory)
        _check_commands(executable, test_directory)
        _check_window(executable, test_directory)
    print("The smoke test passed.")


def _write_input_files(directory: Path) -> None:
    (directory / LAB_FILE_NAME).write_text(_VERSION_1_LAB, "utf-8")
    workbook = Workbook()
    workbook.worksheets[0].append(["Sum"])
    for outcome, count in _WORKBOOK_COUNTS.items():
        for _ in range(count):
            workbook.worksheets[0].append([outcome])
    workbook.save(directory / WORKBOOK_FILE_NAME)
    (directory / "rolls.csv").write_text("Team;Sum\nÉlan;4\nÉlan;6\nÉlan;12\n", "cp1252")


def _run_command(executable: Path, directory: Path, *arguments: str) -> str:
    """Run `executable` in `directory`, and return its standard output."""
    print("dicelab", *arguments, flush=True)
    command = [str(executable), *arguments]
    return subprocess.check_output(command, cwd=directory, encoding="utf-8", timeout=_TIMEOUT_SECONDS)


def _check_commands(executable: Path, directory: Path) -> None:
    def get_output(command_line: str) -> str:
        return _run_command(executable, directory, *command_line.split())

    assert __version__ in get_output("--version")
    assert "35/6" in get_output("exact sum")
    assert json.loads(get_output("simulate tenzi-game --trials 1000 --json"))["n"] == 1000
    (team,) = json.loads(get_output("analyze rolls.csv --json"))["teams"]
    assert (team["name"], team["max"]) == ("Élan", 12), team
    pooled = json.loads(get_output(f"analyze {WORKBOOK_FILE_NAME} --report command.pdf --json"))["pooled"]
    assert round(pooled["chi_square"]["p"], 5) == 0.02925, pooled
    assert (directory / "command.pdf").read_bytes().startswith(b"%PDF")


def _check_window(executable: Path, directory: Path) -> None:
    """Run gui_smoke_test.py inside the bundle, then check the lab that it saved."""
    environment = os.environ | {"DICELAB_SMOKE_TEST": str(directory)}
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        environment["QT_QPA_PLATFORM"] = "offscreen"
    gui_executable = executable.with_name(APP_NAME) if sys.platform == "win32" else executable
    (directory / LOG_FILE_NAME).touch()
    process = subprocess.run([gui_executable], cwd=directory, env=environment, timeout=_TIMEOUT_SECONDS)
    log = (directory / LOG_FILE_NAME).read_text("utf-8")
    print(log.encode("ascii", "backslashreplace").decode(), end="")
    if process.returncode or not log.endswith(f"{SUCCESS_MESSAGE}\n"):
        sys.exit(f"The GUI smoke test failed, with exit status {process.returncode}.")
    teams = json.loads(_run_command(executable, directory, "analyze", LAB_FILE_NAME, "--json"))["teams"]
    assert [team["n"] for team in teams] == [3, 360, 1], teams


if __name__ == "__main__":
    run_smoke_test(Path(sys.argv[1]) if sys.argv[1:] else EXECUTABLE_DIRECTORY)
