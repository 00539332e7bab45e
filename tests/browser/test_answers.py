import re

from playwright.sync_api import expect

from tests.simcore.charging.builders import at, station, town

LOG = "vehicle,arrival,energy_kwh\n" + "a,2025-06-05T08:00:00,50\n" * 3
DEPOT = {
    "kind": "charging",
    "stations": [{"name": "<b>Yard</b>", "ports": 2, "power_kw": 50}],
    "sessions": {"file": "log.csv"},
}


def test_a_sized_network_becomes_a_variant_that_is_then_stressed(visitor):
    page = visitor.page
    visitor.open_file(DEPOT, {"log.csv": LOG})
    visitor.press("Size…")
    page.get_by_role("dialog").get_by_label("Each port").fill("6000")
    page.get_by_label("Price of a kWh").fill("0.5")
    visitor.press("Run sizing")
    visitor.wait_until_ready("sizings")
    expect(page.get_by_role("row", name="<b>Yard</b>")).to_contain_text(re.compile("18,000.*75"))
    expect(page.locator("#answer")).to_contain_text("3 ports, 1 more than now")
    expect(page.get_by_role("cell", name="<b>Yard</b>")).to_be_visible()

    page.locator("#frontier .point").last.click(force=True)
    visitor.wait_until_ready("scenarios")
    assert visitor.stored()["document"]["stations"][0]["ports"] == 3

    visitor.run(["nearest"])
    visitor.press("Stress test")
    visitor.wait_until_ready("stress-tests")
    expect(page.get_by_role("cell", name="<b>Yard</b> out")).to_be_visible()


def test_a_candidate_is_placed_on_the_map(with_map):
    visitor, page = with_map, with_map.page
    visitor.open_file(town({"count": 5}, [station("West", at=at(-3, 0))]))
    visitor.press("Size…")
    dialog = page.get_by_role("dialog")
    surface = dialog.locator(".map[data-ready]")

    def placed():
        surface.click()
        return dialog.get_by_label("Name of Place 1").is_visible()

    # deck.gl takes clicks only once it has drawn its first frame.
    assert any(placed() or page.wait_for_timeout(1000) for _ in range(60))
    dialog.get_by_label("Replications").fill("1")
    visitor.press("Run sizing")
    visitor.wait_until_ready("sizings")
    candidate = visitor.stored()["arguments"]["sizing"]["candidates"][0]
    assert max(map(abs, candidate["at"])) < 0.005
    expect(page.locator("#map")).to_contain_text("Place 1")


def test_a_dialog_names_a_bad_setting_as_its_form_does(visitor):
    visitor.refusals_expected = True
    visitor.open_file(DEPOT, {"log.csv": LOG})
    visitor.setting("stations.0.ports").fill("-1")
    visitor.press("Size…")
    visitor.press("Run sizing")
    expect(visitor.page.get_by_role("dialog")).to_contain_text("<b>Yard</b> › Ports: should be")


def test_a_log_of_several_stations_is_sized_for_each_and_its_frontier_has_points(visitor):
    log = "station,arrival,energy_kwh\n" + "A,2025-06-05T08:00,5\nB,2025-06-05T08:00,5\n" * 2
    visitor.open_file({"kind": "charging", "sessions": {"file": "log.csv"}}, {"log.csv": log})
    visitor.press("Size…")
    visitor.press("Run sizing")
    visitor.wait_until_ready("sizings")
    frontier, options = visitor.page.locator("#frontier"), visitor.stored()["overview"]["options"]
    expect(frontier.locator(".ytitle")).to_contain_text("worst station")
    expect(frontier.locator(".point")).to_have_count(len(options))
