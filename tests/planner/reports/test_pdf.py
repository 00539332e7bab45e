"""The report of a small made-up study, since it must serve any study through `Result` alone."""

import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from planner.reports import report_pdf
from planner.reports.assumptions import assumptions
from planner.reports.tables import number
from simcore import simulate
from simcore.result import Result, Trial
from simcore.scenarios import load_scenario
from simcore.schema import Scenario, Settings, setting
from simcore.site import SiteSettings, load_site
from simcore.studies import study_of
from simcore.study import Breakdown, Chart, Curve, HeatMap, Mark, Metric, Playback, Series, Table

MARKUP = r'#panic("x") $\frac{$ *b* <i> @r'
WAIT = Metric("wait", "Mean wait", "min", "lower", help="Until a berth is free.", headline=True)
NEVER = Metric("never", "Never measured", "kWh", headline=True)


class Dock(Settings):
    name: str = setting(title="Name", help="")
    depth_m: float = setting(4.5, title="Depth", help="", unit="m")


class Harbour(Scenario):
    tide_m: float = setting(1.25, title="Tidal range", help="", unit="m")
    docks: tuple[Dock, ...] = setting((), title="Docks", help="")


def result_of(
    waits, docks=("North", "South"), site=None, name="Harbour", violations=(), exhibits=()
):
    def trial(algorithm, replication, wait):
        by_dock = {"dock": np.array(docks, object), "wait": np.full(len(docks), wait)}
        metrics = {"wait": wait, "never": np.nan}
        return Trial(algorithm, replication, metrics, list(violations), {"docks": by_dock}, 0)

    curves = [Curve("Level", "m", d, np.arange(3.0), np.ones(3), True, limit=2) for d in docks]
    route = Mark("Route", np.array([[0, 0], [0.002, 0.001]]))
    shoal = Mark("Shoal", np.array([[0.001, 0]]))
    outcome = SimpleNamespace(playback=lambda: Playback(curves, (), [route, shoal]))
    study = replace(
        study_of("charging"),
        metrics=(WAIT, NEVER),
        breakdowns=(Breakdown("docks", "By dock", "dock", (WAIT,)),),
        answer=lambda _: f"{name} has an answer.",
        exhibits=lambda *_: exhibits,
    )
    model = SimpleNamespace(
        site=site,
        is_random=len(next(iter(waits.values()))) > 1,
        notes=[f"A note on {name}"],
        marks=lambda: [Mark(dock, np.zeros((1, 2))) for dock in docks],
    )
    scenario = Harbour(kind="charging", name=name, docks=[Dock(name=dock) for dock in docks])
    trials = [trial(a, r, wait) for a, sample in waits.items() for r, wait in enumerate(sample)]
    return Result(study, scenario, model, 77, trials, dict.fromkeys(waits, outcome))


@pytest.fixture
def words(require):
    def words(result):
        command = [require("pdftotext"), "-layout", "-", "-"]
        done = subprocess.run(command, input=report_pdf(result), capture_output=True, check=True)
        return " ".join(done.stdout.decode().split())

    return words


@pytest.fixture
def town():
    return load_site(SiteSettings(grid={}), files=None)


def test_the_report_opens_with_the_answer_and_holds_the_paired_difference(words, town):
    text = words(result_of({"nearest": [10, 20, 30], "mine": [8, 17, 26]}, site=town))
    # The differences are -2, -3 and -4, and t(0.975, 2) / sqrt(3) is 2.484.
    assert "−3.0 −5.5 to −0.5 better" in text
    parts = ["has an answer", "1 North 2 South", "Headline", "Over time", "All figures", "By dock"]
    parts += ["Audit", "A note on", "Tidal range 1.25 m", "Depth 4.5 m", "Until a berth is free"]
    assert sorted(parts, key=text.index) == parts
    assert "seed 77" in text
    assert (NEVER.label in text, text.count("Shoal")) == (False, 1)


def test_long_figures_leave_room_for_their_labels(words):
    text = words(result_of({"nearest": [1.1e10, 9.9e10], "mine": [-2.2e10, 8.8e10]}))
    assert "Mean wait (min)" in text.partition("All figures")[2]


def test_one_replication_without_a_site_has_no_intervals(words):
    text = words(result_of({"nearest": [12.5]}))
    assert "Mean wait (min) nearest 12.5" in text
    assert "95%" not in text


def test_users_text_is_never_markup(words, town):
    result = result_of({"$\\bad{$": [1, 2], "b": [1, 3]}, (MARKUP, "South"), town, name=MARKUP)
    text = words(result)
    for place in (f"{MARKUP} has an answer", f"1 {MARKUP} 2 South", f"A note on {MARKUP}"):
        assert place in text


def test_a_failed_audit_is_said_before_any_figure(words):
    text = words(result_of({"nearest": [12.5]}, violations=["a berth is booked twice"]))
    assert text.index("Do not rely") < text.index("12.5") < text.index("booked twice")


def test_long_tables_are_cut_and_say_where_the_rest_is(words, town):
    text = words(result_of({"nearest": [1]}, [f"Dock {n}" for n in range(200)], town))
    for notice in ("50 more are in docks.csv", "50 more are in run.json", "the first 5 of 200"):
        assert notice in text


def test_a_real_replay_reports_its_hand_calculated_figures(words, tmp_path):
    (tmp_path / "log.csv").write_text("arrival,kWh\n2025-06-05 08:00,50\n2025-06-05 08:30,25\n")
    scenario = {
        "kind": "charging",
        "stations": [{"name": "Depot", "type": "cabled", "ports": 1, "power_kw": 50}],
        "sessions": {"file": str(tmp_path / "log.csv")},
    }
    text = words(simulate(scenario, "nearest"))
    for figure in ("Served nearest 2 ", "Mean wait (min) 15.0", "Port power 50 kW"):
        assert figure in text
    assert tmp_path.name not in text


def test_exhibits_are_drawn_with_their_figures(words):
    tide, place = Metric("tide", "Tide", "m"), Metric("place", MARKUP)
    exhibits = [
        Chart("By tide", tide, WAIT, [Series(MARKUP, [0, 1], [2, 3], [1, 2], [3, 4])], limit=3),
        HeatMap("Go or not", place, tide, WAIT, ["A", "B"], [0.5, 1], [[1.24, 2], [3, np.nan]]),
        Table("Berths", (place, WAIT), [(MARKUP, 1234.56)], caption="A caption."),
    ]
    text = words(result_of({"nearest": [1]}, exhibits=exhibits))
    for part in (
        "By tide",
        "Tide (m)",
        "1 3.0 – 0.5 1.2 2.0 A B",
        "A caption.",
        f"{MARKUP} 1,234.6",
    ):
        assert part in text


def test_assumptions_open_presets_and_leave_unchanged_advanced_settings_out():
    scenario, _ = load_scenario("helsinki-charging")
    text = str(assumptions(scenario))
    assert "['Vehicle: Battery', '60 kWh', '25 kWh']" in text
    assert "SoC at the start" in text
    assert "Daily profile" not in text


def test_the_same_result_gives_the_same_bytes():
    result = result_of({"nearest": [1, 2]})
    assert report_pdf(result) == report_pdf(result)


@pytest.mark.parametrize(
    ("value", "signed", "text"),
    [(1234.56, False, "1,234.6"), (-0.01, False, "0.0"), (-0.01, True, "−0.01"), (0, True, "0.0")],
)
def test_a_difference_never_rounds_to_nothing(value, signed, text):
    assert number(value, 1, signed) == text


def test_reports_need_no_django():
    check = "import sys, planner.reports; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_sites_obstacles_get_a_table_of_their_own():
    sections = assumptions(load_scenario("paper-escort-blocked")[0])
    (obstacles,) = (each for each in sections if each["title"] == "Site: Obstacles")
    assert obstacles["tables"]
    assert "radius_m" not in str(sections)
