"""Historical data sets."""

import numpy as np

from dicelab.experiments.sums import Sum
from dicelab.i18n import gettext
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.team_names import WOLF_TEAM_NAME

# A row for each face of one die, and a column for each face of the other.
_WOLF_PAIR_COUNTS = (
    (547, 587, 500, 462, 621, 690),
    (609, 655, 497, 535, 651, 684),
    (514, 540, 468, 438, 587, 629),
    (462, 507, 414, 413, 509, 611),
    (551, 562, 499, 506, 658, 672),
    (563, 598, 519, 487, 609, 646),
)


def create_wolf_data_set() -> DataSet:
    """Return Rudolf Wolf's rolls, whose bias the chi-square test detects and a count of sevens does not."""
    experiment = Sum(2)
    faces = np.indices((6, 6)).reshape(2, -1).T + 1
    rolls = Rolls.from_arrays(experiment, faces.sum(1), True, faces, _WOLF_PAIR_COUNTS)
    credit = gettext(
        "20,000 real throws of two dice, counted by the Swiss astronomer Rudolf Wolf (1816–1893)."
    )
    return DataSet(
        DataSetKind.EXAMPLE,
        WOLF_TEAM_NAME,
        experiment,
        rolls.counts,
        (Team(WOLF_TEAM_NAME, rolls, is_pooled=False),),
        credit=credit,
    )
