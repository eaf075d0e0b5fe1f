"""The `--language` option and the Language menu."""

import subprocess
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QDate, QTranslator
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from dicelab.cli import main
from dicelab.gui.shell import startup
from dicelab.gui.shell.language import install_language
from dicelab.i18n import get_language
from dicelab.i18n.catalog import LOCALE_DIRECTORY, compile_catalogs, find_catalog_codes


@pytest.mark.parametrize(
    "command",
    [
        "--language de exact sum",
        "exact --language=de sum",
        "exact sum --lang DE",
        "--language es exact sum --language de_AT",
    ],
)
def test_option_is_accepted_at_any_position(small_catalogs, capsys, command):
    assert main(command.split()) == 0
    output = capsys.readouterr().out
    assert "Varianz" in output
    assert "0,027778" in output


@pytest.mark.parametrize("arguments", [["--language", "xx"], ["exact", "sum", "--language"]])
def test_unknown_language_is_refused_with_the_choices(small_catalogs, capsys, arguments):
    assert main(arguments) == 2
    assert "one of en, de, es, fr" in capsys.readouterr().err


def test_option_overrides_the_system_language(small_catalogs, capsys, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de")
    for arguments, expected in ([], "Varianz"), (["--language", "en"], "Variance"):
        main(["exact", "sum", *arguments])
        assert expected in capsys.readouterr().out


def test_argparse_texts_are_translated(small_catalogs, capsys):
    with pytest.raises(SystemExit):
        main(["--help", "--language", "de"])
    assert capsys.readouterr().out.startswith("Aufruf: dicelab")


def test_option_reaches_the_window(small_catalogs, monkeypatch, tmp_path):
    monkeypatch.setattr(startup, "run_application", lambda paths, **options: (paths, options["language_tag"]))
    assert main([str(tmp_path), "--language", "fr"]) == ([tmp_path], "fr")


def test_menu_choice_applies_at_the_next_start_and_keeps_the_rolls(small_catalogs, app, qapp):
    app.type_keys("7\n")
    (menu,) = (menu for menu in app.window.findChildren(QMenu) if menu.title() == "Language")
    menu.aboutToShow.emit()
    actions = {action.text(): action for action in menu.actions()}
    assert list(actions) == ["Same as System", "English", "Deutsch", "Español", "Français"]
    actions["Deutsch"].trigger()
    assert "next time it starts" in app.notices[-1]
    assert (get_language().code, app.team_outcomes) == ("en", [[7]])
    try:
        install_language(qapp, None)
        assert get_language().code == "de"
        assert QKeySequence("Ctrl+S").toString(QKeySequence.SequenceFormat.NativeText) in ("Strg+S", "⌘S")
        install_language(qapp, "en")
        assert get_language().code == "en"
    finally:
        for translator in qapp.findChildren(QTranslator):
            qapp.removeTranslator(translator)


@pytest.mark.parametrize("code", ["en", *find_catalog_codes()])
def test_start_up_does_not_import_babel(code):
    compile_catalogs()
    script = (
        f"import sys; from dicelab.cli import main; main(['exact', 'sum', '--language', '{code}']);"
        "import dicelab.gui.shell.main_window; sys.exit('babel' in sys.modules)"
    )
    root = LOCALE_DIRECTORY.parents[1]
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, cwd=root).returncode == 0


def test_report_date_follows_the_language_and_not_the_system(small_catalogs, qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "dicelab.gui.report.output.QDate", SimpleNamespace(currentDate=lambda: QDate(2026, 3, 5))
    )
    (rolls_path := tmp_path / "rolls.txt").write_text("7 8 9")
    assert main(["analyze", str(rolls_path), "--report", str(tmp_path / "out.pdf"), "--language", "de"]) == 0
    assert "5 März 2026" in subprocess.check_output(
        ["pdftotext", tmp_path / "out.pdf", "-"], encoding="utf-8"
    )
