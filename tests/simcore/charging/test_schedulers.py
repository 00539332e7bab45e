import math

import numpy as np
import pytest

from simcore.charging.engine.bookings import Calendar, Slot
from simcore.charging.engine.events import ARRIVE, REQUEST
from simcore.charging.engine.network import Network
from simcore.charging.schedulers import (
    DynamicHeuristic,
    Option,
    Request,
    Scheduler,
    StaticHeuristic,
)
from simcore.charging.world.links import Link
from simcore.energy.battery import Battery
from simcore.streams import Streams
from tests.simcore.charging.builders import at, model_of, run, station, town

LINK = Link(0, 60, 1)


def network_of(scheduler, stations=1):
    settings = [station(f"S{index}", at=at(index, 0)) for index in range(stations)]
    return Network(model_of(town(stations=settings)), scheduler, Streams(0, 0))


def starts_min(scheduler, cars):
    """Each car books one 60 kW port at minute 0: (predicted arrival, true arrival, kWh)."""
    network = network_of(scheduler)

    def book(car):
        predicted, true, kwh = car
        option = Option(network.stations[0], LINK, 60 * predicted, kwh)
        visit = network.assign(network.open(Request("Car", 0, kwh)), [option])
        network.events.at(60 * true, ARRIVE, network.arrive, visit)

    for car in cars:
        network.events.at(0, REQUEST, book, car)
    network.events.run(math.inf, lambda _: None)
    return [visit.start_s / 60 for visit in network.visits]


@pytest.mark.parametrize(
    ("cars", "static", "dynamic"),
    [
        pytest.param([(20, 10, 30)], [20], [10], id="early at a free port"),
        pytest.param(
            [(20, 20, 30), (60, 5, 30)], [20, 60], [20, 50], id="early, but the gap is too short"
        ),
        pytest.param([(20, 22, 30)], [22], [22], id="late within the margin"),
        pytest.param([(20, 30, 30)], [53], [30], id="late with room to extend"),
        pytest.param(
            [(20, 30, 30), (53, 53, 10)], [64, 53], [63, 53], id="late with a booking behind"
        ),
        pytest.param([(0, 0, 30), (0, 0, 30)], [0, 33], [0, 30], id="done before the slot ends"),
    ],
)
def test_slots_are_kept_or_moved_as_each_heuristic_says(cars, static, dynamic):
    assert starts_min(StaticHeuristic, cars) == pytest.approx(static)
    assert starts_min(DynamicHeuristic, cars) == pytest.approx(dynamic)


def test_the_score_weighs_scaled_terms():
    network = network_of(StaticHeuristic, stations=2)
    network.scheduler.calendars[0].book(Slot(0, 1000, 0))
    request = Request("Car", 0, 10, battery=Battery.two_stage(10, 50, 0.8))
    near = Option(
        network.stations[0], LINK, 100, 5, 0.18, travel_s=100, travel_m=1000, travel_kwh=0.2
    )
    far = Option(
        network.stations[1], LINK, 200, 5, 0.12, travel_s=200, travel_m=4000, travel_kwh=0.8
    )
    # 2 kWh are left, good for 10 km, and the longest time until charging is 1000 s.
    assert network.scheduler.scores(request, [near, far], [900, 0]) == pytest.approx(
        [
            0.1 + 0.2 * 0.1 + 0.35 * 0.9 + 0.2 * 0.1 + 0.15 * 0.1,
            0.1 + 0.2 * 0.2 + 0.2 * 0.4 + 0.15 * 0.4,
        ]
    )
    assert network.scheduler.choose(request, [near, far]) is far


def test_a_late_vehicle_is_sent_on_under_dh_csp_only():
    stations = [station(f"S{index}", at=at(index / 3, 0), power_kw=22) for index in range(3)]
    scenario = town({"count": 35}, stations, traffic={"scatter": 0.6}, hours=72)
    for algorithm, moves in (("sh-csp", False), ("dh-csp", True)):
        result = run(scenario, algorithm)
        visits = result.shown[algorithm].records.visits
        assert (len(visits.port) > result.mean(algorithm, "requests")) == moves


@pytest.mark.parametrize("seed", range(10))
def test_the_calendar_finds_the_slot_that_a_full_search_finds(seed):
    random = np.random.default_rng(seed)
    calendar, taken, slots = Calendar(2), np.zeros((2, 3000), bool), []
    for _ in range(150):
        start, length = int(random.integers(300)), int(random.integers(1, 20))
        slot = calendar.first_slot(start, length)
        assert slot.start_s == next(
            t for t in range(start, 3000) if not taken[:, t : t + length].any(1).all()
        )
        assert not taken[slot.line, slot.start_s : slot.end_s].any()
        calendar.book(slot)
        taken[slot.line, slot.start_s : slot.end_s] = True
        slots.append(slot)
        if random.random() < 0.4:
            slot = slots.pop(random.integers(len(slots)))
            calendar.cancel(slot)
            taken[slot.line, slot.start_s : slot.end_s] = False


def test_a_scheduler_cannot_book_a_port_twice():
    class Greedy(Scheduler):
        def choose(self, request, options):
            return options[0]

        def arrived(self, visit):
            visit.station.plug(visit)

    with pytest.raises(ValueError, match="no port is free"):
        run(town({"count": 80}), Greedy)
