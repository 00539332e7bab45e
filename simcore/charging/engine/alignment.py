"""Misalignment and its correction (charging paper, equations 22 to 33 and Algorithm 3)."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from struct import Struct
from typing import Literal

from simcore.charging.settings.operation import Alignment
from simcore.streams import Streams

Mode = Literal["pad", "lane", "beam", "coil"]
"""A parked vehicle over a pad, one moving on a lane, a laser, or two vehicles coil to coil."""

_BATCH, _BATCHES_KEPT = 16, 3
_DISTURBANCE = Struct("4d")
_Batch = tuple[bytes, bytes]
"""Four standard normal errors of each disturbance, and a standard exponential gap after it."""


def correction_s(
    settings: Alignment, mode: Mode, tolerance_m: float, errors: Sequence[float]
) -> float:
    """How long power stops for a disturbance; zero for one within tolerance.

    `errors` are the offsets along, across and in the gap, and the error in speed. All are
    corrected at once, each until it is back within its tolerance (26 to 33).
    """
    along_m, across_m, gap_m, speed_m_s = errors
    steering_m_s = settings.steering_m_s
    if mode == "lane":
        other_s = (abs(speed_m_s) - settings.speed_tolerance_m_s) / settings.acceleration_m_s2
    else:
        other_s = (abs(along_m) - tolerance_m) / steering_m_s
    if mode == "coil":  # Each vehicle closes half of the gap.
        other_s = max(other_s, (abs(gap_m) - tolerance_m) / steering_m_s / 2)
    across_s = (abs(across_m) - tolerance_m) / steering_m_s
    longest_s = across_s if across_s > other_s else other_s
    return settings.reaction_s + longest_s if longest_s > 0 else 0.0


def interruptions(
    settings: Alignment, mode: Mode, tolerance_m: float, streams: Streams, key: tuple[str, int]
) -> Iterator[tuple[float, float]]:
    """Pairs of a time in alignment and the stop after it. The first disturbance is on arrival.

    A long calm comes in pieces, each followed by a stop of zero.
    """
    offset_m, error_m_s = settings.offset_m, settings.speed_error_m_s
    rate_per_s = settings.disturbances_per_hour / 3600
    calm_s = 0.0
    for noises, gaps in _batches(streams, key):
        drawn = zip(_DISTURBANCE.iter_unpack(noises), memoryview(gaps).cast("d"), strict=True)
        for (along, across, apart, speed), gap in drawn:
            errors = offset_m * along, offset_m * across, offset_m * apart, error_m_s * speed
            if stop_s := correction_s(settings, mode, tolerance_m, errors):
                yield calm_s, stop_s
                calm_s = 0.0
            if not rate_per_s:
                return
            calm_s += gap / rate_per_s
        yield calm_s, 0.0
        calm_s = 0.0


def _batches(streams: Streams, key: tuple[str, int]) -> Iterator[_Batch]:
    for number in range(_BATCHES_KEPT):
        yield _kept_batch(streams, key, number)
    yield from islice(_drawn(streams, key), _BATCHES_KEPT, None)


@lru_cache(maxsize=1024)
def _kept_batch(streams: Streams, key: tuple[str, int], number: int) -> _Batch:
    """Few sessions need more than the first ones, and every algorithm meets the same."""
    return next(islice(_drawn(streams, key), number, None))


def _drawn(streams: Streams, key: tuple[str, int]) -> Iterator[_Batch]:
    random = streams.of("misalignment", *key)
    while True:
        yield random.standard_normal((_BATCH, 4)).tobytes(), random.exponential(1, _BATCH).tobytes()
