"""Three real questions, answered from public files on the command line, with no JSON edited."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from planner.cli import main

WEST_30TH, EAST_34TH = [-74.0072, 40.7545], [-73.9722, 40.7428]
FONTVIEILLE, LARVOTTO = [7.4130, 43.7275], [7.4370, 43.7490]


@pytest.fixture
def airground(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, with keywords as `--set`, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words, **values):
        settings = [f"--set={key.replace('__', '.')}={value}" for key, value in values.items()]
        assert main([*map(str, words), *settings]) == 0
        return " ".join(capsys.readouterr().out.split())

    return run


def test_boulders_stations_are_sized_and_priced_for_twice_the_demand_of_2019(
    airground, shared_data
):
    file = shared_data / "sessions" / "boulder_2021.csv"
    airground(
        *("import", file, "--out=boulder.json"),
        timezone="America/Denver",
        sessions__first_day="2019-01-01",
        sessions__last_day="2019-12-31",
        sessions__demand_factor=2,
        finance__costs__per_port=6000,
        tariff__price_per_kwh=0.11,
        tariff__demand_charge_per_kw=15,
    )
    printed = airground("size", "boulder.json", "--wait-p95-min=5", "--out=sized")

    log = pd.read_csv(file)
    log = log[log.Start_Date___Time.str.startswith("2019") & (log.Energy__kWh_ > 0)]
    stations = pd.read_csv("sized/stations.csv", index_col="station")
    assert set(stations.index) == set(log.Station_Name)
    assert stations.requests.sum() == pytest.approx(2 * len(log), rel=0.03)
    assert (stations.wait_p95_min <= 5).all()
    assert stations.ports.sum() > stations.ports_now.sum()
    assert f"{6000 * stations.ports.sum():,.0f}" in printed
    # No month's peak is above all of a station's ports, and most are above one.
    demand_charges = stations.bill.sum() - 0.11 * 2 * log.Energy__kWh_.sum()
    peaks_kw = demand_charges / 15 / 12
    assert stations.power_kw.sum() < peaks_kw < (stations.ports * stations.power_kw).sum()


def test_an_air_taxi_crosses_midtown_both_ways_and_its_plan_is_exported(airground, shared_data):
    airground(
        *("import", shared_data / "osm" / "manhattan_midtown.osm.pbf", "--study=corridor"),
        "--out=midtown.json",
        aircraft="eh216-s",
        route=[WEST_30TH, EAST_34TH],
        wind__speed_m_s=10,
        wind__from_deg=270,
        reserve_soc=0.2,
    )
    printed = airground("run", "midtown.json", "--algorithm=least-energy", "--out=flown")

    assert printed.startswith("Go:")
    assert "The way back is a go" in printed
    flights = pd.read_csv("flown/replications.csv")
    # The pads are 3,220 m apart, and 23 kWh are fitted to a range of 30 km.
    assert flights.length_m.between(3220, 3700).all()
    assert (flights.energy_j / 3.6e6).between(2, 4).all()
    assert (flights.clearance_min_m >= 10).all()
    mission = json.loads(Path("flown/least-energy-above-home.plan").read_text())["mission"]
    assert mission["plannedHomePosition"][1::-1] == pytest.approx(WEST_30TH)
    assert mission["items"][-1]["params"][5:3:-1] == pytest.approx(EAST_34TH)


def test_the_scout_keeps_sight_across_monaco_but_for_its_tunnels(airground, shared_data):
    osm, terrain = (
        shared_data / "osm" / "monaco.osm.pbf",
        shared_data / "terrain" / "N43E007.hgt.zip",
    )
    route = [FONTVIEILLE, LARVOTTO]
    airground("import", osm, "--study=escort", "--out=monaco.json", ground_route=route)
    airground("import", terrain, "--into=monaco.json", "--out=monaco.json")
    printed = airground("run", "monaco.json", "--algorithm=vme", "--out=flown")

    assert printed.startswith("Yes")
    assert pd.read_csv("flown/replications.csv").los_lost_s.sum() == 0
    vehicle = pd.read_csv("flown/tracks.csv").query("vehicle == 'ugv'")
    assert np.ptp(vehicle.z_m) > 20
    stretches = pd.read_csv("flown/stretches.csv")
    longest = stretches.loc[(stretches.to_m - stretches.from_m).idxmax()]
    assert (longest.kind, longest.cause) == ("blind", "a tunnel or passage")
    assert f"hardest {longest.from_m:,.0f} m along the route" in printed
