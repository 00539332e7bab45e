"""The schedulers, on the paper's set-up and on networks that none was tuned to."""

import json
import time
from collections.abc import Iterator, Sequence

import numpy as np

import simcore
from benchmarks.meter import Row, Rows
from simcore.charging.schedulers import Lookahead, Option, Request
from simcore.scenarios import EXAMPLES
from simcore.study import Json

SEED = 2027
NETWORKS = range(100, 104)
DECISIONS_S: list[float] = []


class TimedLookahead(Lookahead):
    def choose(self, request: Request, options: Sequence[Option]) -> Option:
        started_s = time.thread_time()
        option = super().choose(request, options)
        DECISIONS_S.append(time.thread_time() - started_s)
        return option


def scenarios() -> Iterator[tuple[str, Json]]:
    for cars in (50, 100, 200):
        paper = json.loads((EXAMPLES / "paper-charging.json").read_text("utf-8"))
        paper["fleets"][0]["count"] = cars
        yield f"paper-charging, {cars} cars", paper
    for seed in NETWORKS:
        random = np.random.default_rng(seed)
        stations = [
            {
                "name": f"Station {index}",
                "at": random.uniform(-0.05, 0.05, 2).tolist(),
                "ports": int(random.integers(1, 5)),
                "power_kw": float(random.choice([22, 50, 120])),
            }
            for index in range(random.integers(3, 10))
        ]
        count = round(
            sum(np.prod([s["ports"], s["power_kw"]]) for s in stations) * random.uniform(0.2, 0.4)
        )
        yield (
            f"{len(stations)} random stations, {count} cars",
            {
                "kind": "charging",
                "site": {"origin": [0, 0], "grid": {"columns": 15, "rows": 15, "block_m": 800}},
                "hours": 48,
                "stations": stations,
                "fleets": [{"name": "Car", "count": count, "trips_per_day": 25}],
            },
        )


def schedulers(replications: int = 10) -> Rows:
    """Mean waits in minutes, and `lookahead`'s paired differences from `dh-csp`."""
    others, ours = ["dh-csp", "nearest", "sh-csp", "safe-ddpg"], TimedLookahead.__name__
    for name, scenario in scenarios():
        DECISIONS_S.clear()
        algorithms: list[str | type] = [*others, TimedLookahead]
        result = simcore.simulate(scenario, algorithms, replications=replications, seed=SEED)
        waits = {each: result.mean(each, "wait_mean_min") for each in others}
        own_min = result.mean(ours, "wait_mean_min")
        row: Row = {"scenario": name, **waits, "lookahead": own_min}
        row |= {f"cut from {a}_pct": 100 - 100 * own_min / waits[a] for a in ("sh-csp", "dh-csp")}
        for metric in ("delay_mean_min", "delivered_kwh"):
            change = result.difference(ours, metric)
            row[metric] = f"{change.mean:+.1f} ± {change.high - change.mean:.1f}"
        for metric in {"road_kept_pct", "air_kept_pct"} & set(result.metrics):
            row[metric] = min(result.mean(each, metric) for each in result.algorithms)
        yield row | {"decision p99_ms": 1000 * float(np.quantile(DECISIONS_S, 0.99))}
