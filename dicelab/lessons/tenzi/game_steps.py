"""Steps on whole games of Tenzi: the rules, the length, strategies, ties and the race."""

from dataclasses import replace

import numpy as np

from dicelab.experiments.tenzi import TenziGame
from dicelab.experiments.tenzi_hand import TenziHand
from dicelab.i18n import gettext, pgettext
from dicelab.lessons.figures import DiceRowsFigure, NumericText, RaceFigure, TableFigure
from dicelab.lessons.question import Question
from dicelab.lessons.step import LessonContext, StepContent
from dicelab.lessons.tenzi.race import (
    PLAYER_COUNTS,
    TIE,
    Race,
    RaceProbabilities,
    create_hand_frame,
    format_kept_count,
)
from dicelab.presentation.chart_spec import Axis, ChartSpec, ColorRole, Line, LineStyle, Marker, Scale
from dicelab.presentation.dice_text import format_dice
from dicelab.presentation.experiment_text import get_strategy_label
from dicelab.presentation.formatting import format_decimal, format_percent
from dicelab.probability.distribution import Distribution

GAME = TenziGame(10)
_MEAN_TOLERANCE = 1e-9  # mean game lengths are computed in floating point
_OMITTED_TAIL_PROBABILITY = 0.002
_MAX_EXAMPLE_ROWS = 5


def _build_example_game(seed: int) -> DiceRowsFigure:
    """Return the first rolls and the last roll of a simulated game, with the kept dice on the left."""
    game, rows = Race([GAME], seed), []
    while not game.winners:
        game.roll_dice()
        (hand,) = game.hands
        is_after_gap = hand.roll_count > _MAX_EXAMPLE_ROWS
        heading = gettext("… and at last, roll {number}") if is_after_gap else gettext("Roll {number}")
        caption = format_kept_count(len(hand.kept_indices))
        faces = tuple(sorted(hand.faces, key=hand.target_face.__ne__))
        frame = create_hand_frame(
            TenziHand(faces, hand.target_face), gettext("Tenzi!") if game.winners else caption
        )
        if game.winners or hand.roll_count < _MAX_EXAMPLE_ROWS:
            rows.append((heading.format(number=hand.roll_count), frame))
    return DiceRowsFigure(tuple(rows))


def _compute_median(distribution: Distribution) -> int:
    return distribution.support[int(np.searchsorted(distribution.probabilities.cumsum(), 0.5))]


def _build_length_curve(distribution: Distribution, lengths: range) -> Line:
    return Line(
        lengths, [distribution.get_probability([length]) for length in lengths], color=ColorRole.EXACT
    )


def _build_length_chart(title: str, *curves: Line) -> ChartSpec:
    return ChartSpec(
        curves, Axis(gettext("Rolls"), Scale.DISCRETE), Axis(scale=Scale.PERCENT, include=(0,)), title=title
    )


def build_rules(context: LessonContext) -> StepContent:
    text = gettext(
        "Roll 10 dice. The face that shows most often is your target; in a tie, pick one. Set those dice "
        "aside, and keep rolling the rest, setting aside each match. When all are alike, shout “Tenzi!”"
    )
    return StepContent(text, (_build_example_game(context.seed),))


def build_game_length(context: LessonContext) -> StepContent:
    distribution = GAME.get_distribution()
    answer = gettext("{mean} rolls").format(mean=format_decimal(distribution.mean))
    explanation = gettext(
        "The last die alone takes 6 rolls on average. The most common length is {mode}, and over half of all "
        "games end within {median}, but a few long games pull the mean up."
    ).format(mode=distribution.mode, median=_compute_median(distribution))
    return StepContent(
        gettext("How many rolls does a whole game with 10 dice take, on average? Count the first roll too."),
        (_build_example_game(context.seed),),
        Question(answer, explanation, distribution.mean, figures=()),
    )


def build_strategy_comparison(context: LessonContext) -> StepContent:
    dice_count, side_count = context.experiment.dice_count, context.experiment.side_count
    labels = list(map(get_strategy_label, TenziGame.strategies))
    distributions = [
        TenziGame(dice_count, side_count, name).get_distribution() for name in TenziGame.strategies
    ]
    keep_mean, switch_mean, declared_mean = means = [distribution.mean for distribution in distributions]
    example_frames = (
        create_hand_frame(
            TenziHand((2, 2, 5, 5, 5), 2), gettext("stay with your 2s, even if more 5s appear")
        ),
        create_hand_frame(TenziHand((2, 2, 5, 5, 5), 5), gettext("give up your 2s when more 5s appear")),
        create_hand_frame(TenziHand((6, 3, 3, 3, 1), 6), gettext("name 6s before you have rolled at all")),
    )
    max_length = max(item.get_central_range(_OMITTED_TAIL_PROBABILITY).stop for item in distributions)
    styles = (
        (LineStyle.SOLID, ColorRole.EXACT),
        (LineStyle.DOTTED, ColorRole.TEXT),
        (LineStyle.DASHED, ColorRole.EXACT),
    )
    curves, rows = [], []
    for label, distribution, (style, color) in zip(labels, distributions, styles, strict=True):
        curve = _build_length_curve(distribution, range(1, max_length + 1))
        curves.append(replace(curve, name=label, style=style, color=color, width=3))
        mean, deviation = distribution.mean, distribution.standard_deviation
        moments = (
            NumericText(mean, format_decimal(mean)),
            NumericText(deviation, format_decimal(deviation, 2)),
        )
        rows.append((label, *moments, str(_compute_median(distribution)), str(distribution.mode)))
    headings = (
        gettext("Rolls"),
        pgettext("of a distribution", "Mean"),
        gettext("Std dev"),
        gettext("Median"),
        gettext("Mode"),
    )
    text = gettext("Here are three ways to play. With {dice}, which needs the fewest rolls on average?")
    explanation = gettext(
        "Compared with keeping, switching saves {saving} rolls a game, and declaring costs {cost} more, "
        "because it wastes the first roll’s luck."
    ).format(saving=format_decimal(keep_mean - switch_mean), cost=format_decimal(declared_mean - keep_mean))
    chart = _build_length_chart(gettext("Exact chance of finishing on each roll"), *curves)
    return StepContent(
        text.format(dice=format_dice(dice_count, side_count)),
        (DiceRowsFigure(tuple(zip(labels, example_frames, strict=True))),),
        Question.from_choices(
            zip(labels, (mean - min(means) < _MEAN_TOLERANCE for mean in means), strict=True),
            explanation,
            (chart, TableFigure(headings, rows)),
        ),
    )


def build_tie_probability(context: LessonContext) -> StepContent:
    game = TenziGame(context.experiment.dice_count, context.experiment.side_count)
    races = {
        player_count: RaceProbabilities.from_games([game] * player_count) for player_count in PLAYER_COUNTS
    }
    rows = [
        (
            str(player_count),
            NumericText(race.probabilities[0], format_percent(race.probabilities[0])),
            NumericText(race.probabilities[TIE], format_percent(race.probabilities[TIE])),
            NumericText(race.mean_roll_count, format_decimal(race.mean_roll_count, 2)),
        )
        for player_count, race in races.items()
    ]
    table = TableFigure(
        (gettext("Players"), gettext("Each wins"), gettext("Tie"), gettext("Mean rolls")), rows
    )
    distribution, probability = game.get_distribution(), races[2].probabilities[TIE]
    curve = _build_length_curve(distribution, distribution.get_central_range(_OMITTED_TAIL_PROBABILITY))
    chart = _build_length_chart(
        gettext("One player’s chance of finishing on each roll"), replace(curve, marker=Marker.CIRCLE)
    )
    text = gettext(
        "Two players each have {dice}, and always roll at the same time. What is the chance that both finish "
        "on the same roll?"
    ).format(dice=format_dice(game.dice_count, game.side_count))
    explanation = gettext(
        "For each roll, multiply the two players’ chances of finishing just then, and add these up. More "
        "players make a shorter race, because someone is likely to be lucky."
    )
    return StepContent(
        text,
        (chart,),
        Question.from_probability(probability, format_percent(probability), explanation, chart, table),
    )


def build_race(context: LessonContext) -> StepContent:
    text = gettext(
        "Pick the players and their strategies, then press Space to race. Tick “I play Red” to roll for "
        "yourself and choose between tied faces. After many races, are the wins near the exact chances?"
    )
    return StepContent(text, (RaceFigure(context.experiment.dice_count, context.experiment.side_count),))
