"""Constants and chart series for the sum of two six-sided dice."""

from fractions import Fraction

from dicelab.experiments.sums import Sum
from dicelab.i18n import gettext
from dicelab.presentation.chart_spec import Arrow, Axis, ColorRole, Line, Points, Scale

TWO_DICE = Sum(2)
DISTRIBUTION = TWO_DICE.get_distribution()
SUMS = TWO_DICE.support
COMBINATION_COUNT = DISTRIBUTION.total_weight  # also the number of rolls per team
PROBABILITIES = tuple(DISTRIBUTION.get_probability([total]) for total in SUMS)
MODE = DISTRIBUTION.mode
MODE_PROBABILITY = max(PROBABILITIES)

# The triangle through the exact probabilities reaches zero one unit outside the support.
TRIANGLE_LEFT, TRIANGLE_RIGHT = SUMS[0] - 1, SUMS[-1] + 1
HALF_WIDTH = MODE - TRIANGLE_LEFT
TRIANGLE_VARIANCE = Fraction(HALF_WIDTH**2, 6)
HALF_WIDTH_ARROW = Arrow(MODE, TRIANGLE_RIGHT, float(MODE_PROBABILITY) / 12, f"a = {HALF_WIDTH}")
EXACT_STEMS = Points(SUMS, PROBABILITIES, color=ColorRole.EXACT, has_stems=True)


def count_combinations(total: int) -> int:
    return int(DISTRIBUTION.get_probability([total]) * COMBINATION_COUNT)


def build_sum_axis() -> Axis:
    return Axis(gettext("Sum"), Scale.DISCRETE)


def build_triangle() -> Line:
    x, y = (TRIANGLE_LEFT, MODE, TRIANGLE_RIGHT), (0, MODE_PROBABILITY, 0)
    return Line(x, y, name=gettext("Triangle"), color=ColorRole.EXACT, width=2.5, is_filled=True)
