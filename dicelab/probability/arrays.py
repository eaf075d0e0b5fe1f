"""Type aliases for NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FaceArray = NDArray[np.uint8]
OutcomeArray = NDArray[np.integer[Any]]
CountArray = NDArray[np.int64]
FloatArray = NDArray[np.float64]

OUTCOME_TYPE = np.int32  # of stored outcomes, which are within ±10⁹
