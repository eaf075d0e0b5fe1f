from functools import cache

import pytest

from dicelab.i18n import catalog, language
from tests.i18n.catalog_support import write_catalog


@pytest.fixture
def locale_directory(tmp_path, monkeypatch):
    """Replace the shipped catalogs with an empty directory."""
    monkeypatch.setattr(catalog, "LOCALE_DIRECTORY", tmp_path / "locale")
    monkeypatch.setattr(language, "_load_cached_catalog", cache(catalog.load_catalog))
    return tmp_path / "locale"


@pytest.fixture
def small_catalogs(locale_directory):
    write_catalog("de", {"Save": "Speichern", "usage: ": "Aufruf: ", "Variance": "Varianz"})
    write_catalog("es", {"Save": "Guardar"})
    write_catalog(
        "fr",
        {
            "Save": "Enregistrer",
            ("{count} roll", "{count} rolls"): ("{count} a", "{count} de b", "{count} b"),
        },
    )
