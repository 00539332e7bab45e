"""The map editor, its forms and its preview."""

import json

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.timeout(600)

GRID = {"grid": {"columns": 5, "rows": 5}, "origin": [24.94, 60.17]}
# A building 110 m square, of which the map says nothing but where it is.
CORNERS = [[24.939, 60.1695], [24.941, 60.1695], [24.941, 60.1705], [24.939, 60.1705]]
BLOCK = json.dumps(
    {
        "type": "Feature",
        "properties": {"height": None},
        "geometry": {"type": "Polygon", "coordinates": [[*CORNERS, CORNERS[0]]]},
    }
)


def town(**settings):
    fleet = {"name": "Van", "count": 8, "trips_per_day": 40, "start_soc": 0.21}
    station = {"name": "Yard", "at": [24.935, 60.17]}
    return {"kind": "charging", "site": GRID, "stations": [station], "fleets": [fleet]} | settings


def drafted(visitor):
    key = f"airground:draft:{visitor.stored()['id']}"
    return json.loads(visitor.page.evaluate("key => localStorage[key]", key))["document"]


def drag(page, marker, right_px, down_px):
    element = page.locator(f'[id="marker:{marker}"]')
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right_px, y + down_px, steps=2)
    page.mouse.up()


def test_a_lane_is_dragged_whole_or_by_an_end_and_deleted_by_a_key(with_map):
    visitor = with_map
    page, lane = visitor.page, {"at": [24.937, 60.17], "to": [24.943, 60.17]}
    visitor.open_file(town(stations=[{"name": "Lane", "type": "wireless-road", **lane}]))
    drag(page, "stations.0:end", 40, 0)
    longer = drafted(visitor)["stations"][0]
    assert (longer["at"], longer["to"][0] > lane["to"][0]) == (lane["at"], True)
    drag(page, "stations.0", 0, -40)
    moved = drafted(visitor)["stations"][0]
    assert moved["at"][1] == moved["to"][1] > 60.17

    page.locator('[id="marker:stations.0"]').press("Delete")
    expect(page.locator(".marker")).to_have_count(0)
    page.keyboard.press("Control+z")
    assert drafted(visitor)["stations"] == [moved]


def test_a_clicked_building_takes_another_height_and_the_flight_follows(with_map):
    visitor, page = with_map, with_map.page
    route = [[24.937, 60.17], [24.943, 60.17]]
    document = {"kind": "corridor", "site": {"file": "block.geojson"}, "route": route}
    visitor.open_file(document | {"floor_m": 20}, {"block.geojson": BLOCK})
    expect(page.locator("#preview figcaption")).to_contain_text("at most 40 m")  # 30 m is assumed.
    visitor.click_map((0.5, 0.55))
    page.locator("#map").get_by_label("Height (m)").fill("5")
    visitor.press("Set height")
    expect(page.locator("#preview figcaption")).to_contain_text("at most 20 m")
    expect(visitor.setting("site.buildings.heights.0.height_m")).to_have_value("5")


def test_an_unsaved_map_is_drawn_and_outlives_a_reload(visitor):
    page = visitor.page
    route = [[24.937, 60.17], [24.943, 60.17]]
    visitor.open_file({"kind": "corridor", "site": GRID, "route": route, "floor_m": 20})
    page.get_by_label("Roads and buildings").select_option("A map file")
    with page.expect_response(lambda r: "draft-map" in r.url and r.ok) as drawn:
        page.locator('[data-where="site.file"] [type=file]').set_input_files(
            {"name": "block.geojson", "mimeType": "text/plain", "buffer": BLOCK.encode()}
        )
    layers = {layer["id"]: layer["data"] for layer in drawn.value.json()["deck"]["layers"]}
    assert (len(layers["roads"]), len(layers["buildings"])) == (0, 1)
    page.reload()
    expect(page.locator("#preview figcaption")).to_contain_text("at most 40 m")


def test_stops_stay_with_their_points_when_a_route_changes(visitor):
    route, stops = [[0, 0], [50, 0], [100, 0], [100, 50]], [{"point": 2}, {"point": 3}]
    visitor.open_file({"kind": "escort", "ground_route_m": route, "stops": stops})
    visitor.press("Move Point 3 later")
    visitor.press("Delete Point 2")
    edited = drafted(visitor)
    assert [edited["ground_route_m"][stop["point"] - 1] for stop in edited["stops"]] == [[100, 0]]


def test_an_answer_about_an_earlier_draft_is_never_shown(visitor):
    page, held = visitor.page, []
    visitor.open_file(town())
    peak = page.locator('#preview [data-metric="peak_kw"] dd')
    expect(peak).to_have_text("100 kW")
    page.route("**/preview/", lambda route: held.append(route))
    with page.expect_request("**/preview/"):
        visitor.setting("stations.0.power_kw").fill("10")
    visitor.setting("stations.0.power_kw").fill("20")
    with page.expect_request("**/preview/"):
        held[0].continue_()
    assert peak.inner_text() == "…"
    page.unroute("**/preview/")
    expect(peak).to_have_text("40 kW")


def test_a_plain_depot_meets_nothing_about_flight_until_it_has_drones(visitor):
    page = visitor.page
    visitor.open_file(town())
    for fold in ("Advanced", "Advanced: Site"):
        page.get_by_text(fold, exact=True).click()
    words = ["Airspace", "No-fly zone", "How they get their heights."]
    expect(page.get_by_text("Finance").first).to_be_visible()
    assert [word for word in [*words, "Alignment"] if page.get_by_text(word).count()] == []
    visitor.setting("fleets.0.vehicle").select_option("Scout")
    assert all(page.get_by_text(word).count() for word in words)


def test_a_depots_shifts_and_tariff_are_set_with_pickers(visitor):
    page = visitor.page
    visitor.open_file(town())
    visitor.press("More settings of Van")
    visitor.setting("fleets.0.depot").select_option("Yard")
    expect(page.locator('[data-where="fleets.0.shifts"]')).to_contain_text("go together")
    visitor.press("Add to Shifts")
    visitor.setting("fleets.0.shifts.0.start").fill("06:30")
    page.get_by_label("Sun", exact=True).uncheck()
    page.get_by_label("Jul", exact=True).uncheck()
    visitor.press("Add to Periods")
    visitor.setting("tariff.periods.0.end").fill("07:00")
    visitor.setting("tariff.periods.0.price_per_kwh").fill("0.05")
    expect(page.locator("#preview")).to_contain_text("fill it or set “Price”")
    visitor.setting("tariff.price_per_kwh").fill("0.2")
    expect(page.locator("#preview")).to_contain_text("Ready by departure")
    (shift,) = drafted(visitor)["fleets"][0]["shifts"]
    assert (shift["start"], len(shift["days"]), 7 in shift["months"]) == ("06:30:00", 6, False)
    visitor.check_accessibility()


def test_a_depot_follows_its_station_through_a_renaming_that_passes_another_name(visitor):
    stations = [{"name": name, "at": [24.935, 60.17]} for name in ("Yard 2", "Yard")]
    shifts = [{"start": "08:00", "end": "16:00"}]
    fleets = [{"name": f"Of {s['name']}", "depot": s["name"], "shifts": shifts} for s in stations]
    visitor.open_file(town(stations=stations, fleets=fleets))
    visitor.press("More settings of Of Yard 2")
    for key in ("End", "Backspace", "Backspace", "s"):
        visitor.setting("stations.0.name").press(key)
    expect(visitor.setting("fleets.0.depot")).to_have_value("Yards")
    assert [fleet["depot"] for fleet in drafted(visitor)["fleets"]] == ["Yards", "Yard"]
    visitor.press("Undo")
    expect(visitor.setting("fleets.0.depot")).to_have_value("Yard 2")


def test_a_problem_leads_to_a_field_on_another_page_of_a_long_list(visitor):
    page = visitor.page
    far = {"name": "Far", "at": [25.94, 60.17]}
    stations = [{"name": f"S{number}", "at": [24.94, 60.17]} for number in range(30)]
    visitor.open_file(town(stations=[*stations, far]))
    page.locator("#preview").get_by_role("button", name="Far").click()
    expect(visitor.setting("stations.30.at.0")).to_be_focused()


def test_us_units_are_typed_and_metric_ones_stored(visitor):
    page = visitor.page
    visitor.open_file({"kind": "corridor", "route": [[24.937, 60.17], [24.943, 60.17]]})
    with page.expect_navigation():
        page.get_by_label("Units").select_option("us")
    page.get_by_label("Ceiling (ft)").fill("400")
    assert drafted(visitor)["ceiling_m"] == pytest.approx(121.92)
    page.get_by_label("Ceiling (ft)").fill("90000")
    expect(page.locator('[data-where="ceiling_m"]')).to_contain_text("at most 16404.2 ft")


def test_any_session_shows_its_reason_its_bill_and_its_handshake(visitor):
    page = visitor.page
    visitor.open_file(town(handshake={}, selling={"price_per_kwh": 0.5}))
    visitor.run(["dh-csp"], replications=1)
    visitor.press("Sessions…")
    page.get_by_label("Search the sessions").fill("van 7")
    page.get_by_role("dialog").get_by_role("button", name="Van 7").first.click()
    session = page.get_by_role("region", name="The session")
    expect(session).to_contain_text("Van 7 at Yard")
    expect(session).to_contain_text("was chosen")
    *_, energy, bill = (text.split()[0] for text in session.locator("dd").all_inner_texts())
    assert float(bill) == pytest.approx(0.5 * float(energy), abs=0.04)
    # 5 ms to the edge, and 2 ms to deal with the request there.
    messages = session.get_by_role("listitem")
    expect(messages.nth(1)).to_have_text("+7 ms edge to cloud: request under an anonymous id")
    expect(messages.last).to_contain_text("receipt")
    visitor.check_accessibility()
