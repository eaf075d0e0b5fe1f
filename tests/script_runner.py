from unittest.mock import patch

import matplotlib.pyplot as plt


def run_script(source):
    """Execute a generated Python script without opening its plot window, and return its variables."""
    variables = {}
    plt.switch_backend("agg")
    with patch.object(plt, "show", plt.close):
        exec(compile(source.encode(), "script.py", "exec"), variables)
    return variables
