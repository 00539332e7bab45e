"""Where on a rising scale something first stops holding."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def last_holding(scale: Sequence[T], hold: Callable[[list[T]], list[bool]]) -> int:
    """The index before the first failure, which is -1 if the first value fails.

    It looks at two values at a time: ever further up until one fails, and then in between.
    """
    low, high, stride = -1, len(scale), max(len(scale) // 12, 1)
    while high - low > 1:
        if high == len(scale):
            probes, stride = {min(low + n * stride, high - 1) for n in (1, 3)}, 3 * stride
        else:
            probes = {max(low + (high - low) * n // 3, low + 1) for n in (1, 2)}
        ordered = sorted(probes)
        for index, holds in zip(ordered, hold([scale[i] for i in ordered]), strict=True):
            if not holds:
                high = index
                break
            low = index
    return low


def last_holding_all(
    scale: Sequence[Sequence[T]], hold: Callable[[list[T]], list[bool]], first: int, stride: int
) -> tuple[int, list[int]]:
    """The same for rows of values that must all hold, and the columns that fail in the next row.

    From row `first` it goes up by `stride`, and so never far past a failure. Then it halves the
    gap, and looks only at the columns that failed.
    """
    low, high, columns = -1, len(scale), list(range(len(scale[0])))
    while high - low > 1:
        row = min(first, high - 1) if high == len(scale) else (low + high) // 2
        held = hold([scale[row][column] for column in columns])
        if all(held):
            low, first = row, row + stride
        else:
            high, columns = row, [c for c, holds in zip(columns, held, strict=True) if not holds]
    return low, columns if high < len(scale) else []
