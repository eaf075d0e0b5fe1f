import argparse
import ast
import inspect
import re
from pathlib import Path

import pytest
from babel.messages import Catalog

import dicelab
from dicelab.cli.argparse_messages import ARGPARSE_MESSAGES
from dicelab.i18n.catalog import find_catalog_codes
from dicelab.i18n.extraction import find_catalog_errors, read_catalog, update_catalog
from tests.i18n.catalog_support import get_template, write_catalog

_PLURAL_ID = "One roll", "{count} rolls"


def create_template(*message_ids):
    template = Catalog()
    for message_id in message_ids:
        template.add(message_id, locations=[("a.py", None)], auto_comments=["A comment."])
    return template


@pytest.mark.parametrize("code", find_catalog_codes())
def test_shipped_catalog_is_complete(code):
    assert find_catalog_errors(code, get_template()) == [], "run: python -m dicelab.i18n"


def test_extraction_finds_the_same_messages_as_pythons_parser():
    expected_ids = set()
    for path in Path(dicelab.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            name = getattr(getattr(node, "func", None), "id", None)
            if name in ("gettext", "ngettext", "format_plural", "pgettext", "npgettext", "N_"):
                argument = node.args[name.endswith("pgettext")]
                assert not isinstance(argument, ast.BinOp | ast.JoinedStr), f"{path}:{node.lineno}"
                if isinstance(argument, ast.Constant):
                    expected_ids.add(argument.value)
    extracted_ids = {message.id[0] if message.pluralizable else message.id for message in get_template()}
    assert extracted_ids - {""} == expected_ids


def test_argparse_has_each_listed_message():
    nodes = ast.walk(ast.parse(inspect.getsource(argparse)))
    assert set(ARGPARSE_MESSAGES) <= {node.value for node in nodes if isinstance(node, ast.Constant)}


@pytest.mark.parametrize(
    ("translations", "message_id", "expected_error"),
    [
        ({}, "Save", "missing"),
        ({"Save": ""}, "Save", "missing"),
        ({"Save": "a", "Old": "b"}, "Save", "obsolete"),
        ({"Save {name}": "a"}, "Save {name}", "fields"),
        ({"Save {name}": "{name} {other}"}, "Save {name}", "fields"),
        ({"Save {name}": "{name.upper}"}, "Save {name}", "fields"),
        ({"Save {name}": "{name"}, "Save {name}", "unbalanced"),
        ({"at %(name)s": "%(other)s"}, "at %(name)s", "fields"),
        ({_PLURAL_ID: ("a", "")}, _PLURAL_ID, "missing"),
        ({_PLURAL_ID: ("a", "b")}, _PLURAL_ID, "fields"),
        ({_PLURAL_ID: ("a", "{count} b")}, _PLURAL_ID, None),
        ({_PLURAL_ID: ("{count} a", "{count} b")}, _PLURAL_ID, None),
    ],
)
def test_catalog_errors_are_found(locale_directory, translations, message_id, expected_error):
    write_catalog("de", translations)
    errors = find_catalog_errors("de", create_template(message_id))
    assert [error.split()[0].rstrip(":") for error in errors] == [expected_error] * bool(expected_error)


@pytest.mark.parametrize(("code", "expected_errors"), [("de", []), ("fr", []), ("ru", ["fields"])])
def test_singular_may_omit_the_count_unless_a_larger_count_has_its_form(
    locale_directory, code, expected_errors
):
    message_id = "{count} roll", "{count} rolls"
    write_catalog(code, {message_id: ("one", "{count} b", "{count} c")[: Catalog(code).num_plurals]})
    errors = find_catalog_errors(code, create_template(message_id))
    assert [error.split()[0] for error in errors] == expected_errors


def test_decimals_are_fields_so_that_they_follow_the_region():
    exempt_examples = "such as 0.8,", "is not a weight", "IPv4"  # these are always typed with a point
    texts = (str(message.id) for message in get_template())
    texts_with_decimals = [text for text in texts if re.search(r"\d\.\d", text)]
    assert len(texts_with_decimals) == len(exempt_examples)
    assert all(any(example in text for example in exempt_examples) for text in texts_with_decimals)


def test_update_keeps_translations_and_marks_a_reworded_message_fuzzy(locale_directory):
    write_catalog("de", {"Save": "Speichern", "Roll the dice": "Würfeln", "Quit": "Beenden"})
    template = create_template("Save", "Roll the dice.", "5% of {count}")
    update_catalog("de", template)
    assert read_catalog("de")["Save"].string == "Speichern"
    assert find_catalog_errors("de", template) == ["fuzzy: 'Roll the dice.'", "missing: '5% of {count}'"]


def test_update_creates_a_catalog_that_a_second_update_leaves_unchanged(locale_directory):
    contents = []
    for _ in range(2):
        update_catalog("pl", create_template("Save", _PLURAL_ID))
        contents.append((locale_directory / "pl/dicelab.po").read_text("utf-8"))
    assert contents[0] == contents[1]
    assert '#. A comment.\n#: a.py\nmsgid "Save"' in contents[0]
    assert "msgstr[2]" in contents[0]
