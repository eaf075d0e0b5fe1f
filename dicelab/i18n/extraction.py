"""Extracts the messages from the source code, and updates and checks the catalogs against them."""

import io
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

import dicelab
from dicelab.i18n.catalog import get_source_path
from dicelab.i18n.compiler import find_translation_error

_KEYWORDS = {
    "gettext": None,
    "N_": None,
    "ngettext": (1, 2),
    "format_plural": (1, 2),
    "npgettext": ((1, "c"), 2, 3),
    "pgettext": ((1, "c"), 2),
}
_FIELD_COMMENTS = {
    "{dice}": "{dice} includes its noun, as in “2 dice”.",
    "{trials}": "{trials} is “36 rolls” or “1 game”. It cannot be inflected.",
    "{teams}": "{teams} is “3 teams” or a list of team names.",
    "{experiment}": "{experiment} is a title, such as “Sum of 2 dice”.",
    "{frequency}": "{frequency} is “about 1 time in 250” or “about 38% of the time”.",
    "{p_equation}": "{p_equation} is “p = 0.04”.",
}
_HEADER_COMMENT = "# Dice Lab in {name}. dicelab/README.md describes how to update this file."


def extract_messages() -> Catalog:
    """Return all messages in source order, with their files and `# Translators:` comments."""
    template, package_directory = Catalog(), Path(dicelab.__file__).parent
    for path in sorted(package_directory.rglob("*.py"), key=Path.as_posix):
        if path.parent == Path(__file__).parent:  # looks up only the entries that compilation adds
            continue
        location = path.relative_to(package_directory).as_posix(), 0
        for _, message_id, comments, context in extract_from_file(
            "python", path, _KEYWORDS, ["Translators:"], strip_comment_tags=True
        ):
            text = message_id if isinstance(message_id, str) else message_id[1]
            comments += [comment for field, comment in _FIELD_COMMENTS.items() if field in text]
            template.add(message_id, locations=[location], auto_comments=comments, context=context)
    return template


def read_catalog(code: str) -> Catalog:
    return read_po(io.BytesIO(get_source_path(code).read_bytes()), locale=code, abort_invalid=True)


def update_catalog(code: str, template: Catalog) -> None:
    """Create or update the `.po` file of `code`. A reworded message keeps its translation, marked fuzzy."""
    path = get_source_path(code)
    if path.exists():
        catalog = read_catalog(code)
    else:
        catalog = Catalog(code, project="Dice Lab", version=dicelab.__version__, fuzzy=False)
        catalog.header_comment = _HEADER_COMMENT.format(name=Locale.parse(code).english_name)
        catalog.last_translator = catalog.language_team = catalog.msgid_bugs_address = "none"
        catalog.revision_date = catalog.creation_date
    catalog.update(template, update_creation_date=False)
    for message in catalog:
        message.flags &= {"fuzzy"}  # Babel mistakes '5% of' for a printf field; the fields are checked here
    write_po(output := io.BytesIO(), catalog, width=0, ignore_obsolete=True, include_lineno=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(output.getvalue())


def find_catalog_errors(code: str, template: Catalog) -> list[str]:
    """Describe each message of `code` that is missing, fuzzy or obsolete, or whose fields differ."""
    catalog = read_catalog(code)
    errors = [f"obsolete: {message.id!r}" for message in catalog.obsolete.values()]
    errors += [
        f"obsolete: {message.id!r}"
        for message in catalog
        if message.id and template.get(message.id, message.context) is None
    ]
    for expected in filter(lambda message: message.id, template):
        message = catalog.get(expected.id, expected.context)
        if not message or message.id != expected.id:
            errors.append(f"missing: {expected.id!r}")
        elif error := find_translation_error(message, catalog.plural_expr):
            errors.append(f"{error}: {expected.id!r}")
    return errors
