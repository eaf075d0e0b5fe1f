"""Behavior that needs a subprocess: imports, pipes, terminals and Ctrl+C."""

import json
import os
import signal
import subprocess
import sys

import pytest

DICELAB = [sys.executable, "-m", "dicelab"]
requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and pipes")


@pytest.mark.parametrize("command", ["exact sum", "simulate sum --trials 100"])
def test_commands_need_no_qt_and_no_utf8_console(command):
    process = subprocess.run(
        [sys.executable, "-X", "importtime", *DICELAB[1:], *command.split()],
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "35/6 ≈ 5.8333" in process.stdout
    assert "numpy" in process.stderr
    assert "PySide6" not in process.stderr


@pytest.mark.parametrize(
    "command",
    [
        "compare 4d6dl1 tenzi-game",
        "sample d6! --samples 10 --event 7",
        "power d2 --weights 1,9 --json",
        "analyze rolls.csv --report report.pdf",
        "worksheet sum --output worksheet.pdf",
    ],
)
def test_commands_resolve_their_deferred_imports(command, tmp_path):
    (tmp_path / "rolls.csv").write_text("die 1,die 2\n3,4\n6,1\n")
    arguments = [tmp_path / word if "." in word else word for word in command.split()]
    assert subprocess.run([*DICELAB, *arguments], capture_output=True, text=True).returncode == 0


@requires_posix
@pytest.mark.parametrize("command", ["exact sum", "exact sum --dice 200 --json", "--help"])
def test_a_closed_pipe_is_no_error(command):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    buffered_environment = {**os.environ, "PYTHONUNBUFFERED": ""}
    process = subprocess.run(
        [*DICELAB, *command.split()],
        stdout=write_descriptor,
        stderr=subprocess.PIPE,
        env=buffered_environment,
    )
    os.close(write_descriptor)
    assert (process.returncode, process.stderr) == (0, b"")


@requires_posix
def test_a_terminal_shows_progress_and_ctrl_c_prints_what_was_done():
    master_descriptor, slave_descriptor = os.openpty()
    with subprocess.Popen(
        [*DICELAB, "simulate", "sum", "--trials", "1e12", "--json"],
        stdout=subprocess.PIPE,
        stderr=slave_descriptor,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.default_int_handler
        ),  # background jobs ignore it
    ) as process:
        os.close(slave_descriptor)
        try:
            progress_output = os.read(master_descriptor, 1000)
            process.send_signal(signal.SIGINT)
            summary = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
            os.close(master_descriptor)
    assert b"0%" in progress_output
    assert process.returncode == 130
    assert 0 < summary["n"] == sum(summary["counts"].values()) < 10**12
