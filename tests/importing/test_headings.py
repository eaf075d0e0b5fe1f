"""The meaning of headings, and the vocabulary behind it."""

from collections import Counter

import pytest

from dicelab.importing.headings import VOCABULARY, Heading, classify_heading, parse_numbered_headings


def test_each_word_of_the_vocabulary_has_one_meaning_and_no_accent():
    words = " ".join([*VOCABULARY["words"].values(), *VOCABULARY["numbers"]]).split()
    assert [word for word, count in Counter(words).items() if count > 1] == []
    assert [word for word in words if not (word.isascii() and word == word.lower())] == ["σ", "×"]


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        (Heading.TEAM, "Team|Group name|Nom de l'équipe|Nombre del equipo|Gruppe Nr."),
        (Heading.PERSON, "First name|What is your name?|Prénom|Email Address"),
        (Heading.SECTION, "Class period|Which block are you in?|Klasse"),
        (Heading.INDEX, "Trial|Roll #|Wurf-Nr.|Numéro du lancer"),
        (Heading.RESULT, "Sum of the two dice|Augensumme|Vos lancers|Sum (e.g. 7)"),
        (Heading.COUNT, "Frequency|How many 7s?|Sixes|Sum of 2|Sechser|⚄"),
        (Heading.NUMBERED_DIE, "Die 1|Dé 2|Second die|Würfel_3"),
        (Heading.NUMBERED_ROLL, "Roll 1|Sum 2|3rd|1er|4. Wurf"),
        (Heading.STATISTIC, "Expected frequency|Std dev|Mittelwert|%"),
        (Heading.EXAMPLE, "e.g. Jo|z.B. Jo|Mr Lee (demo)"),
        (Heading.UNKNOWN, "Mean Girls|Rolling Stones|Dev|first"),
    ],
)
def test_headings_are_classified(expected, texts):
    assert {text: classify_heading(text) for text in texts.split("|")} == dict.fromkeys(
        texts.split("|"), expected
    )


@pytest.mark.parametrize("texts", [["Twos", "Threes"], ["1. How many 2s of 40?", "2. How many 3s of 40?"]])
def test_the_result_in_a_heading_is_its_last_varying_number(texts):
    (first_wording, first), (second_wording, second) = parse_numbered_headings(texts).values()
    assert (first, second, first_wording) == (2, 3, second_wording)
