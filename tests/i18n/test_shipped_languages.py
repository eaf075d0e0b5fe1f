"""Wording, punctuation and paper size with the shipped catalogs."""

import os
import subprocess
import sys

import pytest

from dicelab.cli import main
from dicelab.errors import InputError, quote_text
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.i18n import set_language
from dicelab.i18n.catalog import LOCALE_DIRECTORY
from dicelab.i18n.language import find_language
from dicelab.lessons.question import parse_prediction
from dicelab.presentation.expression_text import describe_expression
from dicelab.presentation.formatting import format_labeled_value, join_numbers


def extract_pdf_text(path):
    return subprocess.check_output(["pdftotext", "-layout", path, "-"], encoding="utf-8")


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("en", "“x”: 7, 8"),
        ("de", "„x“: 7; 8"),
        ("fr", "«\xa0x\xa0»\xa0: 7\u202f; 8"),
        ("es", "«x»: 7; 8"),
        ("es_MX", "«x»: 7, 8"),
    ],
)
def test_punctuation_follows_the_language(tag, expected):
    set_language(find_language(tag))
    assert format_labeled_value(quote_text("x"), join_numbers(["7", "8"])) == expected


@pytest.mark.parametrize(("tag", "expected"), [("es", "2,5"), ("es_MX", "2.5"), ("de_CH", "2.5")])
def test_example_in_a_message_has_the_separator_of_the_region(tag, expected):
    set_language(find_language(tag))
    with pytest.raises(InputError) as error:
        parse_prediction("x")
    assert expected in str(error.value)


def test_reading_has_german_quotation_marks_and_a_singular_in_words():
    set_language(find_language("de"))
    expression = ExpressionExperiment.from_text("let a = 4W6dl1; max(a)").expression
    assert describe_expression(expression) == "„a“ sei 4 Würfel ohne den niedrigsten Wert; Maximum über „a“"


@pytest.mark.parametrize(("code", "expected"), [("de", "Erwartungswert"), ("fr", "Espérance")])
def test_mean_of_a_distribution_is_its_expected_value(capsys, code, expected):
    assert main(["exact", "sum", "--language", code]) == 0
    assert expected in capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "headings"),
    [
        ("de", ["Abweichung", "Möglichkeiten", "Wahrscheinlichkeit"]),
        ("es", ["Desviación", "Frecuencia", "Probabilidad"]),
    ],
)
def test_worksheet_headings_are_whole_words(qapp, tmp_path, code, headings):
    path = tmp_path / "out.pdf"
    assert main(["worksheet", "sum", "--output", str(path), "--language", code]) == 0
    lines = [line.split() for line in extract_pdf_text(path).splitlines()]
    assert any(words.count(headings[0]) == 3 for words in lines)
    assert [headings[1]] in lines
    assert [headings[2]] in lines


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not take the region from LANG")
@pytest.mark.parametrize(("locale_name", "paper"), [("es_MX.UTF-8", "(letter)"), ("es_ES.UTF-8", "(A4)")])
def test_system_locale_selects_the_language_and_the_paper(tmp_path, locale_name, paper):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("LANG", "LC_"))}
    subprocess.run(
        [sys.executable, "-m", "dicelab", "worksheet", "sum", "--output", path := tmp_path / "out.pdf"],
        env=environment | {"LANG": locale_name},
        cwd=LOCALE_DIRECTORY.parents[1],
        capture_output=True,
        check=True,
    )
    assert "Suma de 2 dados" in extract_pdf_text(path)
    assert paper in subprocess.check_output(["pdfinfo", path], encoding="utf-8")
