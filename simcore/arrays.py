"""Names for the array types that cross module boundaries, and ragged rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Texts = NDArray[np.object_]

Columns = dict[str, NDArray[Any]]
"""A table as equally long columns: far cheaper to build than a DataFrame."""


def counted_out(counts: Ints) -> tuple[Ints, Ints]:
    """So many rows for each item: the item's index, and the row's number within the item."""
    item = np.repeat(np.arange(len(counts)), counts)
    return item, np.arange(len(item)) - (np.cumsum(counts) - counts)[item]
