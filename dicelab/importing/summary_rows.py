"""Explaining the rows of a table that hold no data: examples, totals and statistics."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.importing import cells, costs
from dicelab.importing.cells import Indexes, Kind
from dicelab.importing.headings import Heading, classify_heading, has_number, matches_heading
from dicelab.importing.table import Table

_TOTAL_LABEL = r"SUM|SECTION|n|COUNT|LOWEST|HIGHEST|NUMBER \w+"


def remove_non_data_rows(table: Table, experiment: Experiment) -> Table:
    """Return `table` without its examples, totals and statistics, with a warning for each."""
    is_text = table.kinds == Kind.TEXT
    is_removed, is_total = np.zeros((2, table.row_count), bool)
    for column in np.flatnonzero(is_text.any(axis=0))[:4].tolist():
        codes, is_leading = table.codes[:, column], (table.kinds[:, :column] < Kind.SEQUENCE).all(axis=1)
        for code in (label_codes := np.unique(codes[is_text[:, column]])[:20_000].tolist()):
            label_type = classify_heading(label := table.grid.texts[code].split(":")[0])
            if label.isalpha() and len(label) == 1 and (label in "pP" or len(label_codes) > 5):
                continue  # team N
            if label_type is Heading.EXAMPLE:
                is_removed |= codes == code
            elif label_type is Heading.STATISTIC:  # on adjacent rows, it is the name of a team
                is_team = (np.diff(np.flatnonzero(codes == code)) == 1).any()
                is_removed |= (codes == code) & is_leading & ~is_team
            elif label_type is Heading.TOTAL or (matches_heading(label, _TOTAL_LABEL) and table.has_header):
                is_total |= (codes == code) & is_leading
            elif matches_heading(label, _TOTAL_LABEL):  # "Count" may label the second row of a tally
                is_total |= (codes == code) & is_leading & (np.arange(len(codes)) > 1)
    is_total &= not (is_removed | is_total).all()  # in "Sum: 7, 8", the label is that of the data
    is_removed |= is_total
    rows = np.flatnonzero((table.kinds > Kind.MISSING).any(axis=1) & ~is_removed)
    # The last row is plainly data if its first cell is a known name, an index or a result.
    first = table.values[rows[-1:], 0]
    is_repeated = is_text[rows[-1:], 0].any() and table.codes[rows[-1], 0] in table.codes[rows[:-1], 0]
    is_indexed = np.isfinite(first).all() and cells.is_running(table.values[rows, 0])
    is_data = is_repeated or is_indexed or cells.is_outcome(experiment, first).any()
    last_rows = [] if is_data else rows[1:][-12:].tolist()
    summary_rows: list[int] = []
    for row in last_rows:
        above = rows[(rows < row) & ~np.isin(rows, summary_rows)]
        summary_rows += [row] if _is_summary_row(table, above, row, experiment) else []
    is_removed[list(takewhile(summary_rows.__contains__, reversed(last_rows)))] = True
    if not is_removed.any():
        return table
    warnings = tuple(table.grid.format_omission(positions) for positions in table.positions[is_removed][:20])
    totals = table.positions[is_total.argmax()] if is_total.sum() == 1 else None
    return replace(table.select_rows(~is_removed), warnings=warnings, total_positions=totals)


def _is_summary_row(table: Table, above: Indexes, row: int, experiment: Experiment) -> bool:
    """Return whether `row`, near the end of the table and with no known label, summarizes those `above`."""
    is_number, label = np.isfinite(table.values[row]), table.get_text(row, 0)
    numbers, earlier = table.values[row, is_number], table.values[above][:, is_number]
    has_label = table.kinds[row, 0] == Kind.TEXT and table.codes[row, 0] not in table.codes[above, 0]
    if not numbers.size or (has_label and has_number(label)):
        return False
    is_keyed = cells.is_increasing(table.values[above, 0], 2) and np.isnan(table.values[row:, 0]).all()
    is_short = len(numbers) == 1 and np.isfinite(table.values[above]).sum(axis=1).min() > 2
    is_remark = is_short and (label.islower() or matches_heading(label, r"MIN|MAX|TARGET.*|doubles"))
    is_misshapen = (is_keyed and len(above) > 2) or is_remark or np.isnan(earlier).all()
    if has_label and len(label) > 1 and is_misshapen:
        return True  # a word under keys, or one number under long lists
    if classify_heading(label) is Heading.EXTREME:
        return len(above) > 1 and any((each.reduce(earlier) == numbers).all() for each in (np.fmax, np.fmin))
    is_set_apart = is_keyed or (not label and table.kinds[above, 0].min() == Kind.TEXT)
    is_improbable = costs.get_results_cost(experiment, numbers) > (2 if has_label else 3) * costs.MARGIN
    is_improbable &= len(numbers) > 1 or not cells.is_outcome(experiment, numbers).all()
    is_new = (earlier != numbers).all(axis=0).mean() >= 0.5  # a row of zeros is the total of others by chance
    totals = np.nansum(earlier, axis=0)
    formulas = totals, totals / np.isfinite(earlier).sum(axis=0).clip(1)
    is_match = any((abs(formula - numbers) <= 0.051).mean() >= 0.8 for formula in formulas)
    return bool(is_match and len(above) > 1 and (is_set_apart or (is_improbable and is_new)))
