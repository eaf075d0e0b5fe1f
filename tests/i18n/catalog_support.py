"""Writes catalogs for tests."""

from functools import cache

from babel.messages import Catalog
from babel.messages.pofile import write_po

from dicelab.i18n.catalog import get_source_path
from dicelab.i18n.extraction import extract_messages

get_template = cache(extract_messages)


def write_catalog(code, translations):
    """Write the `.po` file of `code`. `translations` is a `Catalog`, or maps message IDs to strings."""
    if isinstance(catalog := translations, dict):
        catalog = Catalog(code, fuzzy=False)
        for message_id, string in translations.items():
            catalog.add(message_id, string)
    path = get_source_path(code)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalog, width=0)
    return path
