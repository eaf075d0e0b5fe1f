"""One small input for each kind of decoration, printout or wording that classrooms add to their rolls."""

from random import Random

import openpyxl
import pytest

from dicelab.cli.import_options import suggest_options
from dicelab.experiments import create_experiment
from dicelab.importing.sources import read_paths, read_text
from dicelab.lab.team_merge import merge_teams
from tests.importing.test_layouts import GAME, ONE_DIE, SUMS, assert_accepted, get_contents, read_source
from tests.importing.test_sources import write_workbook

FACE_COUNTS = {1: 15, 2: 7, 3: 17, 4: 3, 5: 7, 6: 11}
SUM_COUNTS = dict(zip(range(2, 13), [2, 1, 4, 3, 9, 6, 2, 5, 1, 2, 1], strict=True))
WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}


def format_rows(rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in rows)


def create_cells(rows):
    return {f"{'ABCD'[x]}{y}": cell for y, row in enumerate(rows, 1) for x, cell in enumerate(row)}


def assert_contents(text, experiment, expected):
    source = read_source(text, experiment)
    assert_accepted(source)
    assert list(get_contents(source).values()) == expected


@pytest.mark.parametrize(
    "formula",
    [
        lambda n: n - 10,
        lambda n: abs(n - 10),
        lambda n: (n - 10) ** 2,
        lambda n: round(n / 60, 2),
        lambda n: 6 * n,
    ],
)
@pytest.mark.parametrize("heading", ["Oi,Ei,d", "Observed,Expected,Frequency"])
def test_deviations_proportions_and_angles_of_the_counts_are_derived_columns(heading, formula):
    rows = [(face, count, 10, formula(count)) for face, count in FACE_COUNTS.items()]
    assert_contents(f"Face,{heading}\n{format_rows(rows)}", ONE_DIE, [FACE_COUNTS])


@pytest.mark.parametrize("header", ["Sum,Model frequency,Real frequency", "Dots,Token,Game 1"])
def test_expected_counts_are_found_by_arithmetic_in_any_column(header):
    rows = [
        (total, WAYS[total], count) if header.startswith("Sum") else (WAYS[total], total, count)
        for total, count in SUM_COUNTS.items()
    ]
    assert_contents(f"{header}\n{format_rows(rows)}", SUMS, [SUM_COUNTS])


@pytest.mark.parametrize(
    "rows",
    [
        [("Summe", "Möglichkeiten"), *WAYS.items()],
        [("", "Owls", "Foxes"), ("Mittelwert", 6.33, 8.33), ("Spannweite", 4, 6)],
    ],
)
def test_a_sheet_of_theory_or_statistics_is_omitted(tmp_path, rows):
    rolls = create_cells([("Owls", "Foxes"), (7, 5), (8, 11), (4, 9)])
    (source,) = read_paths([write_workbook(tmp_path / "a.xlsx", A=rolls, B=create_cells(rows))], SUMS)
    assert_accepted(source)
    assert get_contents(source) == {"Owls": [7, 8, 4], "Foxes": [5, 11, 9]}


def test_a_sorted_copy_on_another_sheet_is_omitted(tmp_path):
    rolls = [7, 5, 8, 11, 4, 9, 7, 6, 2, 8]
    first, second = (create_cells(zip(["Sum", *each], strict=True)) for each in (rolls, sorted(rolls)))
    (source,) = read_paths([write_workbook(tmp_path / "a.xlsx", A=first, B=second)], SUMS)
    assert get_contents(source) == {"": rolls}


def test_counts_formatted_as_dates_are_never_off_by_one(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Sum", "Count"), (5, 58), (6, 59), (7, 60), (8, 61), (9, 300)]:
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = "m/d/yy"
    book.save(tmp_path / "a.xlsx")
    (source,) = read_paths([tmp_path / "a.xlsx"], SUMS)
    assert (get_contents(source), source.result.error_count) == ({"": {5: 58, 8: 61, 9: 300}}, 2)


def test_a_column_of_unevaluated_formulas_is_an_error(tmp_path):
    cells = create_cells([("Owls", "Foxes"), (7, "=3+4"), (8, "=2+2"), (4, "=6+1")])
    (source,) = read_paths([write_workbook(tmp_path / "a.xlsx", A=cells)], SUMS)
    assert source.result.error_count == 3


@pytest.mark.parametrize(
    "text",
    [
        '"Owls" "Foxes"\n"1" 7 5\n"2" 8 11\n"3" 4 9',
        "   Owls  Foxes\n0     7      5\n1     8     11\n2     4      9",
        "7a;7b\n7;5\n8;11\n4;9",
        "Mr Lee (demo),7,7,7\nAl,7,8,4\nBo,5,11,9",
        'Name,Rolls\nAl,7 / 8 / 4 done\nBo,"5, 11, 9 (one fell)"',
        "20261077,20260912\n7,5\n8,11\n4,9",
        "Owls,Foxes\n7,5\n#N/A,11\n8,off the table\n4,??\nsick,9",
        'Name,Rolls\nAl,"I got 7, 8, 4!"\nBo,"5, 11 and 9"',
        "Name,What hour do you have math?,R1,R2,R3\nAl,2,7,8,4\nBo,5,5,11,9",
    ],
)
def test_two_teams_are_separated(text):
    assert_contents(text, SUMS, [[7, 8, 4], [5, 11, 9]])


def test_a_stated_number_of_rolls_is_no_result():
    source = read_source("Ana\n7, 8, 4, 9\n4 rolls in all", SUMS)
    assert (get_contents(source), source.result.error_count) == ({"Ana": [7, 8, 4, 9]}, 1)


def test_identical_columns_of_ones_are_not_products():
    assert_contents("Al,Bo,Cy\n" + "1,1,1\n" * 6, create_experiment("min", 10), [[1] * 6] * 3)


@pytest.mark.parametrize(
    ("text", "experiment", "expected"),
    [
        ("Owls\nSum,Count\n6,3\n7,6\n\nFoxes\n6,5\n8,4", SUMS, [{6: 3, 7: 6}, {6: 5, 8: 4}]),
        ("Owls,7,8,3,9\nFoxes,6,5,7,7\nlucky,7", SUMS, [[7, 8, 3, 9], [6, 5, 7, 7]]),
        ("Red,Blue,Sum\n3,4,7\n2,4,6", SUMS, [[7, 6]]),
        ("Team 1 got 7\nTeam 2 got 8\nTeam 3 got 4", SUMS, [[7], [8], [4]]),
        ("I rolled 3+4\nI rolled 5+6\nI rolled 2+2", SUMS, [[7, 11, 4]]),
        ("Sum,Count\n2,1\n3,11\n4,N/A\n5,111", SUMS, [{2: 1, 3: 2, 5: 3}]),
    ],
)
def test_context_decides_the_reading_of_a_short_table(text, experiment, expected):
    assert_contents(text, experiment, expected)


@pytest.mark.parametrize(
    "text", ["Thing,Owls,Foxes\n1,4,2\n2,6,6\n3,1,1", "1 - once\n2 - 2 times\n3 - 3 times\n4 - 2 times"]
)
def test_a_short_index_or_an_irregular_line_is_not_accepted(text):
    source = read_source(text, ONE_DIE)
    assert source.question or source.result.error_count


def test_unlabeled_percentages_are_not_pooled():
    rows = [(face, count, round(count / 0.6)) for face, count in FACE_COUNTS.items()]
    source = read_source(f"Face,Owls,\n{format_rows(rows)}", ONE_DIE)
    assert list(get_contents(source).values()) == [FACE_COUNTS]


def test_a_second_row_of_names_is_no_missing_value():
    assert read_source("Owls,Foxes\n7,5\n8,Bats\n4,9", SUMS).result.error_count == 1


def test_indexed_columns_under_a_title_are_not_pooled_without_a_question():
    assert read_source("Dice lab results\n1 7 8 3\n2 8 8 10\n3 5 8 6\n4 6 10 8", SUMS).question


@pytest.mark.parametrize(
    "heading",
    [
        '"Out of 60 rolls, how many times did you get {0}?"',
        "{1}. How often did you get {0}?",
        "Q3_{0}",
        "Part 1: {0}s out of 60",
        "Frequency ({0})",
    ],
)
def test_other_numbers_in_a_heading_are_not_its_result(heading):
    header = ["Name", *(heading.format(face, face + 2) for face in FACE_COUNTS)]
    assert_contents(format_rows([header, ["Al", *FACE_COUNTS.values()]]), ONE_DIE, [FACE_COUNTS])


@pytest.mark.parametrize(
    "text",
    [
        str(SUM_COUNTS),
        str(SUM_COUNTS).replace(": ", "="),
        format_rows(((f"{total}:", "*" * count, count) for total, count in SUM_COUNTS.items()), " "),
        "sum\n" + format_rows(sorted(SUM_COUNTS.items(), key=lambda item: -item[1]), "    "),
        "\n".join(f"{total} - {count} time{'s' * (count > 1)}" for total, count in SUM_COUNTS.items()),
        "Lab 3\n"
        + "\n".join(f"We got {total} exactly {count} times." for total, count in SUM_COUNTS.items()),
        "Sum,Marks\n" + format_rows((t, "11111 " * (n // 5) + "1" * (n % 5)) for t, n in SUM_COUNTS.items()),
    ],
)
def test_printed_and_typed_tallies(text):
    assert_contents(text, SUMS, [SUM_COUNTS])


@pytest.mark.parametrize(
    "text",
    [
        "In [4]: sums\nOut[4]: \narray([7, 8, 4,\n       11])",
        ">> r = randi(6,1,4)\n\nr =\n\n  Columns 1 through 3\n\n  7  8  4\n\n  Column 4\n\n  11",
        "I rolled a 7.\nI rolled an 8.\nI rolled a 4.\nI rolled an 11.",
        "\n".join(f"On roll {n} our 2 dice made {total}" for n, total in enumerate([7, 8, 4, 11], 1)),
        "I got 7. I got 8. I got 4. I got 11.",
        "\n".join(f"Die 1: {a}, Die 2: {b}, Total: {a + b}" for a, b in [(1, 6), (4, 4), (3, 1), (5, 6)]),
        "[np.int64(7), np.int64(8), np.int64(4), np.int64(11)]",
        "we got 7 8 4 11 today",
        "Our totals were 7, 8, 4, 11 (mean 7.5) :)",
        "Bonjour,\nvoici nos 4 lancers : 7 ; 8 ; 4 ; 11 merci",
        "Lancer;Dés\n1;06-janv.\n2;04-avr.\n3;01-mars\n4;05-juin",
    ],
)
def test_printed_and_typed_lists(text):
    assert_contents(text, SUMS, [[7, 8, 4, 11]])


@pytest.mark.parametrize(
    ("text", "experiment"),
    [
        ("First I got 7.\nThen I got 8.\nThen I got 4.\nThen I got 11.\nThen I got 9.", SUMS),
        ("\n".join(f"Game {n} - {count} times" for n, count in enumerate([7, 8, 4, 11, 9], 1)), GAME),
    ],
)
def test_sentences_lose_no_roll_and_invent_no_tally(text, experiment):
    source = read_source(text, experiment)
    is_refused = source.question or source.result.error_count
    assert is_refused or list(get_contents(source).values()) == [[7, 8, 4, 11, 9]]


def test_a_count_in_words_is_not_read_as_faces():
    assert read_source("2 - once\n3 - 2 times\n4 - 3 times\n5 - 4 times", SUMS).result.error_count


def test_a_number_word_after_a_list_is_an_error():
    assert read_source("we got 7 8 4 11 ten", SUMS).result.error_count == 1


def test_a_tally_with_no_headings_gets_a_working_option():
    sources = read_text(format_rows(FACE_COUNTS.items()), ONE_DIE)
    options, (settled,) = next(suggest_options(sources))
    assert (options, get_contents(settled)) == ("--layout tally", {"": FACE_COUNTS})


@pytest.mark.parametrize(
    "labels", [("first four", "last four"), ("first half", "second half"), ("Rolls 1-4", "Rolls 5-8")]
)
def test_lists_labeled_as_batches_are_not_named_as_teams(labels):
    source = read_source(f"Hi,\n{labels[0]}: 7, 8, 4, 11\n{labels[1]}: 9, 6, 7, 3", SUMS)
    assert get_contents(source) == {"": [7, 8, 4, 11, 9, 6, 7, 3]}


def test_ordinal_headings_number_the_rolls_of_each_student():
    text = "Name,First go,Second go,Third go\nAna,7,8,4\nBen,9,11,6"
    assert_contents(text, SUMS, [[7, 8, 4], [9, 11, 6]])


@pytest.mark.parametrize(("rolls", "team_count"), [("7 8 4 11 6 9 5 7 7 10", 2), ("7 8 6", 3)])
def test_an_anonymous_row_is_a_copy_only_if_too_long_for_chance(rolls, team_count):
    rows = [[f"9/14/2026 10:0{n}", cell] for n, cell in enumerate([rolls, "5 6 12", rolls])]
    source = read_source(format_rows([["Timestamp", "Rolls"], *rows]), SUMS)
    assert len(merge_teams({}, source.batches).teams) == team_count


def test_an_anonymous_tally_that_is_sent_twice_is_counted_once():
    rows = [[f"9/14/2026 10:0{n}", *SUM_COUNTS.values()] for n in range(2)]
    source = read_source(format_rows([["Timestamp", *(f"{n}s" for n in SUM_COUNTS)], *rows]), SUMS)
    assert [team.rolls.trial_count for team in merge_teams({}, source.batches).teams] == [36]


@pytest.mark.parametrize(
    "cell", ["My 4 rolls: 7 8 4 11", "7 8 4 11 (4 rolls)", "7 8 4 11 :)", "7 - 8 - 4 - 11 - 9 - 6"]
)
def test_a_typed_list_in_the_first_record_is_read(cell):
    contents = get_contents(read_source(f"Name,Rolls\nAna,{cell}\nBen,5 6 12 7", SUMS))
    assert contents == {"Ana": [7, 8, 4, 11] + [9, 6] * ("-" in cell), "Ben": [5, 6, 12, 7]}


@pytest.mark.parametrize(
    "cell", ["My 4 rolls were 7 8 4 11", "I got 8 then a 4 then a 9 then a 7", "eight four nine seven"]
)
def test_an_unreadable_list_in_the_first_record_is_an_error(cell):
    assert read_source(f"Name,Rolls\nAna,{cell}\nBen,5 6 12 7", SUMS).result.error_count == 1


def test_a_missing_mark_below_increasing_rolls_is_not_a_summary_row():
    assert_contents("Ana,Ben\n6,9\n8,4\n11,7\nfell off,10\n5,3", SUMS, [[6, 8, 11, 5], [9, 4, 7, 10, 3]])


@pytest.mark.parametrize(("title", "name"), [("{}'s rolls", "{}"), ("Results for {}", "{}"), ("{} die",) * 2])
def test_a_title_with_a_word_for_rolls_names_its_team(title, name):
    text = f"{title.format('Red')}\nRoll,Sum\n1,7\n2,9\n\n{title.format('Blue')}\nRoll,Sum\n1,4\n2,8"
    assert get_contents(read_source(text, SUMS)) == {name.format("Red"): [7, 9], name.format("Blue"): [4, 8]}


def test_a_repeated_key_column_separates_named_tallies():
    rows = [[total, count, 14 - total, count] for total, count in SUM_COUNTS.items()]
    sources = read_text(format_rows([["Sum", "Ana", "Sum", "Ben"], *rows]), SUMS)
    mirrored = {14 - total: count for total, count in SUM_COUNTS.items()}
    assert list(map(get_contents, sources)) == [{"Ana": SUM_COUNTS}, {"Ben": mirrored}]


def test_a_column_of_formula_errors_is_not_a_table():
    rolls = [8, 5, 4, 3, 6, 12, 7, 10]
    rows = [["#REF!" * (n == 1), n, roll] for n, roll in enumerate(rolls, 1)]
    assert_contents(format_rows([["Check", "Roll", "Sum"], *rows]), SUMS, [rolls])


def test_a_quotation_mark_inside_a_cell_does_not_shift_the_rows():
    source = read_source('Team,Sum,Notes\nOwls,7,a 5" drop,"and\nmore"\nOwls,8\nOwls,8', SUMS)
    assert get_contents(source) == {"Owls": [7, 8, 8]}


@pytest.mark.parametrize("names", ["ABCDEFGHIJKLMNOP", ["Ana", "Dev", "Bo"]])
@pytest.mark.parametrize("across", [False, True])
def test_a_team_whose_name_resembles_a_heading_is_kept(names, across):
    random = Random(1)
    teams = {name: [random.randint(1, 6) + random.randint(1, 6) for _ in range(4)] for name in names}
    rows = [["Team" if across else "Roll", 1, 2, 3, 4], *([name, *rolls] for name, rolls in teams.items())]
    source = read_source(format_rows(rows if across else zip(*rows, strict=True)), SUMS)
    assert_accepted(source)
    assert get_contents(source) == teams


@pytest.mark.parametrize(
    "text",
    [
        "Protocol\n\nRoll,1,2\nSum,7,8\n\nRoll,3,4\nSum,4,11",
        "// my rolls\nint[] rolls = {7, 8, 4, 11};",
        "Name,Rolls\nMr Lee (example - do not edit),6 6 6 6\nAna,7 8 4 and finally 11",
        "Name,Sums (example: 7 8)\nAna,7 8 4 11",
    ],
)
def test_decorated_lists_are_one_team(text):
    assert_contents(text, SUMS, [[7, 8, 4, 11]])


@pytest.mark.parametrize(
    "rows",
    [
        [["#", "Frequency"], *SUM_COUNTS.items()],
        [["Issue", *SUM_COUNTS], ["Effectif", *SUM_COUNTS.values()], ["Fréquence", *[0.09] * 11]],
        [["##", *SUM_COUNTS], ["##", *SUM_COUNTS.values()]],
    ],
)
def test_a_tally_is_recognized_by_its_ordered_results(rows):
    assert_contents(format_rows(rows, " " if rows[0][0] == "##" else ","), SUMS, [SUM_COUNTS])


def test_a_sheet_of_expected_counts_with_decimals_is_omitted(tmp_path):
    theory = create_cells([("Face", "Frequency"), *((face, 7.5) for face in FACE_COUNTS)])
    path = write_workbook(tmp_path / "a.xlsx", A=theory, B=create_cells([["Result"], [3], [5]]))
    assert list(map(get_contents, read_paths([path], ONE_DIE))) == [{"": [3, 5]}]


def test_names_above_indexed_columns_need_no_corner():
    source = read_source("north south east\n1 7 8 3\n2 8 8 10\n3 5 8 6", SUMS)
    assert get_contents(source) == {"north": [7, 8, 5], "south": [8, 8, 8], "east": [3, 10, 6]}


@pytest.mark.parametrize(
    ("text", "experiment", "expected"),
    [
        ("Roll,Our team,Their team\n1,9,8\n2,11,12", SUMS, {"Our team": [9, 11], "Their team": [8, 12]}),
        ("Roll,Me,Partner\n1,9,8\n2,11,12", SUMS, {"Me": [9, 11], "Partner": [8, 12]}),
        ("Student,Sum\n1,7\n1,8\n2,5", SUMS, {"1": [7, 8], "2": [5]}),
        ("Table,Sum\n1,7\n1,8\n2,5", SUMS, {"1": [7, 8], "2": [5]}),
        ("Team,Sum\nOwls,7\nAll Stars,5", SUMS, {"Owls": [7], "All Stars": [5]}),
        ("Team,Sum\nOwls,7\nThe Means,5\nThe Means,9", SUMS, {"Owls": [7], "The Means": [5, 9]}),
        ("7, 8, 6, 7, 4\nMost common: 7", SUMS, {"": [7, 8, 6, 7, 4]}),
        ("Game,Turns\n1,12\n2,20", GAME, {"": [12, 20]}),
        ("Team,Rolls\nA,12\nB,14\nC,40\nD,66", GAME, {"A": [12], "B": [14], "C": [40], "D": [66]}),
        ("7,Owls\n" * 2100 + "5,Foxes\n" * 2, SUMS, {"Owls": [7] * 2100, "Foxes": [5, 5]}),
        (format_rows([["Team", *range(1, 2501)], ["Al", *[7] * 2500]]), SUMS, {"Al": [7] * 2500}),
    ],
    ids=range(11),
)
def test_a_known_word_does_not_override_the_numbers(text, experiment, expected):
    source = read_source(text, experiment)
    assert_accepted(source)
    assert get_contents(source) == expected


@pytest.mark.parametrize(
    ("text", "experiment"),
    [
        ("Number,Ana,Bo\n1,3,3\n2,2,6\n3,3,2\n4,4,4\n5,2,3\n6,6,2", ONE_DIE),
        ("Ana,Bo\n1,1\n2,3\n3,2\n4,1", create_experiment("min")),
        ("Owls,Standard Deviations\n7,8\n6,5\n9,4", SUMS),
    ],
)
def test_a_column_that_may_be_data_is_not_dropped_without_a_question(text, experiment):
    assert read_source(text, experiment).question


@pytest.mark.parametrize(
    ("title", "counts", "team_count"),
    [
        ("Dice Masters", dict.fromkeys(WAYS, 3), 2),
        ("What we expected", WAYS, 1),
        ("Class total", SUM_COUNTS, 1),
    ],
)
def test_a_table_with_a_title_never_continues_the_team_above(title, counts, team_count):
    rows = [["Owls"], ["Sum", "Count"], *SUM_COUNTS.items(), [], [title], ["Sum", "Count"], *counts.items()]
    sources = read_text(format_rows(rows), SUMS)
    assert list(map(get_contents, sources)) == [{"Owls": SUM_COUNTS}, {"": counts}][:team_count]


def test_counts_under_an_unlike_heading_are_not_dropped_from_a_tally():
    assert read_source("Name,Ace,2 pips,3 pips,4 pips,5 pips,6 pips\nAl,8,3,8,10,11,10", ONE_DIE).question


def test_text_between_columns_of_numbers_names_no_team():
    assert_contents("Sum,Weather,Degrees\n7,rain,46\n8,sun,43\n7,rain,36\n11,fog,34", SUMS, [[7, 8, 7, 11]])


def test_a_roster_longer_than_the_sample_has_a_row_for_each_team():
    random = Random(1)
    teams = [[random.randint(1, 6) + random.randint(1, 6) for _ in range(300)] for _ in range(300)]
    assert_contents(format_rows([f"Team {n}", *rolls] for n, rolls in enumerate(teams)), SUMS, teams)
