"""Every feature of every case, through one interface."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.interfaces.cases import Case, Features, cases
from benchmarks.meter import Rows, metered


def matrix(features: Callable[[Case], Features], only: set[str]) -> Rows:
    """`growth` is the tenfold input's time by the clock over the small one's."""
    small_s: dict[tuple[str, str], float] = {}
    with tempfile.TemporaryDirectory() as folder:
        for case in cases(Path(folder), only):
            for feature, work in features(case):
                cost = metered(work)
                if case.input == "small":
                    small_s[case.study, feature] = cost["wall_s"]
                elif case.input == "tenfold" and (case.study, feature) in small_s:
                    cost["growth"] = cost["wall_s"] / small_s[case.study, feature]
                yield {"study": case.study, "feature": feature, "input": case.input, **cost}
