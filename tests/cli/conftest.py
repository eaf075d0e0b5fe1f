import json
import shlex

import pytest

from dicelab.cli import main


@pytest.fixture
def run_cli(capsys):
    def run_command(command, expected_status=0):
        assert main(shlex.split(command)) == expected_status
        output = capsys.readouterr()
        if expected_status:
            assert not output.out
            return output.err
        return json.loads(output.out) if "--json" in command else output.out

    return run_command
