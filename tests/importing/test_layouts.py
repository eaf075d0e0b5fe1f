"""Text in every layout, and the reading that it must get. The experiment is two-dice sums unless stated."""

from collections import Counter

import pytest

from dicelab.cli.import_options import apply_options
from dicelab.experiments import create_experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.importing.mapping import Layout
from dicelab.importing.sources import read_text

SUMS, ONE_DIE, MIN_OF_3 = create_experiment("sum"), create_experiment("sum", 1), create_experiment("min")
TENZI, GAME = create_experiment("tenzi"), create_experiment("tenzi-game")
SIX_COUNTS = {1: 6, 2: 5, 3: 4, 4: 6, 5: 3, 6: 6}
PAIR_COUNTS = "\n".join(
    ",".join(str(100 * first + second) for second in range(1, 7)) for first in range(1, 7)
)


def read_source(text, experiment):
    (source,) = read_text(text, experiment)
    return source


def get_contents(source):
    """Return each team's results in order, or its counts if it is a tally."""

    def get_data(rolls):
        counts = zip(rolls.experiment.support, rolls.counts.tolist(), strict=True)
        return rolls.outcomes.tolist() if rolls.is_ordered else {key: count for key, count in counts if count}

    return {team.name: get_data(team.rolls) for team in source.result.teams}


def apply_layout(source, layout):
    (settled,) = apply_options([source], Layout(layout), ())
    assert not settled.question
    return settled


def assert_accepted(source):
    assert (source.question, list(source.result.errors)) == ("", [])


def get_faces(source):
    return source.result.teams[0].rolls.faces.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "dice = [4, 6, 12,\n 7]",
        "dice = [4, 6, 12,\n 7",
        "x <- c(4, 6, 12, 7) # 4 rolls",
        "x <- c(4L, 6L, 12L, 7L)\nmean(x)",
        "import numpy as np\n# Lab 1\nd = np.array([4, 6,  # Monday\n  12, 7,])\nprint(d.mean())",
        "[1]  4  6 12\n[4]  7",
        "[ 4  6 12  7]",
        '["4", "6", "12", "7"]',
        "4 6 12 7",
        "4, 6, 12, 7,",
        "4, 6, 12,\n7",
        "4;6;12;7",
        "4\t6\t12\t7",
        "4, 6 12, 7",
        "4\r6\r\r12\r7",
        "4.0\n6.00\n1.2e1\n７",
        "Dice Lab rolls:\n4\n6\n12\n7",
        "Dice sum\n4\n6\n12\n7",
        "Lab 1 results\n4 6 12 7",
        "Sum\n(pips)\n4\n6\n12\n7",
        "# our rolls: 1 2 3\n4\n6\n12\n7",
        "```csv\nSum\n4\n6\n12\n7\n```",
        "| Roll | Sum |\n|---|---|\n| 1 | 4 |\n| 2 | 6 |\n| 3 | 12 |\n| 4 | 7 |",
        "Roll,Sum\n1,4\n2,6\n3,12\n4,7",
        "Roll Sum\n1 4\n2 6\n3 12\n4 7",
        "N,Sum\n1,4\n2,6\n3,12\n4,7",
        "Versuch;Summe\n1;4\n2;6\n3;12\n4;7",
        "Sum,Roll\n4,1\n6,2\n12,3\n7,4",
        "Roll,Sum\n1,4\n2,6\n3,12\n4,7\n5,\n6,",
        "#,Sum\n1,4\n2,6\n5,12\n6,7",
        ",sum\n0,4\n1,6\n2,12\n3,7",
        "1,4\n2,6\n3,12\n4,7",
        "1. 4\n2. 6\n3. 12\n4. 7",
        "Roll 1: 4\nRoll 2: 6\nRoll 3: 12\nRoll 4: 7",
        "Roll,1,2,3,4\nSum,4,6,12,7",
        "Roll 1,Roll 2,Roll 3,Roll 4\n4,6,12,7",
        "Rolls: 4, 6, 12, 7",
        "sep=;\nRoll;Sum\n1;4\n2;6\n3;12\n4;7",
        "Class,3\nDate,2026-09-14\n\nRoll,Sum\n1,4\n2,6\n3,12\n4,7",
        "Date,Sum,Notes\n2026-03-04,4,ok\n2026-03-04,6,\n2026-03-05,12,fell\n2026-03-05,7,",
        "Sum,Running mean\n4,4\n6,5\n12,7.33\n7,7.25",
        "Roll,Sum\n1,4\n2,6\nRoll,Sum\n1,12\n2,7",
        "Sum\n4,0\n6,0\n12,0\n7,0",
        "#1 4\n#2 6\n#3 12\n#4 7",
        "Roll 1: 4 pips\nRoll 2: 6 pips\nRoll 3: 12 pips\nRoll 4: 7 pips",
        "Date: 9/14/2026\nPeriod: 3\n\n4\n6\n12\n7",
        "Dice: 2\nSides: 6\nNumber of rolls: 4\nRolls: 4, 6, 12, 7",
        "Period,3\n4,6,12,7",
        "Roll,Die 1,Die 2,Sum\n1,1,3,4\n2,3,3,6\n3,6,6,12\n4,3,4,7\n5,,,0\n6,,,0",
    ],
)
def test_one_list(text):
    source = read_source(text, SUMS)
    assert get_contents(source) == {"": [4, 6, 12, 7]}
    assert_accepted(source)


@pytest.mark.parametrize(
    "text",
    [
        "Owls,Foxes\n7,8\n6,11\n,3",
        "Lab 1 results\n\nOwls,Foxes\n7,8\n6,11\n,3",
        "Values,\nOwls,Foxes\n-,-\n7,8\n6,11\n,3",
        "Roll;Owls;Foxes;Remarks\n1;7;8;fine\n2;6;11;fine\n3;;3;fine",
        "Owls,7,6\nFoxes,8,11,3",
        "Owls 7 6\nFoxes 8 11 3",
        "Owls = np.array([7, 6])\nFoxes = np.array([8, 11, 3])",
        "Team,Rolls\nOwls,7,6\nFoxes,8,11,3",
        "Owls\n7\n6\n\nFoxes\n8\n11\n3",
        "Lab 1\n\nOwls:\n7, 6\n\nFoxes:\n8, 11, 3",
        "Team: Owls\nRoll,Sum\n1,7\n2,6\n\nTeam: Foxes\nRoll,Sum\n1,8\n2,11\n3,3",
        "Owls: 7, 6\nFoxes: 8, 11, 3",
        "Owls: 7 6\nFoxes: 8 11 3",
        "Owls = [7, 6]\nFoxes = [8, 11,\n 3]",
        '{"Owls": [7, 6],\n "Foxes": [8, 11, 3]}',
        "Team,Roll 1,Roll 2,Roll 3\nOwls,7,6\nFoxes,8,11,3",
        "Team,1,2,3\nOwls,7,6\nFoxes,8,11,3",
        ",1,2,3\nOwls,7,6\nFoxes,8,11,3",
        "Team;Sum\nOwls;7,0\nFoxes;8,0\nowls ;6,0\nFoxes;11,0\nFoxes;3,0",
        "Team,Sum\nOwls,7\n,6\nFoxes,8\n,11\n,3",
        "Sum,Roll,Group\n7,1,Owls\n6,2,Owls\n8,1,Foxes\n11,2,Foxes\n3,3,Foxes",
        "Team,N,Sum\nOwls,1,7\nOwls,2,6\nFoxes,1,8\nFoxes,2,11\nFoxes,3,3",
        "Owls,7\nOwls,6\nFoxes,8\nFoxes,11\nFoxes,3",
        'Timestamp,Team,Your rolls\n2026/09/14 10:02:11,Owls,"7, 6"\n2026/09/14 10:03:40,Foxes,"8 11\n3"',
        'Name,What is your team called?,What did you roll?\nAl,Owls,"[7, 6]"\nBo,Foxes,"8,11,3"',
    ],
)
def test_two_teams(text):
    source = read_source(text, SUMS)
    assert get_contents(source) == {"Owls": [7, 6], "Foxes": [8, 11, 3]}
    assert_accepted(source)


@pytest.mark.parametrize(
    "text",
    [
        "3-4\n6+6",
        "3 + 4, 6 + 6",
        "3 + 4 = 7\n6–6",
        "Die 1,Die 2\n3,4\n6,6",
        "Roll 1,Roll 2,Total\n3,4,7\n6,6,12",
        "Roll,First die,Second die\n1,3,4\n2,6,6",
        "Red,Blue,Sum\n3,4,7\n6,6,12",
        "3,4,7\n6,6,12",
        "Die 1,3,6\nDie 2,4,6\nTotal,7,12",
        'Faces,Sum\n"3, 4",7\n"6,6",12',
    ],
)
def test_faces_are_kept(text):
    source = read_source(text, SUMS)
    assert get_contents(source) == {"": [7, 12]}
    assert get_faces(source) == [[3, 4], [6, 6]]
    assert_accepted(source)


@pytest.mark.parametrize(
    "text",
    [
        "Sum,Count\n2,1\n7,6\n12,2\nTotal,9",
        "Sum,Count\n1,0\n2,1\n3,\n7,6\n12,2",
        "Sum,2,7,12\n# of rolls,1,6,2",
        "Count;Sum\n1;2\n6;7\n2;12",
        "Sum,2,7,12\nCount,1,6,2",
        "Sum,2,7,12,Total\nFrequency,1,6,2,9",
        "Sum,Tally,Frequency,Expected,%\n2,/,1,0.25,11%\n7,//////,6,1.5,67%\n12,//,2,0.25,22%",
        "Augensumme;Anzahl\n2;1\n7;6\n12;2",
        "Soma;Frequência\n2;1\n7;6\n12;2",
        "Sum,Observed frequency,Predicted frequency\n2,1,1\n7,6,5\n12,2,1",
        "Sum,Our count,Class count\n2,1,4\n7,6,30\n12,2,5",
        "Sum,2,7,12\nCount,1,6,2\nExpected,1,5,1",
        "Die 1,Die 2,Count\n1,1,1\n3,4,2\n1,6,4\n6,6,2",
    ],
)
def test_tallies(text):
    source = read_source(text, SUMS)
    assert get_contents(source) == {"": {2: 1, 7: 6, 12: 2}}
    assert not source.question
    assert not source.result.error_count


@pytest.mark.parametrize(
    ("text", "experiment", "expected"),
    [
        ("11\n12", SUMS, {"": [11, 12]}),
        ("7\n8", SUMS, {"": [7, 8]}),
        ("Roll,Sum\n1,7\n2,9\n3,4", SUMS, {"": [7, 9, 4]}),
        ("A;B;C\n7;;10\n8;;11\n6;4;12", SUMS, {"A": [7, 8, 6], "B": [4], "C": [10, 11, 12]}),
        ("Team A,Team B\n4,5\n6,3", SUMS, {"Team A": [4, 6], "Team B": [5, 3]}),
        ("Team A Team B\n7 8\n6 3", SUMS, {"Team A": [7, 6], "Team B": [8, 3]}),
        ("Team 1 7 8 3\nTeam 2 6 6 10", SUMS, {"Team 1": [7, 8, 3], "Team 2": [6, 6, 10]}),
        ("Roll,1,2,3\n1,7,8,9\n2,4,5,6", SUMS, {"Team 1": [7, 4], "Team 2": [8, 5], "Team 3": [9, 6]}),
        ("Team,Sum\n1,7\n2,9", SUMS, {"1": [7], "2": [9]}),
        ("Team,Owls\nDate,14/9/2026\n\nSum,Count\n7,2", SUMS, {"Owls": {7: 2}}),
        ("Owls\n7 8 9\nFoxes\n4 5 6", SUMS, {"Owls": [7, 8, 9], "Foxes": [4, 5, 6]}),
        ("Owls\n7\n8", SUMS, {"Owls": [7, 8]}),
        ("Owls\n7 8 9\n4 5", SUMS, {"Owls": [7, 8, 9, 4, 5]}),
        ("Rolling Stones,Mean Girls\n7,8", SUMS, {"Rolling Stones": [7], "Mean Girls": [8]}),
        ("Ann,Max\n7,8\n9,4", SUMS, {"Ann": [7, 9], "Max": [8, 4]}),
        (",A,B\n1,4,2\n2,6,6", ONE_DIE, {"A": [4, 6], "B": [2, 6]}),
        ("Ann,7,8,3\nMax,6,6,10", SUMS, {"Ann": [7, 8, 3], "Max": [6, 6, 10]}),
        ("Ann,7,8,3\nDoubles,6,6,10", SUMS, {"Ann": [7, 8, 3], "Doubles": [6, 6, 10]}),
        ("=1+1,<b>x</b>\n7,8", SUMS, {"=1+1": [7], "<b>x</b>": [8]}),
        ("Team,Die 1,Die 2\nOwls,3,4\nFoxes,1,1\nOwls,2,2", SUMS, {"Owls": [7, 4], "Foxes": [2]}),
        ("Team,Sum,Count\nOwls,7,2\nFoxes,7,1\nOwls,8,3", SUMS, {"Owls": {7: 2, 8: 3}, "Foxes": {7: 1}}),
        ("Sum,Owls count,Foxes count\n7,2,1\n8,3,", SUMS, {"Owls": {7: 2, 8: 3}, "Foxes": {7: 1}}),
        ('Sum,Count\n7,"1,000"\n8,900000000000', SUMS, {"": {7: 1000, 8: 900_000_000_000}}),
        ("Die 1,Die 2,Sum\n3,4,7\n,,9", SUMS, {"": [7, 9]}),
        ("Normal dice,Adjusted dice\n1,4\n2,5", ONE_DIE, {"Normal dice": [1, 2], "Adjusted dice": [4, 5]}),
        ("Roll 1;Roll 2;Roll 3\n6;6;2\n2;6;1", ONE_DIE, {"": [6, 6, 2, 2, 6, 1]}),
        ("dice_id,roll_num,result\n01,1,6\n01,2,5\n02,1,3", ONE_DIE, {"01": [6, 5], "02": [3]}),
        ('"Number";"Frequency"\n1;9\n2;11', ONE_DIE, {"": {1: 9, 2: 11}}),
        ("Roll,Result\n1,3\n2,5\n3,2\n4,2\n5,1\n6,4", ONE_DIE, {"": [3, 5, 2, 2, 1, 4]}),
        ("[3, 2, 4, 5, 6, 1]", ONE_DIE, {"": [3, 2, 4, 5, 6, 1]}),
        ("Roll 1;Roll 2;Roll 3\n6;6;2\n2;6;1", MIN_OF_3, {"": [2, 1]}),
        ("Owls,Bats\n" + "1,3\n2,3\n" * 4, MIN_OF_3, {"Owls": [1, 2] * 4, "Bats": [3] * 8}),
        ("Roll 1,Roll 2,Roll 3,Roll 4\n1,2,3,4", MIN_OF_3, {"": [1, 2, 3, 4]}),
        ("Count,Sum\n1,7\n2,9\n3,4", SUMS, {"": [7, 9, 4]}),
        ("first,second\n7,8\n9,4", SUMS, {"first": [7, 9], "second": [8, 4]}),
        (
            "Roll / Group,1,2\n1,7,8\n2,9,4\n3,6,6\n4,5,5",
            SUMS,
            {"Team 1": [7, 9, 6, 5], "Team 2": [8, 4, 6, 5]},
        ),
        ("Sum,Count\ntwo,2\nthree,4\nfour,7\nfive,13", SUMS, {"": {2: 2, 3: 4, 4: 7, 5: 13}}),
        ("Sum,Tally,Count\n6,11,2\n7,1111,4\n8,111,3", SUMS, {"": {6: 2, 7: 4, 8: 3}}),
        ("Our rolls were:\n7, 8, 4, 9,\n6, 5, 7, 7", SUMS, {"": [7, 8, 4, 9, 6, 5, 7, 7]}),
        ("4 1 4 2", MIN_OF_3, {"": [4, 1, 4, 2]}),
        ("Ones,Twos,Threes,Fours,Fives,Sixes\n6,5,4,6,3,6", ONE_DIE, {"": SIX_COUNTS}),
        ("Die 1,Die 2,Sum,Die 1,Die 2,Sum\n3,4,7,1,1,2\n6,6,12,2,3,5", SUMS, {"": [7, 12, 2, 5]}),
        ("Team,Period,Roll 1,Roll 2\nOwls,3,7,8", SUMS, {"Owls": [7, 8]}),
        ("dice = [7, 8, 9, None]", SUMS, {"": [7, 8, 9]}),
        ("d6,times\n1,6\n2,5\n3,4\n4,6\n5,3\n6,6", ONE_DIE, {"": SIX_COUNTS}),
        ("Game,Rolls\n1,14\n2,9\n3,22", GAME, {"": [14, 9, 22]}),
        ("Game,Number of rolls\n1,14\n2,9", GAME, {"": [14, 9]}),
        (
            "Red,Blue,Gold\n4,5,9\n9,3,11\n7,5,6",
            SUMS,
            {"Red": [4, 9, 7], "Blue": [5, 3, 5], "Gold": [9, 11, 6]},
        ),
        ("Rolls,Count\n14,2\n9,1", GAME, {"": {9: 1, 14: 2}}),
        ("Game 1: 14 rolls\nGame 2: 9 rolls", GAME, {"": [14, 9]}),
        ("Name: Ana\nPeriod: 3\n7\n8", SUMS, {"Ana": [7, 8]}),
        ("Team: Owls\nPeriod: 3\n7\n8", SUMS, {"Owls": [7, 8]}),
        ("Group: 4\nPeriod: 3\n7\n8", SUMS, {"Group 4": [7, 8]}),
        ("Team: Owls\nPeriod: 3\nRolls: 7, 8", SUMS, {"Owls": [7, 8]}),
        ("Roll,Day 1,Day 2\n1,7,8\n2,9,4", SUMS, {"Day 1": [7, 9], "Day 2": [8, 4]}),
    ],
)
def test_unambiguous_text_is_accepted(text, experiment, expected):
    source = read_source(text, experiment)
    assert get_contents(source) == expected
    assert_accepted(source)


@pytest.mark.parametrize(
    ("text", "experiment", "layout", "expected"),
    [
        ("4,5\n6,3", SUMS, "dice", {"": [9, 9]}),
        ("4,5\n6,3", SUMS, "teams", {"Team 1": [4, 6], "Team 2": [5, 3]}),
        ("4,5\n6,3", SUMS, "tally", {"": {4: 5, 6: 3}}),
        ("4,5\n6,3", SUMS, "results", {"": [4, 5, 6, 3]}),
        ("Normal,Adjusted\n1,4\n2,5\n4,2", SUMS, "dice", {"": [5, 7, 6]}),
        ("Owls,Good Times\n7,8\n9,4", SUMS, "teams", {"Owls": [7, 9], "Good Times": [8, 4]}),
        ("Red,Blue\n3,4\n2,5", SUMS, "teams", {"Red": [3, 2], "Blue": [4, 5]}),
        ("[(3, 4), (6, 6), (2, 2)]", SUMS, "dice", {"": [7, 12, 4]}),
        ('Rolls\n"4, 6"\n"5,3"', SUMS, "dice", {"": [10, 8]}),
        ("2,1\n3,2\n4,3\n5,4", SUMS, "tally", {"": {2: 1, 3: 2, 4: 3, 5: 4}}),
        ("2,10\n7,65\n12,9", SUMS, "tally", {"": {2: 10, 7: 65, 12: 9}}),
        ("2,3,4,5\n4,2,3,4", SUMS, "tally", {"": {2: 4, 3: 2, 4: 3, 5: 4}}),
        ("Sum,Rolls\n6,4\n7,6\n8,5\n9,4", SUMS, "tally", {"": {6: 4, 7: 6, 8: 5, 9: 4}}),
        ("Sum,Stimmen\n6,40\n7,60\n8,50", SUMS, "tally", {"Stimmen": {6: 40, 7: 60, 8: 50}}),
        ("Sum,A,B,Total\n7,2,1,3\n8,3,0,3", SUMS, "tally", {"A": {7: 2, 8: 3}, "B": {7: 1}}),
        ("A  B  C\n7  8  9\n7     10", SUMS, "results", {"": [7, 8, 9, 7, 10]}),
        ("[23, 12, 18, 23, 6, 18]", ONE_DIE, "tally", {"": {1: 23, 2: 12, 3: 18, 4: 23, 5: 6, 6: 18}}),
        ("1,3\n2,5\n3,2\n4,2\n5,1\n6,4", ONE_DIE, "tally", {"": {1: 3, 2: 5, 3: 2, 4: 2, 5: 1, 6: 4}}),
        ("1,3\n2,5\n3,2\n4,2\n5,1\n6,4", ONE_DIE, "results", {"": [3, 5, 2, 2, 1, 4]}),
        ("[4, 1, 4]", MIN_OF_3, "dice", {"": [1]}),
        ("[4, 1, 4]", MIN_OF_3, "results", {"": [4, 1, 4]}),
        ("Team,Roll 1,Roll 2\nOwls,3,4\nFoxes,6,2", SUMS, "teams", {"Owls": [3, 4], "Foxes": [6, 2]}),
        ("Team,Roll 1,Roll 2\nOwls,3,4\nFoxes,6,2", SUMS, "dice", {"Owls": [7], "Foxes": [8]}),
        ("Team,1,2,3,4,5,6\nOwls,6,5,4,6,3,6", ONE_DIE, "tally", {"Owls": SIX_COUNTS}),
        ("Team,1,2,3,4,5,6\nOwls,6,5,4,6,3,6", ONE_DIE, "teams", {"Owls": [6, 5, 4, 6, 3, 6]}),
        ("No.,Sum,Count\n1,7,3\n2,4,2\n3,9,2", SUMS, "tally", {"": {4: 2, 7: 3, 9: 2}}),
        ("465\n222", MIN_OF_3, "dice", {"": [4, 2]}),
    ],
)
def test_ambiguous_text_raises_a_question(text, experiment, layout, expected):
    source = read_source(text, experiment)
    assert source.question
    assert get_contents(apply_layout(source, layout)) == expected


@pytest.mark.parametrize(
    ("expression", "text", "expected"),
    [
        ("d6 - d6", "-1 0 5 −5", [-1, 0, 5, -5]),
        ("d6 - d6", "Roll,Result\n1,-1\n2,0\n3,-3\nMean,-1.33", [-1, 0, -3]),
        ("d6 - d6", "Result,Count\n-2,3\n-1,4\n0,6", {-2: 3, -1: 4, 0: 6}),
        ("d6 - d6", "Team,-1s,0s,1s\nOwls,3,4,6", {-1: 3, 0: 4, 1: 6}),
        ("d6 - d6", "Die 1,Die 2\n1,6\n4,4", [-5, 0]),
        ("d6 * 20000", "20000\n120000", [20_000, 120_000]),
        ("d4 + d20", "Die 1,Die 2\n4,19\n1,1", [23, 2]),
        ("abs(d6 - d6)", "A,B,Difference\n1,6,5\n4,4,0\n6,2,4\n2,5,3\n3,1,2", [5, 0, 4, 3, 2]),
        ("2dF", "Die 1,Die 2,Sum\n-1,0,-1\n1,1,2", [-1, 2]),
    ],
)
def test_results_may_be_negative_large_or_from_unlike_dice(expression, text, expected):
    source = read_source(text, ExpressionExperiment.from_text(expression))
    assert_accepted(source)
    assert list(get_contents(source).values()) == [expected]


@pytest.mark.parametrize(
    ("expression", "text"), [("product(2d6)", "6\n7"), ("d6 - d6", "1\n3-4"), ("d4 + d20", "3\n19+4")]
)
def test_a_result_that_the_expression_cannot_give_is_an_error(expression, text):
    assert read_source(text, ExpressionExperiment.from_text(expression)).result.errors[0].startswith("line 2")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We rolled 7 8 4 11 today and it was fun", {"": [7, 8, 4, 11]}),
        ("Hi Ms. Lee, here are our rolls: 6, 9, 3, 8. Thanks!", {"": [6, 9, 3, 8]}),
        ("Hello,\nOur 6 rolls were:\n6, 9, 3,\n6, 5, 8\nThanks", {"": [6, 9, 3, 6, 5, 8]}),
        ('Name,Rolls\nAna,"7, 8"\nBo,"I got 3, 4, 11 and 5"', {"Ana": [7, 8], "Bo": [3, 4, 11, 5]}),
        ("Name,Student ID,Roll 1,Roll 2\ne.g. Jo,1,7,7\nAna,4001,7,8", {"Ana": [7, 8]}),
        ("Owls,Foxes,Class\n7,5,12\n3,6,9\n4,4,8", {"Owls": [7, 3, 4], "Foxes": [5, 6, 4]}),
        ("Owls,,Foxes,\nDie 1,Die 2,Die 1,Die 2\n3,4,1,1\n6,6,2,3", {"Owls": [7, 12], "Foxes": [2, 5]}),
        ('"","Var1","Freq"\n"1","4",2\n"2","5",1\n"3","7",4', {"": {4: 2, 5: 1, 7: 4}}),
        ("1,2,3,4,5,6\n7,8,4,11,6,9", {"": [7, 8, 4, 11, 6, 9]}),
        (
            "Our data\nRed team 1 7 8 4 9\nRed team 2 6 5 3 9",
            {"Red team 1": [7, 8, 4, 9], "Red team 2": [6, 5, 3, 9]},
        ),
        (
            "Our data\nLag 1,7,8,4,9\nLag 3,6,5,3,9\nLag 4,7,7",
            {"Lag 1": [7, 8, 4, 9], "Lag 3": [6, 5, 3, 9], "Lag 4": [7, 7]},
        ),
        ("Our rolls:\n3, 4, 7, 9, 12", {"": [3, 4, 7, 9, 12]}),
        (
            "Bonjour, voici nos lancers : 7, 8, 4, 9,\n6, 5. Merci !",
            {"Bonjour, voici nos lancers": [7, 8, 4, 9, 6, 5]},
        ),
        ("From: Jo <jo@example.org>\nSent: Monday, October 5, 2026\n\n7, 8, 4, 9", {"": [7, 8, 4, 9]}),
        ("Rolls: 7, 8, 4, 9\nmost common: 7", {"": [7, 8, 4, 9]}),
        ("Name,Total score,Roll 1,Roll 2,Roll 3\nAna,0.00 / 0,7,8,4", {"Ana": [7, 8, 4]}),
        ("Name,Rolls\nAna,7-8-4-11-6-9", {"Ana": [7, 8, 4, 11, 6, 9]}),
        ("Name,R1,R2,R3\nAna,7,8,4\nTotal,7,8,4\nMax,5,6,9", {"Ana": [7, 8, 4], "Max": [5, 6, 9]}),
    ],
)
def test_rolls_are_found_among_words_and_other_numbers(text, expected):
    source = read_source(text, SUMS)
    assert_accepted(source)
    assert get_contents(source) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Team,Number of 7s,Number of rolls\nOwls,6,36\nFoxes,8,36",
        "Team,Highest sum\nOwls,12\nFoxes,11",
        "Game,Rolls needed,Minutes\n1,7,4\n2,8,5\n3,4,9",
        "Roll,Sum,Lucky\n1,7,4\n2,8,5\n3,4,9",
        "Roll,Sum,,Value,Frequency\n1,7,,2,1\n2,8,,3,1\n3,4,,7,5",
    ],
)
def test_numbers_that_no_evidence_explains_raise_a_question(text):
    assert any(source.question for source in read_text(text, SUMS))


@pytest.mark.parametrize("is_labeled", [False, True])
def test_a_table_of_counts_is_first_die_by_second_die(is_labeled):
    lines = [f"{first},{line}" for first, line in enumerate(PAIR_COUNTS.split("\n"), 1)]
    source = read_source("\n".join([",1,2,3,4,5,6", *lines]) if is_labeled else PAIR_COUNTS, SUMS)
    expected = Counter()
    for first in range(1, 7):
        for second in range(1, 7):
            expected[first + second] += 100 * first + second
    assert source.question
    assert get_contents(source) == {"": expected}
    rolls = source.result.teams[0].rolls
    assert rolls.frequencies[get_faces(source).index([2, 5])] == 205


@pytest.mark.parametrize(
    ("text", "message", "valid_data"),
    [
        ("7 8 152 6", "line 1, item 3: “152”", [7, 8, 6]),
        ("7\n-8", "line 2: “-8”", [7]),
        ("−8\n7", "line 1: “−8”", [7]),
        ("7 -8 9", "line 1, item 2: “-8”", [7, 9]),
        ("7a\n8", "line 1: “7a”", [8]),
        ("Sum\n#REF!\n8", "line 2: “#REF!”", [8]),
        ("Roll,Sum\n1,about 7\n2,8", "line 2, column 2: “about 7”", [8]),
        ("Rolls,3,5,x", "line 1, column 4: “x”", [3, 5]),
        ("7 8 x 6", "line 1, item 3: “x”", [7, 8, 6]),
        ("7, 8, 6, ten", "line 1, column 4: “ten”", [7, 8, 6]),
        ("7, 8, 9/12, 6", "line 1, column 3: “9/12”", [7, 8, 6]),
        ("7\nseven\n8", "line 2: “seven”", [7, 8]),
        ("Owls\n7\nseven\n8", "line 3: “seven”", [7, 8]),
        ("7\n0\n8", "line 2: “0”", [7, 8]),
        ("3+7\n8", "line 1: “3+7” is not a possible", [8]),
        ("3+4=8\n8", "line 1: “3+4=8” is not a possible", [8]),
        ("Team;Sum\nZoë;7,5\nZoë;11,0", "line 2, column 2: “7,5”", [11]),
        (
            'Team,Rolls\nOwls,"4,\n6, 12"\nOwls,"7, 13, 8"',
            "line 4, column 2: “13”",
            [4, 6, 12, 7, 8],
        ),
        ("Die 1,Die 2,Sum\n3,4,8\n1,1,2", "line 2, column 3: “8” is not what its dice give", [2]),
        ("Die 1,Die 2\n3,\n1,1", "line 2, column 2: a die is missing", [2]),
        ("Die 1,Die 2\n3,7\n1,1", "line 2, column 2: “7” is not a face", [2]),
        ("Sum,Tally\n7,III\n8,", "line 2, column 2: “III” is not a count", None),
        ("Sum,Count\n13,2\n7,1", "line 2, column 1: “13”", {7: 1}),
        ("Sum,Count\n8,2.5\n7,1", "line 2, column 2: “2.5” is not a count", {7: 1}),
        ("Sum;Count\n8;1.000\n7;1", "line 2, column 2: “1.000” is not a count", {7: 1}),
        ("Sum,Count\n,4\n7,1", "line 2, column 2: the count “4” has no result", {7: 1}),
        ("Sum,2,13\nCount,1,2", "line 1, column 3: “13”", {2: 1}),
    ],
)
def test_an_invalid_cell_is_reported_and_the_rest_are_kept(text, message, valid_data):
    source = read_source(text, SUMS)
    assert source.result.error_count == 1
    assert source.result.errors[0].startswith(message)
    assert list(get_contents(source).values()) == ([valid_data] if valid_data else [])


@pytest.mark.parametrize(
    ("text", "warning", "expected"),
    [
        ("Owls\n7\n8\nMean,7.5", "line 4, “Mean 7.5”", {"Owls": [7, 8]}),
        ("Owls\n7\n8\nMean: 7.5", "line 4", {"Owls": [7, 8]}),
        ("Roll,Sum\n1,7\n2,7\nAverage,7\nMax,7\nN,2", "Average", {"": [7, 7]}),
        ("Sum,,,\n7,,Mean,7\n7,,Median,7", "“Mean 7", {"": [7, 7]}),
        (
            "Sum,Count\n2,1\n7,6\nTotal,9",
            "says 9, but the counts under “Count” add up to 7",
            {"": {2: 1, 7: 6}},
        ),
        ("Sum,Count\n2,1\n7,6\n,7", "line 4", {"": {2: 1, 7: 6}}),
        ("7\n8\n\nThanks, Ann", "line 4", {"": [7, 8]}),
        ("Roll,Sum\n1,7\n2,8\n3,3\nOur guess,6", "“Our guess 6”", {"": [7, 8, 3]}),
        ("Worp;Som\n1;7\n2;8\n3;3\nGemiddelde;6", "“Gemiddelde 6”", {"Som": [7, 8, 3]}),
        ("Owls: 7, 8, 3\nSt. dev.: 3\nDoubles: 2", "“Doubles 2”", {"Owls": [7, 8, 3]}),
        ("Roll,Sum,,Mean,6\n1,7,,Max,8\n2,8,,Min,3\n3,3", "Max 8", {"": [7, 8, 3]}),
        ("Roll,Guess,Sum\n1,6,7\n2,7,8", "“Guess”", {"": [7, 8]}),
        ("Sum,Temperature\n7,46\n8,43\n7,36", "“Temperature”", {"": [7, 8, 7]}),
        ('rolls,sum,roll 1,roll 2\n"4, 6",10,4,6\n5.6,11,5,6', "“rolls”", {"": [10, 11]}),
        ("Sum\n04-Mar\n6/6/2026\n9", "read as the two faces", {"": [7, 12, 9]}),
    ],
)
def test_omissions_produce_a_warning(text, warning, expected):
    source = read_source(text, SUMS)
    assert get_contents(source) == expected
    assert not source.question
    assert not source.result.error_count
    assert warning in "\n".join(source.warnings)


@pytest.mark.parametrize("heading", ["Face", "Most common face", "Target number"])
def test_the_face_that_was_kept_in_tenzi_is_not_what_is_counted(heading):
    source = read_source(f"Trial,{heading},How many\n1,6,3\n2,2,4\n3,5,3", TENZI)
    assert not source.question
    assert get_contents(source) == {"": [3, 4, 3]}


@pytest.mark.parametrize("corner", ["Team", "Sum", ""])
@pytest.mark.parametrize("across", [False, True])
def test_a_tally_of_the_class_with_its_totals_and_the_ways(corner, across):
    owls, foxes = [2, 2, 3, 4, 5, 6, 5, 4, 3, 2, 2], [0, 3, 1, 5, 4, 8, 4, 6, 2, 2, 1]
    rows = [
        [corner if across else corner.replace("Team", "Result"), *range(2, 13)],
        ["Owls", *owls],
        ["Foxes", *foxes],
        ["Class total", *map(sum, zip(owls, foxes, strict=True))],
        ["Ways", 1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1],
    ]
    lines = rows if across else zip(*rows, strict=True)
    source = read_source("\n".join(",".join(map(str, line)) for line in lines), SUMS)
    assert not source.question
    assert [(team.name, team.rolls.counts.tolist()) for team in source.result.teams] == [
        ("Owls", owls),
        ("Foxes", foxes),
    ]


@pytest.mark.parametrize(
    ("text", "experiment", "question"),
    [
        ("Trial,Highest\n1,5\n2,6", SUMS, "headed “Highest”"),
        ("Sum of dice\n4\n5", MIN_OF_3, "headed “Sum of dice”"),
    ],
)
def test_a_heading_of_another_experiment_raises_a_question(text, experiment, question):
    source = read_source(text, experiment)
    assert source.question
    assert question in source.question


@pytest.mark.parametrize(
    "template",
    [
        "[10:02] {name}: {rolls}\n[10:03] Jo: thanks, 2 more minutes\n",
        "10:02:11 From {name} to Everyone:\n\t{rolls}\n",
        "05/10/2026, 10:02 - {name}: ours are {rolls}\n",
        "{name} — Today at 10:02 AM\n{rolls}\n",
    ],
)
def test_each_sender_in_a_chat_log_is_a_team(template):
    text = template.format(name="Amy", rolls="7, 8, 4, 9") + template.format(name="Bo", rolls="6 5 11 3")
    source = read_source(text, SUMS)
    assert_accepted(source)
    assert get_contents(source) == {"Amy": [7, 8, 4, 9], "Bo": [6, 5, 11, 3]}


@pytest.mark.parametrize(
    ("text", "expected_counts"),
    [
        ("Timestamp,Name,R1,R2,R3\n10:01,Sam,7,8,4\n10:02,Sam,9,6,5", [3, 3]),
        ("Amy: 7 8 4 9 6 5 11 3 7 7\n" * 2, [10, 10]),
    ],
)
def test_submissions_with_one_name_are_not_joined(text, expected_counts):
    assert [team.rolls.trial_count for team in read_source(text, SUMS).result.teams] == expected_counts


def test_one_typing_error_does_not_turn_rolls_into_counts():
    source = read_source("3\n2\n4\n55\n6\n1", ONE_DIE)
    assert (get_contents(source), source.result.error_count) == ({"": [3, 2, 4, 6, 1]}, 1)
    assert get_contents(apply_layout(source, "tally")) == {"": {1: 3, 2: 2, 3: 4, 4: 55, 5: 6, 6: 1}}


def test_a_table_of_theory_holds_no_rolls():
    text = "Sum,Ways\n" + "\n".join(f"{total},{6 - abs(total - 7)}" for total in range(2, 13))
    assert read_source(text, SUMS).result.errors == ["It holds no rolls."]


def test_a_long_forms_export_with_line_breaks_in_its_cells():
    rows = "".join(f'Team {n % 7},"7\n8\n9"\n' for n in range(7000))
    source = read_source(f"Team,Rolls\n{rows}Team 0,13", SUMS)
    assert get_contents(source) == {f"Team {n}": [7, 8, 9] * 1000 for n in range(7)}
    assert source.result.errors[0].startswith("line 21002, column 2")


@pytest.mark.parametrize("text", ["Sum,Count\n2,\n7,", "Roll,Sum\n1,\n2,\n3,", "Sum,Owls\n2,\n3,\n4,\n5,"])
def test_a_worksheet_that_nobody_filled_in_holds_no_rolls(text):
    result = read_source(text, SUMS).result
    assert (list(result.teams), result.errors) == ([], ["It holds no rolls."])


def test_a_heading_of_any_length_gives_a_name_that_can_be_saved():
    source = read_source(f"Owls,{'x' * 200}\n9,2", SUMS)
    assert list(get_contents(source)) == ["Owls", "x" * 80]


def test_long_rows_are_read_like_short_ones():
    rolls = [2 + roll * 7 % 11 for roll in range(3000)]
    line = ",".join(map(str, rolls))
    assert get_contents(read_source(line, SUMS)) == {"": rolls}
    assert get_contents(read_source(f"Owls,{line}\nFoxes,7,8", SUMS)) == {"Owls": rolls, "Foxes": [7, 8]}
    assert get_contents(read_source(f"{line}\n7,8", SUMS)) == {"": [*rolls, 7, 8]}
    assert read_source(f"{line},13", SUMS).result.errors[0].startswith("line 1, column 3001: “13”")
