import numpy as np
import pytest

import simcore
from simcore.charging.engine.alignment import correction_s
from simcore.charging.engine.log import Leg, Log
from simcore.charging.engine.protocol import Protocol
from simcore.charging.engine.visits import Request, Visit
from simcore.charging.settings.operation import Alignment, Handshake
from simcore.streams import Streams
from tests.simcore.charging.builders import at, figures, model_of, replay, run, station, town

LANE = {"name": "Lane", "type": "wireless-road", "at": at(-2, 0), "to": at(2, 0), "power_kw": 30}
LASER = {"name": "Laser", "type": "laser", "at": at(0.1, 0.1)}
DRONES = {"name": "Drone", "vehicle": "eiuav", "count": 4, "trips_per_day": 30, "hover_min": 10}
VANS = {"name": "Vans", "type": "ground-donors", "at": at(0, 0), "ports": 3}
CALM = {"offset_m": 0, "speed_error_m_s": 0}
EAGER = {"max_dynamic_min": 600}


def sky(stations=(LASER,), **settings):
    return town(DRONES, list(stations), block_m=200, **settings)


@pytest.fixture(scope="module")
def paper():
    return run("paper-charging", "dh-csp")


def test_the_paper_example_keeps_each_vehicle_to_its_networks(paper):
    sessions = paper.table("sessions")
    kinds = {station.name: station.type for station in paper.scenario.stations}
    used = sessions.station.map(kinds).groupby(sessions.vehicle.str.split().str[0]).agg(set)
    assert len(kinds) == 10
    assert (
        {"cabled", "wireless", "wireless-road", "ground-donors"}
        <= used["Car"]
        <= set(kinds.values()) - {"laser"}
    )
    assert used["EIUAV"] == {"laser", "aerial-donors", "ground-donors"}


def test_a_lane_is_driven_at_its_speed_and_the_rest_is_booked_at_once():
    scenario = town(
        {"count": 10}, [LANE, station(at=at(3, 0), ports=9)], scheduling=EAGER, alignment=CALM
    )
    result = run(scenario, "dh-csp")
    sessions = result.table("sessions").query("end_s < 80_000")
    lane = sessions.query("station == 'Lane'")
    assert len(lane) > 5
    assert (lane.end_s - lane.start_s).tolist() == pytest.approx(
        [4 / 30 * 3600] * len(lane), rel=1e-3
    )
    assert lane.energy_kwh.tolist() == pytest.approx([0.97 * 4] * len(lane), rel=1e-3)
    assert set(result.table("requests").outcome[lane.request]) == {"charged"}
    visits = result.shown["dh-csp"].records.visits
    on_lane = np.flatnonzero(visits.station == 0)
    assert (visits.request[on_lane + 1] == visits.request[on_lane]).all()


def test_a_lane_keeps_to_its_capacity_and_its_shared_cap():
    lane = {**LANE, "ports": 2, "grid_limit_kw": 40}
    result = run(town({"count": 150, "start_soc": 0.25}, [lane, station(at=at(4, 4))], hours=10))
    row = result.table("stations").iloc[0]
    assert row.peak_kw == pytest.approx(40)
    assert row.wait_mean_min > 0


def test_the_dynamic_network_of_highest_priority_goes_first():
    scenario = town({"count": 3}, [station(at=at(0, 0)), VANS, LANE], scheduling=EAGER, hours=72)
    first = run(scenario, "dh-csp").table("sessions").groupby("request").station.first()
    assert first.value_counts().idxmax() == "Lane"
    scenario["stations"].pop()
    assert set(run(scenario, "dh-csp").table("sessions").station) == {"Vans"}


def test_the_emptiest_vehicle_is_booked_first():
    profile = {"count": 6, "trips_per_day": 1, "start_soc": [0.12, 0.2], "depot": "West"}
    scenario = town({**profile, "shifts": [{"start": "00:00", "end": "09:00"}]}, hours=3)
    soc = run(scenario, "sh-csp").shown["sh-csp"].records.requests.soc
    assert len(soc) == 6
    assert soc.tolist() == sorted(soc)


def test_a_drone_gains_what_the_beam_gives_less_its_hover():
    # 1 kW x 0.5 x 0.9 x 0.95, all of it caught, and a jitter of 1 cm in a spot of 7 cm.
    received_w = 427.5 * np.exp(-(0.01**2) / (2 * 0.07**2))
    link = model_of(sky()).geography.plans[0].links[0]
    assert 1000 * link.power_kw == pytest.approx(received_w - 45.27, abs=0.01)
    assert link.efficiency == pytest.approx(received_w / 2000)


def test_drones_fly_at_the_papers_cruise_power_and_pay_for_wind():
    still, windy = figures(sky()), figures(sky(airspace={"wind": {"speed_m_s": 4}}))
    legs = run(sky(traffic={"scatter": 0})).shown["nearest"].records.legs
    flown = legs.length_m > 0
    assert 3.6e6 * legs.energy_kwh[flown] / legs.length_m[flown] == pytest.approx(32.61, abs=0.01)
    assert (
        windy["travel_hours"] / windy["distance_km"]
        > 1.15 * still["travel_hours"] / still["distance_km"]
    )


def test_drones_go_round_what_is_higher_than_their_ceiling():
    scenario = sky()
    scenario["site"]["obstacles"] = [{"at": at(0.3, -0.1), "radius_m": 180, "height_m": 200}]
    model = model_of(scenario)
    flying, xy = (
        model.geography.flying,
        model.site.projection.to_local(np.array([at(0.3, -0.1)]))[0],
    )
    paths = [flying.path_above_ground(a, b) for a in flying.towers for b in flying.towers if a != b]
    points = np.concatenate(
        [np.linspace(path[:-1], path[1:], 200).reshape(-1, 3) for path in paths]
    )
    assert 185 <= np.linalg.norm(points[:, :2] - xy, axis=1).min() < 195


def test_donors_spend_their_own_energy_and_keep_their_reserve():
    donors = {**VANS, "vehicle": {"like": "van", "battery_kwh": 12}, "reserve_soc": 0.4}
    result = run(town({"count": 12}, [donors, station(at=at(0, 0))], scheduling=EAGER), "dh-csp")
    legs, given_kwh = result.shown["dh-csp"].records.legs, result.table("stations").delivered_kwh[0]
    assert 0.4 <= legs.start_soc[legs.kind == Leg.REFILL].min() < 0.45
    assert legs.energy_kwh[legs.kind == Leg.GIVE].sum() == pytest.approx(given_kwh / 0.9)
    assert result.mean("dh-csp", "donor_kwh") > given_kwh / 0.9 > 0


def test_a_narrow_window_makes_meetings_fail_and_vehicles_charge_elsewhere():
    got = [
        figures(
            town({}, [{**VANS, "sync_s": sync_s}, station(at=at(0, 0), ports=9)], scheduling=EAGER),
            "dh-csp",
        )
        for sync_s in (1, 3600)
    ]
    assert got[0]["missed_rendezvous"] > 5
    assert (got[1]["missed_rendezvous"], got[0]["stranded"]) == (0, 0)


def test_correction_takes_as_long_as_the_worst_error_needs():
    errors = [(0.09, 0.1, 9, 0.2), (0.3, -0.15, 0, 0), (0, 0, 0.5, -1.3)]
    settings = Alignment(reaction_s=0.5, steering_m_s=0.1)
    for mode, stops_s in {"pad": [0, 2.5, 0], "lane": [0, 1, 0.7], "coil": [45, 2.5, 2.5]}.items():
        assert [correction_s(settings, mode, 0.1, each) for each in errors] == pytest.approx(
            stops_s
        )


def test_power_stops_out_of_alignment_and_resumes_only_with_correction(tmp_path):
    pad = [station(type="wireless", power_kw=11, ports=40)]
    on, off = (
        figures(
            replay(
                tmp_path,
                [(0, 22)] * 40,
                pad,
                alignment={"correction": correction, "offset_m": 0.06},
            )
        )
        for correction in (True, False)
    )
    assert on["road_kept_pct"] == pytest.approx(100)
    assert on["delay_mean_min"] == pytest.approx(120 + on["misaligned_min"] / 40)
    # 18% of disturbances are out of tolerance, so power lasts for about 23 minutes of 120.
    assert off["road_kept_pct"] == pytest.approx(19, abs=9)


def test_the_handshake_takes_its_latencies_and_ends_settled(tmp_path):
    handshake = {"device_edge_ms": 100, "edge_cloud_ms": 400, "processing_ms": 0}
    result = run(replay(tmp_path, [(0, 10)], handshake=handshake))
    messages = result.table("messages")
    assert result.table("sessions").start_s[0] == pytest.approx(2)
    assert " ".join(messages.state) == (
        "requested anonymised booked confirmed presented checking accepted verified "
        "metering read billed settled"
    )
    assert messages.received_s.iloc[-1] == pytest.approx(602.9)


def test_a_wrong_or_spent_credential_is_refused():
    protocol = Protocol(Handshake(), Streams(0, 0), Log())
    visits = [Visit(Request("Car", 0, 1), None, None, index, 1, 0, 1) for index in range(4)]
    for visit in visits:
        protocol.book(visit, 0)
    own = [protocol.credential_shown(visit) for visit in visits]
    shown = [own[0], own[0], own[3], 7]
    assert [protocol.verify(v, c, 1)[0] for v, c in zip(visits, shown, strict=True)] == [
        True,
        False,
        False,
        False,
    ]
    with pytest.raises(ValueError, match="cannot follow the state REFUSED"):
        protocol.start_metering(visits[1], 2)


def test_one_whose_credentials_always_fail_gets_nothing_and_is_told_why(tmp_path):
    result = run(replay(tmp_path, [(0, 10)], handshake={"bad_credential_share": 1}))
    assert result.table("requests")[["delivered_kwh", "outcome"]].values.tolist() == [
        [0, "credential refused"]
    ]


def test_impossible_input_is_refused_with_every_problem():
    scenario = town({"depot": "Nowhere", "shifts": [{}]}, [LASER, station()])
    with pytest.raises(simcore.InputError) as caught:
        run(scenario)
    assert [problem.where for problem in caught.value.problems] == [
        "stations.0",
        "stations.1.at",
        "fleets.0.depot",
    ]


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (sky([{**LASER, "power_kw": 0.05}]), "gives 21 W, and hovering under it takes 45 W"),
        (sky(airspace={"wind": {"speed_m_s": 9}}), "flies at 10 m/s, and the wind aloft is 12.7"),
        (town({}, [{**LANE, "to": LANE["at"]}]), "same point of the road"),
    ],
)
def test_a_link_or_flight_that_cannot_work_is_refused(scenario, message):
    with pytest.raises(simcore.InputError, match=message):
        run(scenario)


def test_a_plain_depot_meets_no_laser_or_handshake():
    overview = run("depot").overview()
    assert overview["exhibits"] == []
    assert not {"misaligned_min", "air_kept_pct", "donor_kwh"} & {
        m["name"] for m in overview["metrics"]
    }
