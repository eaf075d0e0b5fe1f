"""A lab state together with its link to a lab file."""

import re
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from dicelab.errors import InputError
from dicelab.experiments import EXPERIMENT_TYPES
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.gallery import DEFAULT_EXPRESSION_TEXT
from dicelab.i18n import gettext
from dicelab.lab.editor import LabSettings, LabState
from dicelab.storage.lab_file import decode_lab, read_lab_bytes, write_lab
from dicelab.storage.lab_schema import OriginRecord


class DocumentSnapshot(NamedTuple):
    state: LabState
    origin: OriginRecord = OriginRecord()

    @property
    def path(self) -> Path | None:
        return Path(parse_file_url(self.origin.url)) if self.origin.url else None

    @property
    def title(self) -> str:
        return self.path.stem if self.path else gettext("Untitled")

    def is_file_unchanged(self) -> bool:
        """Return whether the lab file exists with the content that was last read or written."""
        try:
            return (
                self.path is not None and sha256(read_lab_bytes(self.path)).hexdigest() == self.origin.digest
            )
        except InputError:
            return False

    def has_unsaved_work(self) -> bool:
        """Return whether the lab differs from its file, or has rolls that no unchanged file holds."""
        is_file_outdated = bool(self.origin.url) and self.origin.modified
        return is_file_outdated or (self.state.real_roll_count > 0 and not self.is_file_unchanged())


def read_document(path: Path) -> DocumentSnapshot:
    """Read the lab file at `path`. A template is not linked to its file, so Save cannot overwrite it."""
    data = read_lab_bytes(path)
    lab = decode_lab(data, path.name)
    return DocumentSnapshot(lab.state, OriginRecord() if lab.is_template else _create_origin(path, data))


def write_document(path: Path, state: LabState, *, is_template: bool) -> OriginRecord:
    return _create_origin(path, write_lab(path, state, is_template=is_template))


def _create_origin(path: Path, data: bytes) -> OriginRecord:
    return OriginRecord(path.resolve().as_uri(), sha256(data).hexdigest())


def parse_file_url(url: str) -> str:
    """Return the path in a file `url`.

    `QUrl` drops UNC hosts such as `wsl$` and `host@SSL`, and `Path.from_uri` drops this machine's name.
    """
    parts = urlsplit(url)
    path = f"//{parts.netloc}{parts.path}" if parts.netloc else re.sub(r"^/(?=[A-Za-z]:/)", "", parts.path)
    return unquote(path, errors="surrogateescape")


def have_equal_settings(first: LabSettings, second: LabSettings) -> bool:
    """Compare settings, ignoring those that only record which tab or team was selected."""
    defaults = {kind(kind.default_dice_count) for kind in EXPERIMENT_TYPES.values()} | {
        experiment
        for experiment in (*first.recent_experiments, *second.recent_experiments)
        if isinstance(experiment, ExpressionExperiment) and experiment.text == DEFAULT_EXPRESSION_TEXT
    }
    first_values, second_values = (
        (
            replace(settings, recent_experiments=(), current_teams={}),
            set(settings.recent_experiments) - defaults,
        )
        for settings in (first, second)
    )
    return first_values == second_values
