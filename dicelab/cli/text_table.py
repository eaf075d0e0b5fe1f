"""Plain text tables with a bounded number of rows."""

from collections.abc import Sequence
from itertools import pairwise

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import format_count, gettext
from dicelab.presentation.binning import OutcomeBins
from dicelab.presentation.experiment_text import get_outcome_name
from dicelab.presentation.formatting import format_range
from dicelab.presentation.table_spec import ColumnSpec, TableSpec
from dicelab.probability.distribution import Distribution
from dicelab.probability.support import Support

_MAX_ROWS = 100
_MERGED_TAIL_PROBABILITY = 1e-4


def format_table(spec: TableSpec) -> str:
    return align_rows([spec.headings, *spec.format_rows()], [column.is_text for column in spec.columns])


def align_rows(rows: Sequence[Sequence[str]], is_left_aligned: Sequence[bool]) -> str:
    """Pad each column to one width. `is_left_aligned` has a flag for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    alignments = ["<" if flag else ">" for flag in is_left_aligned]
    return "\n".join(
        "  ".join(map("{:{}{}}".format, row, alignments, widths, strict=True)).rstrip() for row in rows
    )


def get_row_outcomes(distribution: Distribution) -> list[Support]:
    """Return one outcome per row or, above `_MAX_ROWS`, one row per tail and equal bins in between."""
    support = distribution.support
    edges: Sequence[int] = distribution.listed_outcomes[1:]
    if len(distribution.listed_outcomes) > _MAX_ROWS:
        central = distribution.get_central_range(_MERGED_TAIL_PROBABILITY)
        starts = OutcomeBins.from_span(support, central, _MAX_ROWS - 4).starts
        edges = [*starts, starts[-1] + starts.step]
    indices = sorted({0, *map(support.count_below, edges), len(support)})
    return [support[start:stop] for start, stop in pairwise(indices)]


def create_outcome_column(
    experiment: Experiment, distribution: Distribution, rows: Sequence[Support]
) -> ColumnSpec:
    labels = [format_range(row[0], row[-1]) for row in rows]
    if distribution.is_unbounded and len(rows[-1]) > 1:
        labels[-1] = gettext("{count} or more").format(count=format_count(rows[-1][0]))
    if distribution.is_unbounded_below and len(rows[0]) > 1:
        labels[0] = gettext("{count} or less").format(count=format_count(rows[0][-1]))
    return ColumnSpec("outcome", get_outcome_name(experiment), labels.__getitem__, str)
