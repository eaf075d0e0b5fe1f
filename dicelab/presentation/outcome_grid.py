"""The outcome of every pair of faces of two dice."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import batched

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import format_count, gettext
from dicelab.presentation.dice_text import format_face
from dicelab.presentation.experiment_text import get_outcome_name
from dicelab.presentation.formatting import format_event, join_numbers
from dicelab.probability.arrays import OutcomeArray

_MAX_LISTED_COMBINATIONS = 12
_MAX_EVENT_TEXT_LENGTH = 24


def has_outcome_grid(experiment: Experiment) -> bool:
    return experiment.dice_count == 2 and experiment.is_single_throw


@dataclass(frozen=True)
class OutcomeGrid:
    """Rows are faces of the first die, and columns of the second. With `is_blank`, cells omit the outcome."""

    experiment: Experiment
    is_blank: bool = False

    @cached_property
    def outcomes(self) -> OutcomeArray:
        """The outcome of face numbers (row, column), at index (row - 1, column - 1)."""
        shape = [die.side_count for die in self.experiment.dice]
        return self.experiment.evaluate_faces(np.indices(shape, np.uint8).reshape(2, -1) + 1).reshape(shape)

    def get_combinations(self, event: Collection[int]) -> list[tuple[int, int]]:
        """Return the pairs of face numbers whose outcome is in `event`."""
        indices = np.argwhere(np.isin(self.outcomes, list(event))) + 1
        return [(row, column) for row, column in indices.tolist()]

    def format_combination(self, faces: tuple[int, ...]) -> str:
        """Format as '3-4' or, if a die has negative faces, '(−1, 0)'."""
        dice = self.experiment.dice
        texts = map(format_face, dice, faces, strict=True)
        return f"({join_numbers(texts)})" if any(min(die.faces) < 0 for die in dice) else "-".join(texts)

    def describe_event(self, event: Collection[int]) -> list[str]:
        """Return short lines that describe the cells whose outcome is in `event`."""
        (row_count, column_count), total = self.outcomes.shape, format_count(self.outcomes.size)
        if not event:
            template = gettext("{rows} × {columns} = {total} ways")
            return [template.format(rows=row_count, columns=column_count, total=total)]
        cells = self.get_combinations(event)
        listed_cells = cells if len(event) == 1 and len(cells) <= _MAX_LISTED_COMBINATIONS else []
        event_text = format_event(event, self.experiment.support)
        return [
            gettext("{outcome_name} {event}").format(
                outcome_name=get_outcome_name(self.experiment), event=event_text
            )
            if len(event_text) <= _MAX_EVENT_TEXT_LENGTH
            else gettext("The chosen results"),
            *map(join_numbers, batched(map(self.format_combination, listed_cells), 3, strict=False)),
            gettext("{count} of {total} ways").format(count=format_count(len(cells)), total=total),
        ]
