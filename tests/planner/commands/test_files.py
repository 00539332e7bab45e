import json

from planner.cli import main
from planner.commands.files import parse_settings

LOG = "start,Total\n01/02/2025 08:00,5000\n02/02/2025 08:00,0\n"
ANSWERS = ["--set", "day_first=true", "--set", "columns.energy=Total", "--set", "units.energy=Wh"]


def test_settings_are_json_or_plain_words():
    assert parse_settings(["area=[1,2,3,4]", "columns.energy=2024", "columns.vehicle=null"]) == {
        "area": [1, 2, 3, 4],
        "columns": {"energy": "2024", "vehicle": None},
    }


def test_inspect_takes_answers_and_writes_the_rows_left_out(tmp_path, capsys):
    (log := tmp_path / "log.csv").write_text(LOG)
    assert main(["inspect", str(log), *ANSWERS, "--skipped", str(tmp_path / "out.csv")]) == 0
    assert json.loads(capsys.readouterr().out)["energy_kwh"] == 5
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "3,no energy,02/02/2025 08:00,0"
    assert main(["inspect", str(log), *ANSWERS, "--skipped", str(log)]) == 2
    assert log.read_text() == LOG


def test_imported_scenarios_run_from_where_they_are_written(tmp_path):
    (log := tmp_path / "log.csv").write_text(LOG)
    (stations := tmp_path / "stations.csv").write_text("name,lon,lat,power_kw\nDepot,9,47,7\n")
    first, second = tmp_path / "a" / "first.json", tmp_path / "b" / "c" / "second.json"
    assert main(["import", str(log), *ANSWERS, "--out", str(first)]) == 0
    assert main(["import", str(stations), "--into", str(first), "--out", str(second)]) == 0
    assert main(["run", str(second), "--out", str(tmp_path / "result")]) == 0
    assert "Depot" in (tmp_path / "result" / "sessions.csv").read_text()
    assert main(["import", str(stations), "--out", str(first)]) == 2


def test_import_also_sets_the_scenarios_own_settings_by_path(tmp_path, capsys):
    (log := tmp_path / "log.csv").write_text(LOG)
    out = tmp_path / "out.json"
    command = ["import", str(log), *ANSWERS, "--into", "depot", "--out", str(out)]
    for mistake in ("stations.9.ports=3", "tariff.price_per_kwhh=1", "name.first=A"):
        assert main([*command, "--set", mistake]) == 2
        assert mistake.split(".")[0] in capsys.readouterr().err
    values = ["sessions.demand_factor=2", "stations.0.ports=3", "fleets.0.vehicle.battery_kwh=99"]
    assert main([*command, *(f"--set={value}" for value in values)]) == 0
    written = json.loads(out.read_text())
    assert (written["sessions"]["demand_factor"], written["stations"][0]["ports"]) == (2, 3)
    assert written["fleets"][0]["vehicle"]["battery_kwh"] == 99


def test_a_scenario_started_from_a_log_is_sized_for_each_station(tmp_path):
    (log := tmp_path / "log.csv").write_text(LOG)
    assert main(["import", str(log), *ANSWERS, "--out", str(out := tmp_path / "out.json")]) == 0
    assert json.loads(out.read_text())["sizing"] == {"target": {"each_station": True}}
