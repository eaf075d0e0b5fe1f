"""Run, test, check, benchmark, translate or build Dice Lab on a machine that has only Python 3.15 or newer.

Each command first creates its virtual environment in build/venv, from the versions in constraints.txt.
Arguments after the command are forwarded, as in `run exact sum` or `test -k entry`.
"""

# Python 3.6 must be able to run this file as far as the version check in `main`, so annotations are quoted.

import argparse
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).resolve().parent.parent
CONSTRAINTS_PATH = PROJECT_DIRECTORY / "packaging" / "constraints.txt"
VENV_DIRECTORY = PROJECT_DIRECTORY / "build" / "venv"
SCRIPTS_DIRECTORY = VENV_DIRECTORY / ("Scripts" if os.name == "nt" else "bin")

# For each command: the extra that it requires from pyproject.toml, and its steps.
COMMANDS = {
    "run": ("", ["python -m dicelab"]),
    "test": ("test", ["python -m pytest"]),
    "check": ("lint", ["ruff check", "ruff format --check", "mypy", "lint-imports"]),
    "benchmark": ("benchmark", ["python -m tests.benchmarks"]),
    "build": ("bundle", ["python -u packaging/bundle.py"]),
    "translate": ("", ["python -m dicelab.i18n"]),
}
# The Linux executables that a command requires, each with its package on Debian and Ubuntu.
REQUIRED_EXECUTABLES = {"test": {"pdftotext": "poppler-utils"}, "build": {"xz": "xz-utils"}}


def find_missing_packages(command: str) -> "dict[str, str]":
    """Return the Debian package of each library or executable that `command` requires and cannot find."""
    sys.path.insert(0, str(PROJECT_DIRECTORY))
    from dicelab.gui.shell import preflight  # imports only the standard library

    missing = preflight.find_missing_libraries(preflight.QT_LIBRARIES | preflight.X11_LIBRARIES)
    for executable, package in REQUIRED_EXECUTABLES.get(command, {}).items():
        if not shutil.which(executable):
            missing[executable] = package
    if not importlib.util.find_spec("ensurepip"):
        missing["venv"] = f"python3.{sys.version_info.minor}-venv"
    return missing


def install_packages(missing: "dict[str, str]") -> None:
    """Install `missing` with apt-get, after confirmation unless root. On other systems, only list it."""
    print(f"Missing system dependencies: {', '.join(missing)}.", file=sys.stderr)
    if not shutil.which("apt-get"):
        print("Install them with your package manager.", file=sys.stderr)
        return
    sudo = ["sudo"] if os.geteuid() else []
    install_command = [*sudo, "apt-get", "install", "-y", "--no-install-recommends", *missing.values()]
    if sudo:
        print(f"To install them: {' '.join(install_command)}", file=sys.stderr)
        if not (shutil.which("sudo") and sys.stdin.isatty() and ask_confirmation("Run that now?")):
            return
    # One broken source fails the update, but need not fail the install.
    subprocess.run([*sudo, "apt-get", "update"], stdout=sys.stderr, check=False)
    subprocess.run(install_command, stdout=sys.stderr, check=True)


def ask_confirmation(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def resolve_command(command_line: str) -> "list[str]":
    """Split `command_line`, and resolve its executable in the virtual environment."""
    executable, *arguments = command_line.split()
    return [str(SCRIPTS_DIRECTORY / executable), *arguments]


def prepare_environment(extra: str) -> None:
    """Install `extra` once. Recreate the environment if the pins, project, path or Python have changed."""
    inputs = CONSTRAINTS_PATH.read_bytes() + (PROJECT_DIRECTORY / "pyproject.toml").read_bytes()
    digest = hashlib.sha256(inputs + os.fsencode(f"{PROJECT_DIRECTORY}{sys.version}")).hexdigest()
    stamp_directory = VENV_DIRECTORY / f"stamps-{digest[:16]}"
    if not (stamp_directory.exists() and shutil.which("python", path=SCRIPTS_DIRECTORY)):
        print(f"Creating the virtual environment in {VENV_DIRECTORY}", file=sys.stderr)
        venv.create(VENV_DIRECTORY, clear=True, symlinks=os.name != "nt", with_pip=True)
        stamp_directory.mkdir()
    stamp_path = stamp_directory / (extra or "dicelab")
    if not stamp_path.exists():
        pip_install = resolve_command("python -m pip install --disable-pip-version-check --prefer-binary")
        arguments = ["--constraint", str(CONSTRAINTS_PATH), "--editable", f".[{extra}]" if extra else "."]
        subprocess.run([*pip_install, *arguments], cwd=PROJECT_DIRECTORY, stdout=sys.stderr, check=True)
        stamp_path.touch()


def run_command(command: str, arguments: "list[str]") -> int:
    """Run every step of `command`, and return the first nonzero exit status, or 0."""
    extra, steps = COMMANDS[command]
    if sys.platform == "linux":
        missing = find_missing_packages(command)
        if missing:
            install_packages(missing)
    prepare_environment(extra)
    # The application's file arguments are relative to the user's working directory.
    working_directory = None if command == "run" else PROJECT_DIRECTORY
    exit_statuses = [run_step(resolve_command(step) + arguments, working_directory) for step in steps]
    return next((status for status in exit_statuses if status), 0)


def run_step(step: "list[str]", working_directory: "Path | None") -> int:
    with subprocess.Popen(step, cwd=working_directory) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the subprocess also received SIGINT, and may have results to print
            return process.wait()


def main() -> int:
    if sys.version_info < (3, 15):
        sys.exit(
            f"Dice Lab requires Python 3.15 or newer, but {sys.executable} is {sys.version.split()[0]}.\n"
            "Install it from https://www.python.org/downloads/, then run this script with it."
        )
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=COMMANDS)
    try:
        return run_command(parser.parse_args(sys.argv[1:2]).command, sys.argv[2:])
    except subprocess.CalledProcessError as error:
        sys.exit(f"Setup failed with exit status {error.returncode}: {' '.join(map(str, error.cmd))}")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
