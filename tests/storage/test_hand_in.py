import re
import textwrap
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelab.experiments import create_experiment
from dicelab.importing.sources import read_text
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.storage.hand_in import format_hand_in_line, parse_hand_in_lines
from tests.team_strategies import teams

SUM = create_experiment("sum")
OWLS = Team("Owls", Rolls.from_rolls(SUM, [Roll(7), Roll(7, (3, 4)), Roll(11)]))
LINE = 'Dice Lab rolls: "Owls", sum 2d6, N=3: 7 3+4 11 end'


def wrap_line(line, prefix=""):
    lines = textwrap.wrap(line, 14, break_long_words=False, break_on_hyphens=False)
    return "\r\n".join(prefix + each for each in lines)


def apply_autocorrection(line):
    text = re.sub(r'"([^"]*)"', r"“\1”", line)
    return text.replace("'", "’").replace("--", "—").replace(" - ", " – ").replace("...", "…")


TRANSPORTS = [
    str,
    wrap_line,
    apply_autocorrection,
    lambda line: wrap_line(line, "> > "),
    lambda line: line.replace(" ", "\u00a0"),
    lambda line: f"[10:02] Ann: here are ours! {line}. See you at 11",
    lambda line: f"**{line}**",
    lambda line: f"```\n{line}\n```",
    lambda line: re.sub(r"([+.!#-])", r"\\\1", line),
    lambda line: re.sub(r"<[^>]*>|[*_~`]", "", line),
    lambda line: '2026/09/14,"' + line.replace('"', '""') + '"',
]


def test_the_line_is_short_and_readable():
    assert format_hand_in_line(OWLS) == LINE
    game = Team(
        "Ann & Bo", Rolls.from_arrays(create_experiment("tenzi-game"), [14, 9, 20], frequencies=[2, 1, 0])
    )
    assert format_hand_in_line(game) == 'Dice Lab rolls: "Ann & Bo", tenzi-game 10d6 keep, N=3: 14x2 9x1 end'


@settings(max_examples=300)
@given(teams, st.sampled_from(TRANSPORTS))
def test_any_team_survives_chat_and_email(team, transport):
    result = read_text(transport(format_hand_in_line(team)), create_experiment("max", 7))[0].result
    assert (result.teams, result.errors) == ([team], [])


@pytest.mark.parametrize("kept_length", range(1, len(LINE)))
def test_a_line_truncated_anywhere_is_refused(kept_length):
    assert not read_text(LINE[:kept_length], SUM)[0].result.teams


@pytest.mark.parametrize("lost_length", range(1, len(LINE) - 5))
def test_a_line_without_its_start_needs_confirmation(lost_length):
    assert not read_text(LINE[lost_length:], SUM)[0].is_plain


def test_a_truncated_line_does_not_use_the_end_of_the_next():
    result = parse_hand_in_lines(f"{LINE.replace('Owls', 'Foxes')[:-5]}\n{LINE}\n{LINE[20:]}")
    assert result.teams == [OWLS]
    assert result.errors == [
        "The line of “Foxes” is refused. It says N=3 but has no “end”. Ask for it again.",
        "A line is refused. Its start is missing. Ask for it again.",
    ]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("7 3+4", "7", "says N=3 but holds 2"),
        ("11", "13", "“13” is not a possible result"),
        ("3+4", "3+7", "“3+7” is not a possible result"),
        ("11", "… 11", "changed at “…”"),
        ("11", "11x1", "mixes a tally"),
        ("sum", "product", "no experiment “product”"),
        ("2d6", "900d6", "from 1 to 200"),
    ],
)
def test_a_changed_line_is_refused_with_its_reason(old, new, reason):
    result = parse_hand_in_lines(LINE.replace(old, new))
    assert not result.teams
    assert reason in result.errors[0]


def test_rolls_typed_beside_the_lines_give_a_warning():
    result = parse_hand_in_lines(f"{LINE}\nFoxes here, our app broke: 7, 8, 3, 11, 6, 6, 9")
    assert result.teams == [OWLS]
    assert "7, 8, 3, 11" in result.warnings[0]


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_the_id_and_revision_survive_chat_and_email(transport):
    line = format_hand_in_line(replace(OWLS, persistent_id="3f9a2c71be04", revision=36))
    assert line == f"{LINE} (id 3f9a2c71be04, rev 36)"
    result = parse_hand_in_lines(transport(line))
    assert [(team, team.persistent_id, team.revision) for team in result.teams] == [
        (OWLS, "3f9a2c71be04", 36)
    ]
    assert result.errors + result.warnings == []


def test_a_truncated_id_or_revision_is_ignored():
    suffix = " (id 3f9a2c71be04, rev 36)"
    for length in range(len(suffix)):
        (team,) = parse_hand_in_lines(LINE + suffix[:length]).teams
        assert (team, team.persistent_id, team.revision) == (OWLS, "", 0)
