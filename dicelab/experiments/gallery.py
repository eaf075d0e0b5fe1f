"""Ready-made expressions, each with a question to investigate. Names and questions are gettext messages."""

from typing import NamedTuple

from dicelab.i18n import N_, gettext, localize_number


class GalleryEntry(NamedTuple):
    """`text` and `comparisons` are canonical expressions. `event` is in the notation of `parse_event`."""

    id: str
    name: str
    question: str
    text: str
    event: str = ""
    comparisons: tuple[str, ...] = ()
    decimal: str = ""  # the value of the field {decimal} in `question`
    shows_survival: bool = False  # whether each bar also counts all larger outcomes

    def format_question(self) -> str:
        return gettext(self.question).format(decimal=localize_number(self.decimal))


class GalleryGroup(NamedTuple):
    name: str
    entries: tuple[GalleryEntry, ...]


DEFAULT_EXPRESSION_TEXT = "abs(d6 - d6)"

_FIRST_STEPS = (
    GalleryEntry("one_die", N_("One die"), N_("Is a six harder to roll than any other face?"), "d6", "6"),
    GalleryEntry(
        "ten_coins",
        N_("Ten coins"),
        N_("How often do exactly five of ten coins show heads?"),
        "10 coins",
        "5",
    ),
    GalleryEntry(
        "difference",
        N_("Difference of two dice"),
        N_("Which difference between two dice is the most likely?"),
        DEFAULT_EXPRESSION_TEXT,
    ),
    GalleryEntry(
        "product",
        N_("Product of two dice"),
        N_("Which products of two dice are the most likely, and which are impossible?"),
        "product(2d6)",
    ),
    # Translators: Two dice show the same number.
    GalleryEntry("doubles", N_("Doubles"), N_("How often do two dice show the same face?"), "d6 = d6", "1"),
    GalleryEntry(
        "odd_product",
        N_("Odd or even product"),
        N_("Is the product of two dice odd as often as it is even?"),
        "product(2d6) mod 2",
        "1",
    ),
)
_HISTORY = (
    GalleryEntry(
        "galileo",
        N_("Galileo’s 9 against 10"),
        N_("With three dice, why is a sum of 10 more likely than a sum of 9?"),
        "3d6",
        "10",
    ),
    GalleryEntry(
        "de_mere_first",
        N_("De Méré’s first bet"),
        N_("Is at least one six in four rolls more likely than not?"),
        "count(4d6 = 6) >= 1",
        "1",
    ),
    GalleryEntry(
        "de_mere_second",
        N_("De Méré’s second bet"),
        N_("Is at least one double six in 24 rolls as likely as at least one six in four rolls?"),
        "repeat(24, 2d6 = 12) >= 1",
        "1",
        ("count(4d6 = 6) >= 1",),
    ),
    GalleryEntry(
        "newton_pepys",
        N_("Newton and Pepys"),
        N_("Which is the most likely: at least one six in 6 dice, two in 12, or three in 18?"),
        "count(6d6 = 6) >= 1",
        "1",
        ("count(12d6 = 6) >= 2", "count(18d6 = 6) >= 3"),
    ),
)
_WAITING = (
    GalleryEntry(
        "until_six",
        N_("Roll until a six"),
        N_("On which roll is the first six the most likely to come?"),
        "until(d6 = 6)",
        "1",
    ),
    GalleryEntry(
        "collect_faces",
        N_("Collect all six faces"),
        N_("How many rolls does it take to see every face of a die?"),
        "collect(d6)",
    ),
    GalleryEntry(
        "radioactive",
        N_("Radioactive dice"),
        N_(
            "A die decays on a six, so the half-life is {decimal} throws: "
            "what proportion of dice survives 4 throws, or 8?"
        ),
        "until(d6 = 6) - 1",
        "4+",
        decimal="3.80",
        shows_survival=True,
    ),
)
_ODD_DICE = (
    GalleryEntry(
        "sicherman",
        N_("Sicherman dice"),
        N_("Can dice with different faces give the same sums as two ordinary dice?"),
        "d{1,2,2,3,3,4} + d{1,3..6,8}",
        "7",
        ("2d6",),
    ),
    GalleryEntry(
        "efron",
        N_("Efron’s dice"),
        N_("Each of these four dice usually beats the next: does the last one beat the first?"),
        "d{4,4,4,4,0,0}",
        "",
        ("d{3,3,3,3,3,3}", "d{6,6,2,2,2,2}", "d{5,5,5,1,1,1}"),
    ),
    GalleryEntry(
        "two_against_one",
        N_("2d6 against d12"),
        N_("Which wins more often: two dice with 6 sides, or one die with 12?"),
        "2d6",
        "",
        ("d12",),
    ),
)
_GAMES = (
    GalleryEntry(
        "chuck_a_luck",
        N_("Chuck-a-luck"),
        N_("You win 1 for each six on three dice, and lose 1 if there is none: is the game fair?"),
        "let n = count(3d6 = 6); if n = 0 then -1 else n",
        "-1",
    ),
    GalleryEntry(
        "risk",
        N_("Risk, three against two"),
        N_("How many of the two comparisons does the attacker win with three dice against two?"),
        "let a = 3d6; let b = 2d6; "
        "(nth_highest(a, 1) > nth_highest(b, 1)) + (nth_highest(a, 2) > nth_highest(b, 2))",
        "2",
    ),
    GalleryEntry(
        "full_house",
        N_("A full house"),
        N_("How often do five dice show three of one face and two of another?"),
        "let h = 5d6; matches(h) = 3 and distinct(h) = 2",
        "1",
    ),
    GalleryEntry(
        "drop_lowest",
        N_("4d6, drop the lowest"),
        N_("How much does a fourth die add if you drop the lowest?"),
        "4d6dl1",
        "18",
        ("3d6",),
    ),
    GalleryEntry(
        "advantage",
        # Translators: In role-playing games: the higher of two d20.
        N_("Advantage"),
        N_("How much better is the higher of two 20-sided dice than a single one?"),
        "2d20kh1",
        "",
        ("d20", "2d20kl1"),
    ),
    GalleryEntry(
        "exploding",
        N_("An exploding die"),
        N_("If every six is rolled again and added, how much does the mean rise?"),
        "d6!",
        "",
        ("d6",),
    ),
)

GALLERY = (
    GalleryGroup(N_("First steps"), _FIRST_STEPS),
    # Translators: Problems from the history of probability.
    GalleryGroup(N_("History"), _HISTORY),
    # Translators: A group of experiments about waiting times.
    GalleryGroup(N_("Waiting"), _WAITING),
    # Translators: Unusual dice, not odd numbers.
    GalleryGroup(N_("Odd dice"), _ODD_DICE),
    GalleryGroup(N_("Games"), _GAMES),
)
