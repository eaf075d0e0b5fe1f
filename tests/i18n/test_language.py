import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from dicelab.i18n import compiler, format_count, get_language, gettext, ngettext, set_language, use_language
from dicelab.i18n.catalog import load_catalog
from dicelab.i18n.language import find_language, get_system_tags, negotiate_language, parse_accept_language
from tests.i18n.catalog_support import write_catalog

pytestmark = pytest.mark.usefixtures("small_catalogs")


def test_an_edit_that_keeps_size_and_modification_time_is_loaded():
    path = write_catalog("it", {"Save": "Salva"})
    assert load_catalog("it").gettext("Save") == "Salva"
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b"Salva", b"SALVA"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert load_catalog("it").gettext("Save") == "SALVA"


def test_a_current_compiled_catalog_is_not_compiled_again(monkeypatch):
    load_catalog("de")
    monkeypatch.delattr(compiler, "compile_catalog")
    assert load_catalog("de").gettext("Save") == "Speichern"


@pytest.mark.parametrize("length", [0, 10, 100])
def test_a_truncated_compiled_catalog_is_replaced(locale_directory, length):
    load_catalog("de")
    os.truncate(locale_directory / "de/dicelab.mo", length)
    assert load_catalog("de").gettext("Save") == "Speichern"


def test_a_translation_with_wrong_fields_falls_back_to_english():
    write_catalog("it", {"Saved {name}": "Salvato {nome}", "Open {name}": "Apri {name", "New": "Nuovo"})
    set_language(find_language("it"))
    messages = [gettext(message) for message in ("Saved {name}", "Open {name}", "New", "")]
    assert messages == ["Saved {name}", "Open {name}", "Nuovo", ""]


def test_plural_rule_is_that_of_the_language():
    set_language(find_language("fr"))
    assert [ngettext("{count} roll", "{count} rolls", count)[-1] for count in (0, 1, 2)] == ["a", "a", "b"]


@pytest.mark.parametrize(
    ("header", "expected_code"),
    [
        ("de-AT,de;q=0.9,en;q=0.8", "de"),
        ("en-GB,de;q=0.9", "en"),
        ("en;q=0.2, FR-ca ; q=0.7", "fr"),
        ("pt-BR,de;q=0.1", "de"),
        ("de;q=0,ja", "es"),
        ("*", "es"),
        ("", "es"),
        ("../de,de;q=x", "es"),
    ],
)
def test_accept_language_negotiation(header, expected_code):
    assert negotiate_language(parse_accept_language(header), find_language("es")).code == expected_code


@pytest.mark.parametrize(
    ("environment", "expected_code"),
    [
        ({"LANG": "de_DE.UTF-8"}, "de"),
        ({"LANG": "de_DE.UTF-8", "LC_MESSAGES": "fr_FR@euro"}, "fr"),
        ({"LANG": "de_DE.UTF-8", "LC_ALL": "C.UTF-8"}, "en"),
        ({"LANG": "de_DE.UTF-8", "LANGUAGE": "ca:es"}, "es"),
        ({"LANG": "ja_JP.UTF-8"}, "en"),
    ],
)
def test_system_language_follows_the_environment(monkeypatch, environment, expected_code):
    for name in "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG":
        monkeypatch.setenv(name, environment.get(name, ""))
    assert negotiate_language(get_system_tags()).code == expected_code


def test_process_language_applies_to_other_threads():
    set_language(find_language("de"))
    with ThreadPoolExecutor() as executor:
        assert executor.submit(gettext, "Save").result() == "Speichern"


def test_concurrent_tasks_keep_their_own_language():
    async def translate_message(code):
        with use_language(find_language(code)):
            await asyncio.sleep(0)
            return gettext("Save"), format_count(1000)

    async def translate_concurrently():
        return await asyncio.gather(*map(translate_message, ("es", "en")))

    set_language(find_language("de"))
    assert asyncio.run(translate_concurrently()) == [("Guardar", "1\u202f000"), ("Save", "1,000")]
    assert get_language().name == "Deutsch"
