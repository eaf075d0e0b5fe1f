"""The command line's JSON, as recorded from version 1.0.0 (commit 20bf4be). Never regenerate the data.

Each simulation is recorded for 36 trials and for two blocks plus 17 trials. The `analyze` commands read
the lab file, autosave, hand-in lines and CSV exports that version 1.0.0 wrote.
"""

import json
from pathlib import Path

import pytest

from dicelab.cli import main

DATA_DIRECTORY = Path(__file__).parent / "data"
RECORDED_OUTPUTS = json.loads((DATA_DIRECTORY / "commands.json").read_text("utf-8"))


def assert_matches_recording(actual, expected, key=""):
    """Compare recursively. Objects may gain keys, except for those that are keyed by result."""
    if isinstance(expected, dict):
        if key in ("counts", "probabilities"):
            assert list(actual) == list(expected), key
        for child_key, expected_value in expected.items():
            assert_matches_recording(actual[child_key], expected_value, child_key)
    elif isinstance(expected, list):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_matches_recording(actual_item, expected_item, key)
    elif isinstance(expected, float):
        assert actual == pytest.approx(expected, rel=1e-11, abs=0), key
    else:
        assert (type(actual), actual) == (type(expected), expected), key


@pytest.mark.parametrize("command", RECORDED_OUTPUTS)
def test_json_output_matches_the_recording(command, capsys, monkeypatch):
    monkeypatch.chdir(DATA_DIRECTORY)
    assert main([*command.split(), "--json"]) == 0
    assert_matches_recording(json.loads(capsys.readouterr().out), RECORDED_OUTPUTS[command])
