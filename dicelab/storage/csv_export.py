"""Exports a data set as CSV that a spreadsheet opens correctly and that imports back unchanged.

Headings and generated team names are stored names, and are never translated.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.rolls import Rolls, Team
from dicelab.presentation.experiment_text import get_stored_outcome_name
from dicelab.progress import ProgressCallback, ignore_progress
from dicelab.storage.atomic_write import write_atomically
from dicelab.storage.experiment_code import EXPERIMENT_HEADING, format_experiment_code

# The importer recognizes these headings, so that trials which no team rolled are not imported as a team.
NON_TEAM_COUNT_HEADINGS = {DataSetKind.SIMULATION: "Simulated count", DataSetKind.EXAMPLE: "Example count"}

_ROWS_PER_CHUNK = 5_000
_SPREADSHEET_VALUE = re.compile(
    r"[\W\d_]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\W*\d", re.I
)


def write_csv(
    path: Path, data_set: DataSet, delimiter: str = ",", progress: ProgressCallback = ignore_progress
) -> None:
    """Write `data_set` as UTF-8 with a byte-order mark, which Excel needs to detect the encoding."""
    chunks = (chunk.encode() for chunk in _generate_chunks(data_set, delimiter, progress))
    write_atomically(path, b"".join([BOM_UTF8, *chunks]))


def _quote_label(text: str) -> str:
    """Quote `text`, with an apostrophe if a spreadsheet would read it as a formula, number or date."""
    escaped = "'" + text if _SPREADSHEET_VALUE.match(text) else text
    return '"' + escaped.replace('"', '""') + '"'


def _generate_chunks(data_set: DataSet, delimiter: str, progress: ProgressCallback) -> Iterator[str]:
    experiment, teams = data_set.experiment, data_set.teams or (_convert_to_tally(data_set),)
    face_column_count = experiment.dice_count if any(team.rolls.has_faces.any() for team in teams) else 0
    has_count_column = data_set.kind in NON_TEAM_COUNT_HEADINGS or not all(
        team.rolls.is_ordered for team in teams
    )
    has_section_column = any(team.section for team in teams)
    headings = [
        "Team",
        get_stored_outcome_name(experiment),
        *(f"Die {index + 1}" for index in range(face_column_count)),
        *[NON_TEAM_COUNT_HEADINGS.get(data_set.kind, "Count")] * has_count_column,
        *["Section"] * has_section_column,
        EXPERIMENT_HEADING,
    ]
    yield delimiter.join(headings) + "\r\n"
    written_count, row_count = 0, sum(len(team.rolls) for team in teams)
    code = format_experiment_code(experiment)
    suffix = delimiter + (f'"{code}"' if {",", ";"} & set(code) else code) + "\r\n"
    for team in teams:
        prefix = _quote_label(team.name) + delimiter
        section = delimiter + _quote_label(team.section) if has_section_column else ""
        for start in range(0, len(team.rolls), _ROWS_PER_CHUNK):
            progress(written_count / row_count)
            chunk = team.rolls.slice_rows(start, start + _ROWS_PER_CHUNK)
            rows = _generate_rows(chunk, face_column_count, has_count_column)
            yield "".join(prefix + delimiter.join(row) + section + suffix for row in rows)
            written_count += len(chunk)


def _convert_to_tally(data_set: DataSet) -> Team:
    experiment, indices = data_set.experiment, np.flatnonzero(data_set.counts)
    name = f"Simulation with seed {data_set.simulation.config.seed}" if data_set.simulation else data_set.name
    outcomes = experiment.support.outcomes[indices]
    return Team(name, Rolls.from_arrays(experiment, outcomes, frequencies=data_set.counts[indices]))


def _generate_rows(rolls: Rolls, face_column_count: int, has_count_column: bool) -> Iterator[list[str]]:
    face_rows = iter(rolls.experiment.get_face_values(rolls.faces).tolist())
    frequencies = [""] * len(rolls) if rolls.frequencies is None else rolls.frequencies.tolist()
    rows = zip(rolls.outcomes.tolist(), rolls.has_faces.tolist(), frequencies, strict=True)
    for outcome, has_faces, frequency in rows:
        faces = map(str, next(face_rows)) if has_faces else [""] * face_column_count
        yield [str(outcome), *faces, *[str(frequency)] * has_count_column]
