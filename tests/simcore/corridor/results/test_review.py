import json

import numpy as np
import pytest

from simcore.corridor.results.alternates import Escapes
from simcore.corridor.results.winds import COMPASS

STEADY = {"gustiness": 0, "shear_exponent": 0}


def test_the_chart_turns_to_no_go_first_in_a_headwind_which_way_ever_it_flies(fly):
    # In still air the flight takes 12.6 kJ of the 17.3 kJ above the reserve.
    there, back = fly(
        aircraft={"like": "scout", "battery_kwh": 0.006}, wind=STEADY
    ).review.wind_charts
    row, east, west = there.speeds_m_s.tolist().index(8), COMPASS.index("E"), COMPASS.index("W")
    assert there.success[row, [east, west]].tolist() == [0, 1]
    assert back.success[row, [east, west]].tolist() == [1, 0]
    assert there.success[0].all()
    assert not there.success[there.speeds_m_s > 15].any()
    assert 0 < there.always_go_m_s < 8


def test_the_spread_of_energy_is_that_of_the_flights_themselves(experiment):
    result = experiment(replications=100, wind={"speed_m_s": 4, "speed_error_m_s": 1}).run()
    energies_j, socs = (result.sample("least-energy", m) for m in ("energy_j", "landing_soc_pct"))
    assert result.mean("least-energy", "energy_sd_j") == pytest.approx(energies_j.std())
    assert result.mean("least-energy", "landing_soc_p5_pct") == pytest.approx(
        np.percentile(socs, 5)
    )


@pytest.mark.parametrize(
    ("north_m", "words"), [(200, "stays in reach"), (9000, "no alternate pad")]
)
def test_an_alternate_is_in_reach_only_if_the_reserve_survives_the_diversion(
    experiment, north_m, words
):
    aircraft = {"like": "scout", "battery_kwh": 0.02}
    assert words in experiment(aircraft=aircraft, alternates=[{"at_m": [0, north_m]}]).run().answer


def test_a_diversion_goes_round_a_zone_and_an_alternate_inside_one_is_named(experiment):
    zone = {"at_m": [0, 150], "size_m": [4000, 20]}
    alternates = [{"at_m": [0, 300]}, {"name": "Yard", "at_m": [0, 150]}]
    direct, round_about = (
        experiment(site={"zones": zones}, alternates=alternates).run() for zones in ([], [zone])
    )
    socs = [result.mean("least-energy", "alternate_soc_pct") for result in (direct, round_about)]
    assert socs[0] - socs[1] > 100 * 2500 * (138.55 / 15) / 360_000
    assert "Alternate 2 (Yard) is inside no-fly zone 1" in round_about.answer


def test_a_diversion_that_joins_a_known_way_costs_what_geometry_says_in_any_order(experiment):
    """Beside the shortest path and behind a wall, whose end at (300, 150) it must round."""
    wall = {"at_m": [-850, 150], "size_m": [2300, 0.1]}
    settings = {"site": {"zones": [wall]}, "alternates": [{"at_m": [0, 300]}], "wind": STEADY}
    path = np.array([(-400.0, -90, 30), (200, -90, 30)])
    fresh, used = (Escapes(experiment(**settings).model.missions[0]) for _ in range(2))
    used.along(path[::-1] + np.array([0, 50, 20]))
    found_j = fresh.along(path).energy_j
    assert found_j.tolist() == used.along(path).energy_j.tolist()
    further_m = np.hypot(310 - np.linspace(-400, 200, 13), 240)
    assert found_j - found_j[0] == pytest.approx((further_m - further_m[0]) * 138.55 / 15, abs=250)


@pytest.mark.parametrize(
    ("battery_kwh", "words"),
    [
        (0.1, "it lands with 95%, and there and back on one charge leaves 92%"),
        (0.007, "there and back on one charge would break the reserve"),
        (0.005, "The way back is a no go: it would land with"),
    ],
)
def test_the_answer_judges_the_way_back_into_the_wind(experiment, battery_kwh, words):
    # At 138.55 W, a kilometre takes 6.9 kJ at 20 m/s and 13.9 kJ at 10 m/s; the pads take 3.5 kJ.
    wind = {"speed_m_s": 5, "from_deg": 270, **STEADY}
    aircraft = {"like": "scout", "battery_kwh": battery_kwh}
    assert words in experiment(aircraft=aircraft, wind=wind).run().answer


@pytest.fixture
def town(tmp_path):
    """Two buildings 8 by 11 m: one of no known height under the path, and a low one beside it."""

    def building(lat, **properties):
        ring = [
            (9 - 5e-5, lat - 5e-5),
            (9 + 5e-5, lat - 5e-5),
            (9 + 5e-5, lat + 5e-5),
            (9 - 5e-5, lat + 5e-5),
        ]
        geometry = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
        return {"type": "Feature", "geometry": geometry, "properties": properties}

    features = [building(47, height=None), building(47.0001, height=9)]
    document = {"type": "FeatureCollection", "features": features}
    (tmp_path / "town.geojson").write_text(json.dumps(document))
    return {"file": "town.geojson"}


@pytest.mark.parametrize(("tube", "breaks_m"), [({}, 50), ({"corridor_height_m": 40}, 40)])
def test_a_building_of_unknown_height_is_listed_with_the_height_that_breaks_the_tube(
    experiment, town, tube, breaks_m
):
    result = experiment(site=town, floor_m=60, **tube).run()
    (table,) = (exhibit for exhibit in result.exhibits if "unknown height" in exhibit.title)
    assert [row[2:] for row in table.rows] == [(30, pytest.approx(breaks_m, abs=0.01))]


def test_the_answer_counts_buildings_overflown_and_the_way_beyond_the_map(experiment, town):
    result = experiment(site=town, floor_m=60).run()
    assert "It passes over 1 building." in result.answer
    assert result.mean("least-energy", "unmapped_m") == pytest.approx(1000 - 208, abs=4)
    assert "beyond the map" in result.answer
