"""Generates a Python script that reproduces the statistics and the histogram of a data set."""

import re
from textwrap import wrap

import numpy as np

from dicelab.i18n import use_language
from dicelab.i18n.language import ENGLISH
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.editor import normalize_team_name
from dicelab.presentation.experiment_text import format_experiment_title, get_outcome_name, get_trials_heading
from dicelab.presentation.lab_text import get_data_set_title
from dicelab.probability.arrays import CountArray, OutcomeArray

MAX_LISTED_TRIALS = 200  # more trials are grouped by outcome
_MAX_BIN_COUNT = 40  # for a larger support, the bins cover only the observed range
_MAX_UNIT_BIN_COUNT = 20_000  # covers the sum of any standard dice
_LINE_WIDTH = 100

# The first comment always ends with one of these tags. They are stored names, and are never translated.
_REAL_DICE_TAG = "(real dice)"
_NON_TEAM_TAGS = {DataSetKind.SIMULATION: "(simulated dice)", DataSetKind.EXAMPLE: "(a built-in example)"}
_FIRST_COMMENT = re.compile(r"\s*(?:import numpy as np\s+)?#([^\r\n]*)")

_LISTED_TEMPLATE = """\
n = results.size
mean = {mean}
variance = {variance}
counts, _ = np.histogram(results, bins)"""

_GROUPED_TEMPLATE = """\
n = times.sum()
mean = {mean}
variance = {variance}
counts, _ = np.histogram(results, bins, weights=times)"""

_DEVIATIONS_TEMPLATE = """\
deviations = results - mean
print("deviations:", deviations.round(3).tolist(), " sum:", np.sum({terms}).round(9) + 0)"""

# The import is last, so that the numbers are printed even where matplotlib is not installed.
_HISTOGRAM_TEMPLATE = """\
import matplotlib.pyplot as plt
plt.stairs(counts, bins, fill=True)
plt.gca().set(xlabel={outcome_name!r}, ylabel={y_title!r})
plt.show()"""


@use_language(ENGLISH)
def generate_numpy_script(data_set: DataSet) -> str:
    """Return the script, which is identical in every language."""
    experiment, trial_count = data_set.experiment, data_set.trial_count
    if data_set.ordered_outcomes is not None and trial_count <= MAX_LISTED_TRIALS:
        arrays = _format_array("results", data_set.ordered_outcomes)
        template, mean, variance = (
            _LISTED_TEMPLATE,
            "results.mean()",
            "results.var(ddof=1)  # divides by N - 1",
        )
        terms = "deviations"
    else:
        indices = np.flatnonzero(data_set.counts)
        arrays = _format_array("results", experiment.support.outcomes[indices])
        arrays += _format_array("times", data_set.counts[indices])
        template, mean = _GROUPED_TEMPLATE, "np.average(results, weights=times)"
        variance = "np.sum(times * (results - mean) ** 2) / (n - 1)"
        terms = "times * deviations"
    undefined = f"None  # not defined for N = {trial_count}"
    name, tag = (
        normalize_team_name(get_data_set_title(data_set)),
        _NON_TEAM_TAGS.get(data_set.kind, _REAL_DICE_TAG),
    )
    lines = [
        "import numpy as np",
        "",
        # On the first two lines, a team named "coding: x" would be an encoding declaration.
        f"# {format_experiment_title(experiment)}: {name} {tag}",
        *arrays,
        _format_bins(data_set),
        template.format(
            mean=mean if trial_count else undefined, variance=variance if trial_count > 1 else undefined
        ),
        'print("N:", n, " mean:", mean, " variance:", variance, " counts:", counts.tolist())',
        *([_DEVIATIONS_TEMPLATE.format(terms=terms)] if trial_count else []),
        _HISTOGRAM_TEMPLATE.format(
            outcome_name=get_outcome_name(experiment), y_title=get_trials_heading(experiment)
        ),
    ]
    return "\n".join(lines) + "\n"


def is_non_team_script(text: str) -> bool:
    """Return whether `text` is the script of a simulation or an example, which must not become a team."""
    comment = _FIRST_COMMENT.match(text)
    return bool(comment and comment[1].rstrip().endswith(tuple(_NON_TEAM_TAGS.values())))


def _format_bins(data_set: DataSet) -> str:
    span = data_set.experiment.support.span
    if len(span) > _MAX_BIN_COUNT:
        span = data_set.statistics.observed_range or span[:1]
    if len(span) <= _MAX_UNIT_BIN_COUNT:
        return f"bins = np.arange({span.start}, {span.stop + 1}) - 0.5  # one bar for each whole number"
    width = len(span) // _MAX_BIN_COUNT + 1
    return f"bins = np.arange({span.start}, {span.stop + width}, {width}) - 0.5  # bars of width {width}"


def _format_array(name: str, numbers: OutcomeArray | CountArray) -> list[str]:
    prefix = f"{name} = np.array(["
    statement = f"{prefix}{', '.join(map(str, numbers.tolist()))}])"
    return wrap(statement, _LINE_WIDTH, subsequent_indent=" " * len(prefix))
