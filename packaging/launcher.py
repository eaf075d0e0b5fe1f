"""The bundle's entry point: the `dicelab` command, or the part of the smoke test that runs in the bundle."""

import os
import sys
from pathlib import Path

lazy from gui_smoke_test import run_gui_smoke_test

from dicelab.cli import main

if test_directory := os.environ.get("DICELAB_SMOKE_TEST"):
    sys.exit(run_gui_smoke_test(Path(test_directory)))
sys.exit(main())
