import ast
import importlib.util
import io
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PROJECT_DIRECTORY = Path(__file__).parents[2]
SCRIPT_PATH = PROJECT_DIRECTORY / "packaging" / "bootstrap.py"
MISSING_LIBRARY = {"libxcb-cursor.so.0": "libxcb-cursor0"}


@pytest.fixture
def bootstrap(tmp_path, monkeypatch):
    """Return the script's module, set to a temporary project. Commands go to `recorded_commands`."""
    spec = importlib.util.spec_from_file_location("bootstrap", SCRIPT_PATH)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.recorded_commands = []
    module.PROJECT_DIRECTORY, module.CONSTRAINTS_PATH = tmp_path, tmp_path / "constraints.txt"
    module.VENV_DIRECTORY = tmp_path / "venv"
    module.CONSTRAINTS_PATH.write_text("numpy==1")
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.setattr(
        module.subprocess, "run", lambda command, **_: module.recorded_commands.append(command)
    )
    monkeypatch.setattr(module.shutil, "which", lambda name, path=None: name)
    monkeypatch.setattr(module.venv, "create", lambda directory, **_: directory.mkdir(exist_ok=True))
    return module


def patch_user(monkeypatch, user_id, terminal_input=None):
    stdin = io.StringIO(terminal_input)
    stdin.isatty = lambda: terminal_input is not None
    monkeypatch.setattr("sys.stdin", stdin)
    monkeypatch.setattr("os.geteuid", lambda: user_id, raising=False)


def test_each_extra_is_installed_once_until_the_pins_change(bootstrap):
    for extra in "", "test", "", "test":
        bootstrap.prepare_environment(extra)
    bootstrap.CONSTRAINTS_PATH.write_text("numpy==2")
    bootstrap.prepare_environment("test")
    assert [command[-1] for command in bootstrap.recorded_commands] == [".", ".[test]", ".[test]"]


def test_failed_install_is_retried(bootstrap, monkeypatch):
    def raise_error(command, **_):
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(bootstrap.subprocess, "run", raise_error)
    for _ in range(2):
        with pytest.raises(subprocess.CalledProcessError):
            bootstrap.prepare_environment("")


@pytest.mark.parametrize(
    ("user_id", "terminal_input", "expected_executables"),
    [(0, None, ["apt-get"]), (1000, "y\n", ["sudo"]), (1000, "\n", []), (1000, None, [])],
)
def test_only_root_installs_system_libraries_without_confirmation(
    bootstrap, monkeypatch, capsys, user_id, terminal_input, expected_executables
):
    patch_user(monkeypatch, user_id, terminal_input)
    bootstrap.install_packages(MISSING_LIBRARY)
    install_commands = [command for command in bootstrap.recorded_commands if "libxcb-cursor0" in command]
    assert [command[0] for command in install_commands] == expected_executables
    assert "libxcb-cursor.so.0" in capsys.readouterr().err


def test_missing_libraries_are_only_listed_without_apt(bootstrap, monkeypatch, capsys):
    patch_user(monkeypatch, 0)
    monkeypatch.setattr(bootstrap.shutil, "which", lambda _: None)
    bootstrap.install_packages(MISSING_LIBRARY)
    assert not bootstrap.recorded_commands
    assert "libxcb-cursor.so.0" in capsys.readouterr().err


def test_all_checks_run_and_a_failure_sets_the_exit_status(bootstrap, monkeypatch):
    steps = []
    monkeypatch.setattr(bootstrap, "find_missing_packages", lambda _: {})
    monkeypatch.setattr(bootstrap, "run_step", lambda step, _: steps.append(step) or 3 * ("format" in step))
    assert bootstrap.run_command("check", []) == 3
    assert [Path(step[0]).name for step in steps] == ["ruff", "ruff", "mypy", "lint-imports"]


def test_unknown_command_lists_the_valid_commands():
    process = subprocess.run([sys.executable, SCRIPT_PATH, "fly"], capture_output=True, text=True)
    assert process.returncode == 2
    assert "run,test,check,benchmark,build" in process.stderr


def test_older_python_is_rejected_before_any_command_runs(bootstrap, monkeypatch):
    ast.parse(SCRIPT_PATH.read_text("utf-8"), feature_version=(3, 7))
    monkeypatch.setattr(sys, "version_info", (3, 14, 2))
    monkeypatch.setattr(sys, "version", "3.14.2 (main)")
    with pytest.raises(SystemExit, match=r"requires Python 3\.15 or newer, but .* is 3\.14\.2"):
        bootstrap.main()
    assert not bootstrap.recorded_commands


def test_system_dependency_check_needs_no_installed_package():
    code = "import runpy, sys; runpy.run_path(sys.argv[1])['find_missing_packages']('test')"
    subprocess.run([sys.executable, "-I", "-S", "-c", code, SCRIPT_PATH], check=True)


def test_every_dependency_is_pinned():
    def parse_names(lines):
        return {match[0].lower().replace("_", "-") for line in lines if (match := re.match(r"[\w.-]+", line))}

    project = tomllib.loads((PROJECT_DIRECTORY / "pyproject.toml").read_text("utf-8"))["project"]
    required = parse_names(sum(project["optional-dependencies"].values(), project["dependencies"]))
    assert required <= parse_names(SCRIPT_PATH.with_name("constraints.txt").read_text("utf-8").splitlines())
