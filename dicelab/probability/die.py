"""A kind of die, defined by the values on its faces."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicelab.probability.arrays import FaceArray


@dataclass(frozen=True)
class Die:
    """A die whose face number `n`, counted from 1, shows `faces[n - 1]`. Values may repeat or be negative.

    Samplers, weights and stored rolls use face numbers. On a standard die they equal the values.
    """

    faces: tuple[int, ...]
    is_coin: bool = False

    @classmethod
    def from_side_count(cls, side_count: int) -> Die:
        """Return the standard die with values 1 to `side_count`."""
        return cls(tuple(range(1, side_count + 1)))

    @property
    def side_count(self) -> int:
        return len(self.faces)

    @cached_property
    def is_consecutive(self) -> bool:
        """Whether each face shows one more than the previous face."""
        return self.faces == tuple(range(self.faces[0], self.faces[0] + self.side_count))

    @property
    def is_standard(self) -> bool:
        return self.is_consecutive and self.faces[0] == 1

    @cached_property
    def distinct_values(self) -> tuple[int, ...]:
        """The values on the faces, ascending and without repeats."""
        return tuple(sorted(set(self.faces)))

    @cached_property
    def value_multiplicities(self) -> tuple[int, ...]:
        """The number of faces that show each of `distinct_values`."""
        return tuple(map(self.faces.count, self.distinct_values))

    def get_values(self, face_numbers: FaceArray) -> NDArray[np.int64]:
        """Return the value that each of `face_numbers` shows."""
        return np.array((0, *self.faces), np.int64).take(face_numbers)

    def get_face_numbers(self, values: NDArray[Any]) -> FaceArray:
        """Return the number of the first face that shows each of `values`, or 0 where no face does."""
        distinct_values, first_indices = np.unique(self.faces, return_index=True)
        positions = distinct_values[:-1].searchsorted(values)
        return np.asarray((distinct_values[positions] == values) * (first_indices[positions] + 1), np.uint8)


COIN = Die((0, 1), is_coin=True)
FUDGE_DIE = Die((-1, 0, 1))
