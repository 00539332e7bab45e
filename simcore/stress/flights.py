"""The stress test of a flight: wind, payload and a worn battery."""

import math
from collections.abc import Mapping

from simcore.corridor.scenario import CorridorScenario
from simcore.escort.scenario import EscortScenario
from simcore.prose import in_sentence, listed
from simcore.sizing.findings import Findings, frame_of
from simcore.sizing.lab import Spread
from simcore.sizing.question import Question
from simcore.sizing.wording import counted
from simcore.stress.flight_cases import SHOWN, SUCCESS, FlightTest, Stress
from simcore.stress.limits import last_holding, last_holding_all
from simcore.studies import study_of
from simcore.study import Chart, Json, Metric, Model, Progress, Series, Table

MORE_WIND_M_S = 5
WORN_PCT = 80
_MOST_WIND_M_S = 100
_REPLICATIONS = {"corridor": 10, "escort": 3}
_SIDES = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_WIND = Metric("wind_m_s", "Wind speed", "m/s", digits=0)
_CAPACITY = Metric("capacity_pct", "Battery capacity", "%", digits=0)

Scale = Mapping[float, Stress]


def stress_flight(question: Question, model: Model, spread: Spread, progress: Progress) -> Findings:
    scenario = question.scenario
    assert isinstance(scenario, CorridorScenario | EscortScenario)
    replications = question.replications or _REPLICATIONS[scenario.kind]
    test, base = FlightTest(scenario, replications, spread), Stress()
    aircraft, notes = test.aircraft, []
    speed_m_s = test.wind_m_s + MORE_WIND_M_S
    sides = dict(zip(_from_each_side(speed_m_s), _SIDES, strict=True))
    cases = {
        s: (f"A wind of {speed_m_s:g} m/s from the {side}", "wind") for s, side in sides.items()
    }
    cases[Stress(capacity_pct=WORN_PCT)] = f"A battery worn to {WORN_PCT}%", "battery"
    can_load = aircraft.payload_kg < aircraft.max_payload_kg and not test.is_phased
    if can_load:
        cases[Stress(is_loaded=True)] = f"A payload of {aircraft.max_payload_kg:g} kg", "payload"
    else:
        why = "the phase model ignores it" if test.is_phased else "it carries its most already"
        notes.append(f"No heavier payload is tried: {why}.")
    test.fly([base, *cases])
    progress(0.4)
    worst_wind = min(sides, key=test.ease)
    worst, side = min(cases, key=test.ease), sides[worst_wind]
    together = Stress(worst_wind.wind, can_load, WORN_PCT)
    labels = {stress: label for stress, (label, _) in cases.items()}
    labels[together] = f"The {side} wind, {'payload and ' * can_load}worn battery together"
    test.fly([together])

    shown = [m for name in SHOWN[scenario.kind] for m in _metric(test, scenario.kind, name)]
    ranked = sorted(labels, key=test.ease)
    rows: list[list[str | float]] = [
        [labels.get(each, "As it is"), *(test.mean(each, m.name) for m in (SUCCESS, *shown))]
        for each in [*ranked, base]
    ]
    columns = (Metric("case", "Case"), SUCCESS, *shown)
    ranking = Table("What hurts most", columns, rows, "From the worst down. Each is planned anew.")
    exhibits: list[Table | Chart] = [ranking]
    details: Json = {"meets_target": test.holds([base])[0], "bottleneck": None}
    if details["meets_target"]:
        progress(0.5)
        borne, limits, charts = _limits(test, side, shown[0])
        details |= limits | {"bottleneck": cases[worst][1]}
        exhibits += charts
        answer = f"The flight succeeds, and bears {borne} The bottleneck is the {cases[worst][1]}:"
        answer += f" {_harm(test, worst, shown[0])} with a{labels[worst][1:]}."
        if test.holds([worst])[0]:
            both = listed(["wind", *["payload"] * can_load, "wear"])
            answer += f" With {both} together, {_harm(test, together, shown[0])}."
    else:
        reason = test.why_it_fails(base)
        answer = f"The flight does not always succeed even as it is, so it has no margin. {reason}"

    readings = [reading for each in test.flown.values() for reading in each.get("readings", ())]
    notes += [
        f"“{label}” cannot be flown: {test.flown[stress]['problem']}."
        for stress, label in labels.items()
        if "problem" in test.flown[stress]
    ]
    basis = f"The target is success in every replication, under {question.algorithm_name}."
    if isinstance(scenario, EscortScenario):
        basis += " A drone that loses its lead for most of the way counts as failed."
    basis += (
        f" Where anything is random, cases meet the same {counted(replications, 'replication')}."
    )
    return Findings(
        noun="stress test",
        question=question,
        model=model,
        replications=replications,
        simulations=len(readings),
        answer=answer,
        basis=basis,
        exhibits=exhibits,
        tables={"stress": frame_of(ranking)},
        marks=model.marks(),
        violations=[violation for reading in readings for violation in reading["violations"]],
        notes=notes,
        details=details,
    )


def _metric(test: FlightTest, kind: str, name: str) -> list[Metric]:
    """The study's own, if the scenario has it."""
    readings = (reading for each in test.flown.values() for reading in each.get("readings", ()))
    applies = name == test.margin or any(name in reading["metrics"] for reading in readings)
    return [metric for metric in study_of(kind).metrics if metric.name == name and applies]


def _limits(test: FlightTest, worst_side: str, margin: Metric) -> tuple[str, Json, list[Chart]]:
    """The most wind, and the most wear, that the flight bears.

    Every side is searched, since the one that costs most in a breeze need not be the first to fail.
    """
    winds = _winds(test)
    ranked = list(winds).index(test.wind_m_s + MORE_WIND_M_S)
    row, failing = last_holding_all(list(winds.values()), test.holds, ranked, MORE_WIND_M_S)
    wind_m_s, sides = round([0, *winds][row + 1], 6), [_SIDES[each] for each in failing]
    wear: Scale = {pct: Stress(capacity_pct=pct) for pct in range(100, 19, -5)}
    capacity_pct = list(wear)[last_holding(list(wear.values())[1:], test.holds) + 1]
    words = (
        f"{'up to' if sides else 'at least'} {wind_m_s:g} m/s of wind from any side, or a battery"
        f" worn {'down' if capacity_pct > min(wear) else 'even'} to {capacity_pct:g}%."
    )
    words += f" It first fails in more wind from the {listed(sides)}." if sides else ""
    side = sides[0] if sides else worst_side
    from_there = {speed_m_s: each[_SIDES.index(side)] for speed_m_s, each in winds.items()}
    charts = _charts(test, f"{side.capitalize()} wind", _WIND, from_there, margin)
    charts += _charts(test, "Battery wear", _CAPACITY, wear, margin)
    limits = {"wind_holds_m_s": wind_m_s, "capacity_holds_pct": capacity_pct}
    return words, limits | {"wind_fails_from": sides}, charts


def _from_each_side(speed_m_s: float) -> list[Stress]:
    return [Stress((speed_m_s, 360 * index / len(_SIDES))) for index in range(len(_SIDES))]


def _winds(test: FlightTest) -> dict[float, list[Stress]]:
    """In steps of 1 m/s, up to one and a half times the aircraft's speed.

    They start below the scenario's own, which is known to be borne from one side only.
    """
    top_m_s = min(1.5 * test.aircraft.max_speed_m_s, _MOST_WIND_M_S)
    most = max(math.floor(top_m_s - test.wind_m_s), MORE_WIND_M_S)
    speeds_m_s = (test.wind_m_s + more for more in range(1 - math.ceil(test.wind_m_s), most + 1))
    return {speed_m_s: _from_each_side(speed_m_s) for speed_m_s in speeds_m_s}


def _harm(test: FlightTest, stress: Stress, margin: Metric) -> str:
    if (success_pct := test.mean(stress, SUCCESS.name)) < 100:
        return f"{100 - success_pct:.0f}% of flights fail" if success_pct else "every flight fails"
    before, after = (test.mean(each, margin.name) for each in (Stress(), stress))
    unit = margin.unit if margin.unit == "%" else f" {margin.unit}"
    return f"the {in_sentence(margin)} goes from {before:.1f}{unit} to {after:.1f}{unit}"


def _charts(test: FlightTest, title: str, x: Metric, scale: Scale, margin: Metric) -> list[Chart]:
    points = sorted((value, stress) for value, stress in scale.items() if stress in test.flown)
    xs = [float(value) for value, _ in points]
    return [
        Chart(f"{title}: {in_sentence(y)}", x, y, [Series("Mean", xs, ys)])
        for y in (SUCCESS, margin)
        for ys in [[test.mean(stress, y.name) for _, stress in points]]
    ]
