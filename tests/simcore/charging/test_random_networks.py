"""Every feature at once, at random, against the audit."""

import numpy as np
import orjson
import pytest

from simcore.charging.schedulers import Nearest
from tests.simcore.charging.builders import ALGORITHMS, at, poisson_sessions, replay, run, town

KINDS = ("cabled", "wireless", "wireless-road", "laser", "aerial-donors", "ground-donors")


def span(random):
    start = int(random.integers(0, 20))
    return {
        "start": f"2025-06-05T{start:02}:10",
        "end": f"2025-06-05T{random.integers(start + 1, 24):02}:00",
    }


def some(random, **settings):
    return {name: value for name, value in settings.items() if random.random() < 0.4}


def random_station(random, kind, name):
    ports = int(random.integers(1, 4))
    station = {"name": name, "type": kind, "at": at(*random.uniform(-2, 2, 2)), "ports": ports}
    station |= some(
        random,
        changeover_min=random.uniform(0, 10),
        opening_hours=[{"start": "06:15", "end": f"{random.integers(0, 24):02}:00"}],
        outages=[{**span(random), "ports": int(random.integers(1, ports + 1))} for _ in range(2)],
        failures={"mean_days_between": 0.2, "mean_repair_hours": 0.5},
    )
    if kind == "wireless-road":
        station |= {"at": at(-2, random.uniform(-2, 2)), "to": at(2, random.uniform(-2, 2))}
    if "donors" in kind:
        station |= some(random, sync_s=random.uniform(0, 60), reserve_soc=random.uniform(0, 0.6))
    elif kind != "laser":
        station |= some(
            random,
            grid_limit_kw=random.uniform(5, 80),
            load_management=str(random.choice(["earliest-deadline", "cheapest-hours"])),
            solar_kw=random.uniform(1, 80),
            storage={"capacity_kwh": random.uniform(1, 50), "start_soc": random.random()},
        )
    return station


def random_scenario(seed, folder):
    random = np.random.default_rng(seed)
    kinds = ["cabled", "laser", *random.choice(KINDS, random.integers(2, 7))]
    stations = [random_station(random, str(kind), f"S{i}") for i, kind in enumerate(kinds)]
    curve = [[0.1, 20], [0.4, 60], [0.7, 30], [0.9, 8]]
    vehicle = {"battery_kwh": random.uniform(2, 12), **some(random, charge_curve=curve)}
    fleet = {
        "count": 15,
        "trips_per_day": 25,
        "vehicle": vehicle,
        "target_soc": random.uniform(0.6, 1),
    }
    fleet |= some(random, patience_min=random.uniform(0, 20))
    scenario = town(fleet, stations, block_m=500, start="2025-06-05T00:00")
    scenario["fleets"] += [
        {"name": "Drone", "vehicle": "eiuav", "count": 5, "hover_min": 5},
        {
            **fleet,
            "name": "Van",
            "count": 4,
            "depot": "S0",
            "shifts": [{"start": "22:00", "end": "04:00"}, {"start": "09:00", "end": "13:00"}],
            **some(random, move_when_full=True),
        },
    ]
    sessions = [(round(m), kwh, round(m) + 90) for m, kwh in poisson_sessions(20, 1, 8, seed)]
    incidents = [
        {
            "at": at(*random.uniform(-2, 2, 2)),
            "radius_m": 600,
            **span(random),
            **some(random, slowdown=4),
        }
        for _ in range(2)
    ]
    return scenario | some(
        random,
        sessions=replay(folder, sessions)["sessions"],
        traffic={"scatter": random.uniform(0, 0.7), "incidents": incidents},
        handshake={"edge_cloud_ms": random.uniform(0, 5000), "bad_credential_share": 0.2},
        alignment={"correction": bool(seed % 2), "offset_m": 0.06},
        selling={"price_per_session": 1, "load_surcharge": 0.5},
        tariff={
            "price_per_kwh": 0.1,
            "periods": [{"start": "07:00", "end": "11:00", "price_per_kwh": 0.3}],
        },
        weather={"temperature_c": -10},
        airspace={"wind": {"speed_m_s": 2}},
    )


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(12))
def test_random_networks_pass_the_audit_and_explain_every_unserved_request(
    tmp_path, algorithm, seed
):
    result = run(random_scenario(seed, tmp_path), algorithm, seed)
    got = result.trials[0].metrics
    assert got["delivered_kwh"] + got["unmet_kwh"] == pytest.approx(got["requested_kwh"])
    assert result.table("unserved").requests.sum() == got["requests"] - got["served"]
    chunks = orjson.loads(orjson.dumps(list(result.shown[algorithm].playback().chunks)))
    assert (
        sum(len(chunk["visits"]["name"]) for chunk in chunks)
        == result.table("stations").arrivals.sum()
    )


@pytest.mark.parametrize("seed", range(12))
def test_nearest_chooses_as_it_would_among_all_stations(tmp_path, seed):
    class OfferedAll(Nearest):
        pass

    sessions = run(random_scenario(seed, tmp_path), "nearest", seed).table("sessions")
    expected = run(random_scenario(seed, tmp_path), OfferedAll, seed).table("sessions")
    assert len(expected) > 20
    assert sessions.drop(columns="algorithm").equals(expected.drop(columns="algorithm"))
