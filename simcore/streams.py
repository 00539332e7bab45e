"""Common random numbers: every algorithm and variant meets the same day."""

import hashlib
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True)
class Streams:
    """The random streams of one replication."""

    seed: int
    replication: int

    def of(self, source: str, *keys: str | int) -> np.random.Generator:
        """The stream of one source (trips, delays, wind), for one fleet, vehicle or station.

        A stream depends on its key alone, so adding a station or a vehicle moves no other draw.
        """
        key = repr((self.seed, self.replication, source, *keys)).encode()
        digest = hashlib.blake2b(key, digest_size=16).digest()
        # The words of that number, which numpy would take as long again to split it into.
        return np.random.Generator(np.random.PCG64(np.frombuffer(digest[::-1], "<u4")))
