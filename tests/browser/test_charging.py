import csv
import io
import json
import re
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.timeout(600)

# One port of 50 kW. A charges from 08:00 to 09:00, B waits for it from 08:30 and leaves at 10:00.
LOG = {
    "log.csv": "arrival,departure,energy_kwh\n"
    "2025-06-05T08:00,2025-06-05T09:00,50\n"
    "2025-06-05T08:30,2025-06-05T10:00,50\n"
}


def replay(name="Depot"):
    station = {"name": name, "type": "cabled", "ports": 1, "power_kw": 50}
    document = {"format": 1, "kind": "charging", "name": name, "stations": [station]}
    return document | {"sessions": {"file": "log.csv"}}


def town(name="Town"):
    station = {"type": "cabled", "ports": 1, "power_kw": 50}
    return {
        "format": 1,
        "kind": "charging",
        "name": name,
        "site": {"grid": {"columns": 5, "rows": 5}, "origin": [24.94, 60.17]},
        "stations": [
            station | {"name": name, "at": [24.935, 60.17]},
            station | {"name": "East", "at": [24.945, 60.172]},
        ],
        "fleets": [{"name": name, "vehicle": "car", "count": 8, "trips_per_day": 40}],
    }


def waits(page):
    return page.get_by_role("group", name="Waits by station")


def test_a_newcomer_changes_the_example_runs_it_and_takes_the_results(with_map):
    visitor, page = with_map, with_map.page
    visitor.open_example("helsinki-charging")
    ports = visitor.stored()["document"]["stations"][0]["ports"]
    visitor.setting("stations.0.ports").fill(str(ports + 2))
    expect(page.locator(".marker .pin").first).to_have_text(str(ports + 2))

    visitor.run(["nearest", "dh-csp"], replications=2)

    run = visitor.stored()
    assert run["document"]["stations"][0]["ports"] == ports + 2
    expect(page.locator("#answer")).to_have_text(run["overview"]["answer"])
    expect(page.locator("#audit-badge")).to_have_text("Audit passed")
    expect(page.locator("#changes")).to_contain_text(f"Ports{ports} → {ports + 2}")
    expect(page.locator(".map-credit")).to_contain_text("OpenStreetMap")
    for chart in ("Site load", "State of charge"):
        expect(page.get_by_role("region", name=chart).locator(".js-line").first).to_be_attached()

    summary = csv.DictReader(io.StringIO(visitor.download("summary.csv").decode("utf-8-sig")))
    metric = next(m for m in run["overview"]["metrics"] if m["name"] == "wait_mean_min")
    shown = page.locator("#headline-table tr").filter(has_text=metric["label"]).first
    rows = [row for row in summary if row["metric"] == metric["name"]]
    for row, cell in zip(rows, shown.locator("td").all()[:2], strict=True):
        figures = re.findall(r"-?[\d.]+", cell.inner_text().replace("−", "-"))
        expected = [float(row[column]) for column in ("mean", "low", "high")]
        assert list(map(float, figures)) == pytest.approx(expected, abs=0.051)
    assert visitor.download("PDF report").startswith(b"%PDF")
    archive = zipfile.ZipFile(io.BytesIO(visitor.download("All files (zip)")))
    assert "sessions.csv" in archive.namelist()

    visitor.seek(0.6)
    expect(page.locator("#time")).to_contain_text(re.compile(r"\d\d:\d\d"))
    picture = page.locator("#map canvas").screenshot()
    live = waits(page).text_content()
    visitor.seek(0.61)
    assert page.locator("#map canvas").screenshot() != picture

    page.reload()
    visitor.wait_until_ready("runs")
    expect(waits(page)).not_to_have_text(live)
    visitor.seek(0.6)
    expect(waits(page)).to_have_text(live)
    page.get_by_role("radio", name="dh-csp").check()
    expect(waits(page)).not_to_have_text(live)


def test_a_replay_shows_the_waits_worked_out_by_hand(visitor):
    page = visitor.page
    visitor.open_file(replay(), LOG)
    visitor.run(["nearest"])
    expect(page.locator("#map")).to_be_hidden()

    page.get_by_label("Speed").fill("1000000")
    visitor.press("Play")
    expect(waits(page).locator("td")).to_have_text(["0/1", "0", "2", "15.0", "30.0", "0"])
    expect(page.locator(".readings dd")).to_have_text(["0", "0", "15.0", "0"])
    expect(page.locator("#play")).to_have_text("Play")


def test_a_vehicle_moves_along_its_road_and_a_queue_counts_its_wait_so_far(visitor):
    chunk = {
        "homes": [[0, 0]],
        # The second piece is as long as the first, and three times as slow.
        "pieces": {"id": [7, 9], "points": [[[0, 0], [4, 0]], [[4, 0], [4, 4]]], "time_s": [1, 3]},
        "legs": {
            **{"vehicle": [0], "start_s": [100], "end_s": [400], "pieces": [[7, 9]]},
            **{"to_station": [True], "share": [0.75]},
        },
        "visits": {
            **{"vehicle": [-1], "station": [0], "port": [-1], "served": [False]},
            **{"name": ["Van 1"], "full_s": [300], "energy_kwh": [0]},
            **{"arrival_s": [100], "start_s": [300], "end_s": [300], "wait_s": [200]},
        },
        "soc": {"vehicle": [0, 0], "t_s": [100, 400], "soc": [0.3, 0]},
    }
    before, halfway, after = visitor.page.evaluate(
        """async (chunk) => {
          const { Recording } = await import("/static/frontend/studies/charging/recording.js");
          const recording = new Recording({ stations: [{}], vehicles: [{}] });
          recording.add(chunk);
          return [0, 250, 500].map((t) => ({
            ...recording.vehicleAt(0, t), ...recording.stationAt(0, t),
          }));
        }""",
        chunk,
    )
    assert (before["at"], before["activity"], before["arrived"]) == ([0, 0], "parked", 0)
    assert halfway["at"] == pytest.approx([4, 2 / 3])
    assert (halfway["soc_percent"], halfway["queuing"], halfway["total_s"]) == (15, 1, 150)
    assert after["at"] == pytest.approx([4, 8 / 3])
    assert (after["activity"], after["unserved"], after["total_s"]) == ("stranded", 1, 200)


def test_the_map_and_the_list_stay_in_step_and_edits_outlive_a_reload(with_map):
    visitor, page = with_map, with_map.page
    visitor.open_file(town())
    pin = page.locator(".marker .pin").first.bounding_box()
    page.mouse.move(pin["x"] + 10, pin["y"] + 10)
    page.mouse.down()
    page.mouse.move(pin["x"] + 70, pin["y"] + 10, steps=2)
    page.mouse.up()
    page.get_by_label("More settings of Town").first.click()
    assert float(visitor.setting("stations.0.at.0").input_value()) > 24.935
    assert float(visitor.setting("stations.0.at.1").input_value()) == pytest.approx(60.17)

    visitor.press("Station")
    visitor.click_map((0.5, 0.8))
    visitor.press("Delete East")
    expect(page.locator(".pin-name")).to_have_text(["Town", "Station 1"])
    visitor.press("Undo")
    expect(page.locator("#changes li").last).to_have_text("Stationsnone → Station 1")
    page.reload()
    expect(page.locator(".pin-name")).to_have_text(["Town", "East", "Station 1"])

    with page.expect_navigation():
        visitor.press("Save")
    stations = visitor.stored()["document"]["stations"]
    assert [station["name"] for station in stations] == ["Town", "East", "Station 1"]
    visitor.wait_until_ready("scenarios")
    expect(page.locator("#changes")).to_be_empty()


def test_a_save_never_overwrites_one_made_elsewhere(visitor):
    visitor.refusals_expected = True
    visitor.open_file(replay(), LOG)
    stored = visitor.stored()
    visitor.setting("stations.0.ports").fill("3")
    elsewhere = {"document": stored["document"] | {"name": "Renamed"}, "revision": 1}
    visitor.app.api("PUT", f"scenarios/{stored['id']}/", json=elsewhere)
    visitor.page.reload()
    expect(visitor.page.get_by_role("alert")).to_contain_text("saved elsewhere")
    visitor.press("Save")
    expect(visitor.page.locator("#problems")).to_contain_text("has been saved since")
    assert visitor.stored()["name"] == "Renamed"


def test_an_example_is_saved_as_a_copy_which_can_be_deleted(visitor):
    visitor.open_example("helsinki-charging")
    visitor.setting("name").fill("Short-lived")
    with visitor.page.expect_navigation():
        visitor.press("Save as my scenario")
    visitor.wait_until_ready("scenarios")
    assert visitor.stored()["files"] == visitor.app.example("helsinki-charging")["files"]
    visitor.page.once("dialog", lambda dialog: dialog.accept())
    with visitor.page.expect_navigation():
        visitor.press("Delete scenario")
    expect(visitor.page.get_by_role("region", name="My scenarios")).not_to_contain_text("Short")


def test_a_bad_setting_is_refused_at_its_field(visitor):
    visitor.refusals_expected = True
    visitor.open_file(replay(), LOG)
    visitor.setting("stations.0.ports").fill("-1")
    visitor.setting("stations.0.grid_limit_kw").press_sequentially("1e")
    visitor.press("Run")
    expect(visitor.setting("stations.0.ports")).to_be_focused()
    expect(visitor.setting("stations.0.grid_limit_kw")).to_have_attribute("aria-invalid", "true")
    expect(visitor.page.locator("#problems")).to_contain_text("Depot › Ports: should be")


def test_a_scenario_file_without_its_log_says_what_is_missing(visitor):
    visitor.refusals_expected = True
    visitor.choose_files(replay())
    expect(visitor.page.locator("#open-problems")).to_contain_text("log.csv: is named in")


def test_another_log_can_be_uploaded_and_run(visitor):
    visitor.open_file(replay(), LOG)
    first_car = "".join(LOG["log.csv"].splitlines(keepends=True)[:2])
    visitor.page.locator('[data-where="sessions.file"] [type=file]').set_input_files(
        {"name": "june.csv", "mimeType": "text/csv", "buffer": first_car.encode()}
    )
    visitor.run(["nearest"])
    assert visitor.stored()["name"] == "Depot (copy)"
    visitor.seek(1)
    expect(waits(visitor.page).locator("td").nth(2)).to_have_text("1")


def test_a_run_that_fails_says_why(visitor):
    visitor.open_file(replay(), {"log.csv": "colour\nred\n"})
    visitor.run(["nearest"])
    expect(visitor.page.locator("#answer")).to_have_text("This run failed.")
    expect(visitor.page.get_by_role("alert")).to_contain_text("log.csv")


def test_a_failed_run_names_the_setting_as_its_form_does(visitor):
    document = replay()
    document["stations"][0]["logged_as"] = ["Nowhere"]
    visitor.open_file(document, LOG)
    visitor.run(["nearest"])
    expect(visitor.page.get_by_role("alert")).to_contain_text("Stations › Depot › ")


def test_cancel_stops_a_run(visitor):
    visitor.open_example("helsinki-charging")
    visitor.start_run(["nearest", "sh-csp", "dh-csp"], replications=1000)
    expect(visitor.page.locator("#state")).to_have_text("Running")
    visitor.press("Cancel")
    expect(visitor.page.locator("#state")).to_have_text("Cancelled")
    assert visitor.stored()["progress"] < 1


def test_a_dropped_socket_goes_on_from_its_last_frame(visit):
    visitor = visit()
    visitor.open_file(replay(), LOG)
    visitor.run(["nearest"])
    frames = visitor.app.api("GET", f"runs/{visitor.stored()['id']}/frames/").json()
    cursors = []

    def send_two_frames_and_drop(socket):
        cursors.append(int(socket.url.rpartition("=")[2]))
        for frame in frames[cursors[-1] :][:2]:
            socket.send(json.dumps(frame))
        socket.close()

    visitor.page.route_web_socket("**/ws/jobs/**", send_two_frames_and_drop)
    visitor.page.reload()
    visitor.wait_until_ready("runs")
    assert cursors == list(range(0, len(frames), 2))
    visitor.seek(1)
    expect(waits(visitor.page).locator("td").nth(2)).to_have_text("2")


def test_a_vehicle_on_the_map_is_named_as_text_and_followed_on_a_click(with_map):
    visitor = with_map
    page, document = visitor.page, town("<b>Cab</b>")
    visitor.open_file(document)
    visitor.run(["nearest"], replications=1)
    frames = visitor.app.api("GET", f"runs/{visitor.stored()['id']}/frames/").json()
    homes = next(frame["chunk"]["homes"] for frame in frames if frame["type"] == "chunk")
    visitor.press("Fit the whole site")
    # Over so small a town the map is linear, so the two stations' pins give its scale.
    boxes = [pin.bounding_box() for pin in page.locator(".marker .pin").all()]
    west, east = np.array([[b["x"] + b["width"] / 2, b["y"] + b["height"] / 2] for b in boxes])
    west_at, east_at = np.array([station["at"] for station in document["stations"]])
    vehicle = min(
        range(1, len(homes)), key=lambda v: (homes.count(homes[v]), abs(homes[v][1] - 60.17))
    )
    x, y = west + (homes[vehicle] - west_at) * (east - west) / (east_at - west_at)

    page.mouse.move(x, y)
    expect(page.locator(".map-tooltip")).to_contain_text(f"<b>Cab</b> {vehicle + 1}: ")
    page.mouse.click(x, y)
    expect(page.get_by_label("Follow")).to_have_value(f"<b>Cab</b> {vehicle + 1}")
    page.locator("#map canvas").hover(position={"x": 20, "y": 200})
    expect(page.locator(".map-tooltip")).to_be_hidden()


def test_users_text_stays_text_and_charts_need_no_webgl_on_a_phone(visit):
    name = '<a href="/x">駅</a> %{x} &amp;'
    visitor = visit(viewport={"width": 390, "height": 800})
    page = visitor.page
    visitor.open_file(town(name))
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    visitor.run(["nearest"], replications=2)

    expect(page.locator("#map")).to_contain_text("needs WebGL")
    expect(waits(page).get_by_role("rowheader").first).to_have_text(name)
    chart = page.get_by_role("region", name="State of charge")
    expect(chart.locator(".legend")).to_contain_text(name)
    expect(chart.locator(".js-line")).to_have_count(3)
    chart.locator(".plot").evaluate(
        "plot => Plotly.Fx.hover(plot, plot.data.map((_, i) => ({curveNumber: i, pointNumber: 0})))"
    )
    expect(chart.locator(".hovertext").filter(has_text=name)).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator('a[href="/x"]')).to_have_count(0)
