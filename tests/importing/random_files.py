"""Known rolls rendered in random layouts with random decoration."""

import csv
from collections import Counter
from dataclasses import dataclass
from io import StringIO
from random import Random
from statistics import mean

from dicelab.experiments import create_experiment

KEYS = "title team index sum die count expected percent period mean total timestamp note"
VOCABULARIES = [
    dict(zip(KEYS.split(), line.split("|"), strict=True))
    for line in (
        "Dice lab results|Team|Roll|Sum|Die|Frequency|Expected|Percent|Period|Mean|Total|Timestamp|Notes",
        "Our data|Name|Trial|Result|Dice|Observed|Theoretical|%|Section|Average|Total|Timestamp|Comment",
        "Würfel Ergebnisse|Gruppe|Wurf|Augensumme|Würfel|Anzahl|Erwartet|Prozent|Klasse|Mittelwert|Gesamt|"
        "Zeitstempel|Bemerkung",
        "Résultats|Équipe|Lancer|Somme|Dé|Effectif|Attendu|Pourcentage|Classe|Moyenne|Total|Horodateur|Remarques",
        "Resultados|Equipo|Tirada|Suma|Dado|Frecuencia|Esperado|Porcentaje|Clase|Promedio|Total|"
        "Marca temporal|Notas",
    )
]
UNKNOWN_LINE = "Kostki|Zespol|Rzut|Wynik|Kostka|Liczba|Oczekiwane|Odsetek|Lekcja|Srednia|Razem|Czas|Uwagi"
UNKNOWN_VOCABULARY = dict(zip(KEYS.split(), UNKNOWN_LINE.split("|"), strict=True))
NAMES = ["Owls", "Foxes", "Bats", "Côté", "Zoë", "Mean Girls", "Lynx", "Ana", "Ben", "Red Pandas", "Núñez"]
EXPERIMENTS = [("sum", 2, 6)] * 4 + [("sum", 1, 6), ("sum", 3, 6), ("min", 3, 6), ("sum", 1, 20)]


@dataclass
class RandomFile:
    """`expected_counts` has the counts of each team's results, in the order of the file."""

    data: bytes
    experiment: object
    expected_counts: list[Counter]
    has_known_headings: bool
    layout: str


def generate_file(seed):
    return _Generator(seed).generate_file()


def generate_hard_file(seed):
    """Return a file whose numbers are weak evidence: it is short, or its dice are loaded, or both."""
    return _HardGenerator(seed).generate_file()


class _Generator:
    ROLL_COUNTS = 8, 12, 20, 36, 50, 100

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.key, dice_count, side_count = random.choice(EXPERIMENTS)
        self.experiment = create_experiment(self.key, dice_count, side_count)
        self.has_known_headings = random.random() < 0.8
        self.words = dict(random.choice(VOCABULARIES) if self.has_known_headings else UNKNOWN_VOCABULARY)
        if self.key == "min" and self.has_known_headings:
            self.words["sum"] = "Minimum"
        self.delimiter = random.choice(",;\t|")
        self.names = random.sample(NAMES, random.randint(2, 6))
        self.roll_count = random.choice(self.ROLL_COUNTS)
        self.faces = [
            [[self.roll_die(side_count) for _ in range(dice_count)] for _ in range(self.roll_count)]
            for _ in self.names
        ]
        self.rolls = [list(map(min if self.key == "min" else sum, team)) for team in self.faces]
        self.outcomes = list(self.experiment.support)

    def generate_file(self):
        random = self.random
        render = random.choice([getattr(self, name) for name in dir(self) if name.startswith("render_")])
        rows = render()
        if self.draw_boolean(0.3):
            rows = [[self.words["title"]], *[[]] * random.randint(0, 1), *rows]
        if self.draw_boolean(0.15) and self.has_known_headings:
            rows = [[f"{self.words['period']}: 3"], [], *rows]
        if self.draw_boolean(0.3):  # as a spreadsheet saves it
            width, margin = max(map(len, rows)), [""] * random.randint(0, 1)
            rows = [[*margin, *row, *[""] * (width - len(row))] for row in rows]
        output = StringIO()
        quoting = csv.QUOTE_ALL if self.draw_boolean(0.1) else csv.QUOTE_MINIMAL
        terminator = random.choice(["\n", "\r\n", "\r"])
        csv.writer(output, delimiter=self.delimiter, lineterminator=terminator, quoting=quoting).writerows(
            rows
        )
        data = output.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
        counts = [Counter(roll for roll in team if isinstance(roll, int)) for team in self.rolls]
        return RandomFile(data, self.experiment, counts, self.has_known_headings, render.__name__)

    def roll_die(self, side_count):
        return self.random.randint(1, side_count)

    def draw_boolean(self, probability=0.4):
        return self.random.random() < probability

    def format_decimal(self, value):
        text = str(round(value, self.random.choice([1, 2, 3])))
        return text.replace(".", ",") if self.delimiter == ";" else text

    def keep_one_team(self):
        self.rolls, self.names = self.rolls[:1], self.names[:1]

    def add_missing_marks(self):
        if self.draw_boolean(0.3):
            for _ in range(3):
                team = self.random.choice(self.rolls)
                team[self.random.randrange(len(team))] = self.random.choice(["N/A", "NA", "-", "absent", ""])

    def get_numbers(self, team):
        return [roll for roll in team if isinstance(roll, int)]

    def create_table(self, columns, *, may_transpose=False):
        """Return the rows of `columns`, each of which is a heading and its cells."""
        lines = [[heading, *cells] for heading, cells in columns]
        if may_transpose and self.draw_boolean(0.25):
            return lines
        return list(map(list, zip(*lines, strict=True)))

    def create_index(self, heading=None):
        return heading or self.words["index"], range(1, self.roll_count + 1)

    def create_tally(self, team):
        return [team.count(outcome) for outcome in self.outcomes]

    def add_own_tally(self, rows):
        """Put the tally of the first team beside or below `rows`."""
        words = self.words
        tally = self.create_table(
            [(words["sum"], self.outcomes), (words["count"], self.create_tally(self.rolls[0]))]
        )
        if self.draw_boolean():
            return [*rows, [], *tally]
        blank = [""] * len(rows[0])
        rows = rows + [blank] * (len(tally) - len(rows))
        return [[*row, "", *(tally[index] if index < len(tally) else [])] for index, row in enumerate(rows)]

    def render_list(self):
        self.keep_one_team()
        self.add_missing_marks()
        words, team = self.words, self.rolls[0]
        columns = [self.create_index()] * self.draw_boolean(0.7) + [(words["sum"], team)]
        if self.draw_boolean(0.2):
            columns.append((words["note"], [self.random.choice(["", "", "ok", "fell"]) for _ in team]))
        rows = self.create_table(columns)
        if self.draw_boolean(0.3):
            return self.add_own_tally(rows)
        if self.draw_boolean():
            rows += [[]] * self.draw_boolean() + [
                [words["mean"], self.format_decimal(mean(self.get_numbers(team)))]
            ]
        return rows

    def render_list_across(self):
        self.keep_one_team()
        return [
            [heading, *cells] for heading, cells in (self.create_index(), (self.words["sum"], self.rolls[0]))
        ]

    def render_folded_list(self):
        self.keep_one_team()
        half, team = self.roll_count // 2, self.rolls[0]
        columns = [
            column
            for start in (0, half)
            for column in (
                (self.words["index"], range(start + 1, start + half + 1)),
                (self.words["sum"], team[start : start + half]),
            )
        ]
        return self.create_table(columns, may_transpose=True)

    def render_dice(self):
        self.keep_one_team()
        dice = [
            (f"{self.words['die']} {number}", faces)
            for number, faces in enumerate(zip(*self.faces[0], strict=True), 1)
        ]
        total = [(self.words["sum"], self.rolls[0])] * (len(dice) > 1 and self.draw_boolean(0.7))
        return self.create_table(
            [self.create_index()] * self.draw_boolean() + dice + total, may_transpose=True
        )

    def render_team_columns(self):
        self.add_missing_marks()
        columns = list(zip(self.names, self.rolls, strict=True))
        if not self.draw_boolean(0.6):
            return self.create_table(columns)
        teams = list(map(self.get_numbers, self.rolls))
        rows = self.create_table([self.create_index(), *columns])
        rows += [[self.words["total"], *map(sum, teams)]] * self.draw_boolean()
        return (
            rows
            + [[self.words["mean"], *(self.format_decimal(mean(team)) for team in teams)]]
            * self.draw_boolean()
        )

    def render_team_rows(self):
        self.add_missing_marks()
        words = self.words
        columns = [(words["team"], self.names)]
        columns += [(words["period"], [self.random.randint(2, 5) for _ in self.names])] * self.draw_boolean()
        template = self.random.choice([words["index"] + " {}", words["index"] + " #{}"])
        columns += [
            (template.format(index + 1), [team[index] for team in self.rolls])
            for index in range(self.roll_count)
        ]
        teams = list(map(self.get_numbers, self.rolls))
        columns += [(words["total"], list(map(sum, teams)))] * self.draw_boolean(0.3)
        columns += [(words["mean"], [self.format_decimal(mean(team)) for team in teams])] * self.draw_boolean(
            0.3
        )
        return self.create_table(columns)

    def render_long_table(self):
        words, count = self.words, self.roll_count
        columns = [(words["team"], [name for name in self.names for _ in range(count)])]
        periods = [self.random.randint(2, 5) for _ in self.names]
        columns += [
            (words["period"], [period for period in periods for _ in range(count)])
        ] * self.draw_boolean()
        columns += [(words["index"], list(range(1, count + 1)) * len(self.names))] * self.draw_boolean()
        return self.create_table([*columns, (words["sum"], [roll for team in self.rolls for roll in team])])

    def render_form(self):
        words = self.words
        columns = [
            (words["timestamp"], [f"2026/09/14 10:0{index}:11" for index in range(len(self.names))]),
            (words["team"], self.names),
            *[(words["period"], [self.random.randint(2, 5) for _ in self.names])] * self.draw_boolean(),
            (
                words["sum"],
                [self.random.choice([", ", " ", ","]).join(map(str, team)) for team in self.rolls],
            ),
        ]
        return self.create_table(columns)

    def render_stacked_teams(self):
        rows, has_index = [], self.draw_boolean(0.7)
        for name, team in zip(self.names, self.rolls, strict=True):
            rows += [
                [name],
                *self.create_table([self.create_index()] * has_index + [(self.words["sum"], team)]),
                [],
            ]
        return rows

    def create_tally_decoration(self, counts):
        probabilities = self.experiment.get_distribution().probabilities.tolist()
        format_value = round if self.draw_boolean() else self.format_decimal
        expected = self.words["expected"], [format_value(self.roll_count * each) for each in probabilities]
        percent = self.words["percent"], [format_value(100 * count / self.roll_count) for count in counts]
        return [expected] * self.draw_boolean(0.6) + [percent] * self.draw_boolean()

    def render_tally(self):
        self.keep_one_team()
        words, counts = self.words, self.create_tally(self.rolls[0])
        columns = [
            (words["sum"], self.outcomes),
            (words["count"], counts),
            *self.create_tally_decoration(counts),
        ]
        rows = self.create_table(columns, may_transpose=True)
        return rows + [[words["total"], self.roll_count]] * (len(rows) > len(columns) and self.draw_boolean())

    def render_class_tally(self):
        words, tallies = self.words, list(map(self.create_tally, self.rolls))
        columns = list(zip(self.names, tallies, strict=True))
        columns += [(words["total"], list(map(sum, zip(*tallies, strict=True))))] * self.draw_boolean()
        columns += self.create_tally_decoration(tallies[0])[:1] * self.draw_boolean(0.3)
        if self.draw_boolean():
            template = self.random.choice(["{}", "{}s", "Sum of {}", "How many {}s?"])
            return [
                [words["team"], *map(template.format, self.outcomes)],
                *([name, *cells] for name, cells in columns),
            ]
        return self.create_table([(words["sum"], self.outcomes), *columns])

    def render_tallies_side_by_side(self):
        gap, columns = self.draw_boolean(0.7), []
        for name, team in zip(self.names, self.rolls, strict=True):
            columns += [
                (name, [self.words["sum"], *self.outcomes]),
                ("", [self.words["count"], *self.create_tally(team)]),
            ]
            columns += [("", [""] * (len(self.outcomes) + 1))] * gap
        return self.create_table(columns)


class _HardGenerator(_Generator):
    ROLL_COUNTS = 4, 6, 6, 10, 20, 60

    def __init__(self, seed):
        self.loaded_share = [0, 0, 0.3, 0.7][seed % 4]
        super().__init__(seed)

    def roll_die(self, side_count):
        return side_count if self.draw_boolean(self.loaded_share) else super().roll_die(side_count)

    def render_bare_column(self):
        self.keep_one_team()
        has_index = self.draw_boolean()
        return [[number] * has_index + [roll] for number, roll in enumerate(self.rolls[0], 1)]

    def render_bare_row(self):
        self.keep_one_team()
        return self.rolls

    def render_bare_team_rows(self):
        return [[name, *team] for name, team in zip(self.names, self.rolls, strict=True)]

    def render_numbered_team_rows(self):
        return [[self.words["team"], *range(1, self.roll_count + 1)], *self.render_bare_team_rows()]
