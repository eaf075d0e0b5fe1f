"""Files, directories and pasted text as sources of teams. An unreadable one never stops the others."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from dicelab import limits
from dicelab.errors import InputError, quote_text
from dicelab.experiments.experiment import Experiment
from dicelab.i18n import format_count, gettext
from dicelab.importing.extraction import ImportResult
from dicelab.importing.grid import Grid
from dicelab.importing.headings import mask_emails
from dicelab.importing.proposals import propose_mappings
from dicelab.importing.reconciliation import reconcile_tables
from dicelab.importing.segmentation import segment_grid
from dicelab.importing.source import Source
from dicelab.importing.text import decode_text, parse_text
from dicelab.importing.workbook import SIGNATURES, read_workbook
from dicelab.lab.editor import normalize_team_name
from dicelab.lab.team_names import PASTED_TEAM_NAME
from dicelab.number_parsing import get_natural_sort_key
from dicelab.progress import ProgressCallback, ignore_progress, scale_progress
from dicelab.storage import csv_export, hand_in, lab_file, numpy_script

_TEXT_SUFFIXES = ".csv", ".tsv", ".txt", ".dat", ".log", ".md", ".py", ".r", ".m"
SUFFIXES = (*_TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xls", ".ods", lab_file.LAB_SUFFIX)
_NON_TEAM_HEADINGS = frozenset(csv_export.NON_TEAM_COUNT_HEADINGS.values())
_MAX_FILES = 2 * limits.MAX_TEAMS
_DEFAULT_SHEET_TITLE = r"(?i)(sheet|tabelle|feuil|feuille|hoja|foglio|blad|data|rolls|results) ?\d*"


def read_paths(
    paths: Iterable[Path], experiment: Experiment, progress: ProgressCallback = ignore_progress
) -> list[Source]:
    """Read files and directories. Tables hold trials of `experiment`, unless they name their own."""
    paths, sources = list(paths), list[Source]()
    for index, path in enumerate(paths):
        read, label = _read_directory if path.is_dir() else _read_file, path.name or str(path)
        try:
            sources += read(path, experiment, scale_progress(progress, index, len(paths)))
        except InputError as error:
            sources.append(Source(label, ImportResult.from_error(error), path=path))
        except OSError as error:
            message = gettext("It could not be opened: {reason}.").format(reason=error.strerror or error)
            sources.append(Source(label, ImportResult.from_error(message), path=path))
    return sources


def read_text(
    text: str, experiment: Experiment, progress: ProgressCallback = ignore_progress
) -> list[Source]:
    """Read pasted text."""
    origin = Source(gettext("Pasted text"), ImportResult(), PASTED_TEAM_NAME)
    try:
        _validate_size(len(text))
        return _read_text(origin, text, experiment, progress)
    except InputError as error:
        return [replace(origin, result=ImportResult.from_error(error))]


def _validate_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        message = gettext("It is larger than {size} MB, which is the most that one file may hold.")
        raise InputError(message.format(size=format_count(limits.MAX_FILE_BYTES // 10**6)))


def _read_directory(directory: Path, experiment: Experiment, progress: ProgressCallback) -> list[Source]:
    if len(paths := list(islice(_walk_directory(directory), _MAX_FILES + 1))) > _MAX_FILES:
        raise InputError(gettext("It holds more than {count} files.").format(count=format_count(_MAX_FILES)))
    if not (files := [path for path in paths if path.suffix.lower() in SUFFIXES]):
        raise InputError(gettext("It holds no text files, workbooks or lab files."))
    message = gettext("Left out: {name} (not a kind of file that holds rolls).")
    warnings = [message.format(name=quote_text(path.name)) for path in sorted(set(paths) - set(files))]
    skipped = [Source(directory.name, ImportResult(warnings=warnings))] if warnings else []
    return read_paths(files, experiment, progress) + skipped


def _walk_directory(directory: Path) -> Iterator[Path]:
    for path in sorted(directory.iterdir(), key=lambda path: get_natural_sort_key(path.name)):
        if not path.name.startswith((".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")):
            yield from _walk_directory(path) if path.is_dir() and not path.is_symlink() else [path]


def _read_file(path: Path, experiment: Experiment, progress: ProgressCallback) -> list[Source]:
    progress(0)
    name = normalize_team_name(mask_emails(path.stem, "")) or gettext("Imported")
    origin = Source(path.name, ImportResult(), name, path=path)
    if path.suffix.lower() == lab_file.LAB_SUFFIX:
        rosters = lab_file.read_lab(path).rosters.values()
        if not (teams := [team for roster in rosters for team in roster if team.rolls.trial_count]):
            raise InputError(gettext("It holds no real rolls."))
        message = gettext("{team} is left out of the whole class, as it was there.")
        notes = [message.format(team=team.display_name) for team in teams if not team.is_pooled]
        return [replace(origin, result=ImportResult(teams, notes=notes))]
    with path.open("rb") as file:
        _validate_size(len(data := file.read(limits.MAX_FILE_BYTES + 1)))
    if not data.startswith(SIGNATURES):
        return _read_text(origin, decode_text(data), experiment, progress)
    return _read_grids(origin, *read_workbook(data, progress), experiment)


def _read_text(origin: Source, text: str, experiment: Experiment, progress: ProgressCallback) -> list[Source]:
    if hand_in.contains_hand_in_lines(text):
        return [_read_hand_in_lines(origin, text)]
    origin = replace(origin, is_real=not numpy_script.is_non_team_script(text))
    return _read_grids(origin, {"": parse_text(text, progress)}, [], experiment)


def _read_hand_in_lines(origin: Source, text: str) -> Source:
    parsed = hand_in.parse_hand_in_lines(text)
    if not (errors := parsed.errors) and not parsed.teams:
        errors = [gettext("It holds a damaged hand-in line. Ask for it again.")]
    result = ImportResult(parsed.teams, errors, len(errors), parsed.warnings, are_separate=True)
    return replace(origin, result=result)


def _read_grids(
    origin: Source, grids: dict[str, Grid], warnings: list[str], experiment: Experiment
) -> list[Source]:
    """Return a source for each table of one file that no other table of that file explains."""
    if not (grids := {title: grid for title, grid in grids.items() if grid.codes.any()}):
        raise InputError(gettext("It is empty."))
    sources, notes = list[Source](), list[str]()
    for title, grid in grids.items():
        label = gettext("{file}, sheet {sheet}").format(file=origin.label, sheet=quote_text(title))
        sheet = replace(origin, label=label if len(grids) > 1 else origin.label, sheet=title)
        if title and hand_in.contains_hand_in_lines(text := "\n".join(grid.texts)):
            sources.append(_read_hand_in_lines(sheet, text))
            continue
        if not (tables := segment_grid(grid)):
            notes.append(gettext("Left out: sheet {name} (no rolls).").format(name=quote_text(title)))
        for number, table in enumerate(tables, 1):
            label = gettext("{file}, table {number}").format(file=sheet.label, number=number)
            is_real = origin.is_real and _NON_TEAM_HEADINGS.isdisjoint(table.headings)
            source = replace(sheet, label=label if tables[1:] else sheet.label, table=table, is_real=is_real)
            sources.append(source.with_mappings(propose_mappings(table, experiment)))
        warnings, notes = warnings + grid.warnings, notes + grid.notes
    if not (kept := reconcile_tables(sources, warnings)):
        raise InputError(gettext("It holds no numbers."))
    for index, source in enumerate(kept) if len({source.sheet for source in kept}) > 1 else ():
        is_default = re.fullmatch(_DEFAULT_SHEET_TITLE, source.sheet)
        name = mask_emails(f"{origin.default_name} {source.sheet}" if is_default else source.sheet, "")
        kept[index] = replace(source, default_name=normalize_team_name(name) or origin.default_name)
    label = kept[0].label if kept[1:] or len(grids) > 1 else origin.label
    return [replace(kept[0], label=label, file_warnings=warnings, file_notes=notes), *kept[1:]]
