"""Finds, compiles and loads the catalogs in `resources/locale/LANGUAGE/`."""

import io
import os
import struct
import zlib
from contextlib import suppress
from gettext import GNUTranslations
from pathlib import Path

from dicelab.resource_paths import RESOURCE_DIRECTORY

LOCALE_DIRECTORY = RESOURCE_DIRECTORY / "locale"


def get_source_path(code: str) -> Path:
    return LOCALE_DIRECTORY / code / "dicelab.po"


def find_catalog_codes() -> list[str]:
    """Return the code of each language that has a catalog, such as 'de' or 'pt_BR'."""
    return sorted(path.parent.name for path in LOCALE_DIRECTORY.glob("*/dicelab.po"))


def load_catalog(code: str) -> GNUTranslations:
    """Load the `.mo` file of `code`. Compile it first if it is missing or its source has changed."""
    source_path = get_source_path(code)
    source, compiled_path = source_path.read_bytes(), source_path.with_suffix(".mo")
    checksum = str(zlib.crc32(source))  # installers do not preserve modification times
    with suppress(OSError, struct.error), compiled_path.open("rb") as file:
        translations = GNUTranslations(file)
        if translations.pgettext("metadata", "checksum") == checksum:
            return translations
    from dicelab.i18n.compiler import compile_catalog  # importing Babel takes about 50 ms

    compiled = compile_catalog(source, code, checksum)
    with suppress(OSError):  # a read-only checkout compiles at each start
        temporary_path = compiled_path.with_suffix(f".{os.getpid()}.mo")
        temporary_path.write_bytes(compiled)
        temporary_path.replace(compiled_path)
    return GNUTranslations(io.BytesIO(compiled))


def compile_catalogs() -> None:
    """Bring every `.mo` file up to date."""
    for code in find_catalog_codes():
        load_catalog(code)
