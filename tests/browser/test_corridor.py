import json

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.timeout(600)

MARKUP = "<img src=x onerror=alert(1)>"


def crossing():
    return {
        "format": 1,
        "kind": "corridor",
        "site": {
            "origin": [24.94, 60.17],
            "obstacles": [{"at_m": [-100, 0], "size_m": [40, 40], "height_m": 200}],
        },
        "route": [{"name": MARKUP, "at": [24.935, 60.17]}, [24.945, 60.17]],
        "corridors": [{"name": MARKUP, "route": [[24.94, 60.1675], [24.94, 60.1725]]}],
    }


def flights(page):
    return page.get_by_role("group", name="Flights now")


def test_an_operator_edits_a_route_watches_it_flown_and_takes_the_plan(with_map):
    visitor, page = with_map, with_map.page
    visitor.open_file(crossing())
    visitor.press("Waypoint")
    visitor.press("Put in the middle")
    page.locator('[id="marker:route.1"]').press("ArrowUp")
    visitor.press("Alternate pad")
    visitor.press("Put in the middle")
    expect(page.locator(".pin-name").filter(has_text=MARKUP)).to_have_count(1)

    visitor.run(["least-energy"])

    run = visitor.stored()
    assert run["document"]["route"][1]["at"][1] > 60.17
    expect(page.locator("#answer")).to_contain_text("An alternate pad stays in reach")
    expect(page.locator("#answer")).to_contain_text("1 loss of separation")
    expect(page.locator("#audit-badge")).to_have_text("Audit passed")
    for chart in ("State of charge", "Power", "Height", "Clearance"):
        expect(page.get_by_role("region", name=chart).locator(".js-line").first).to_be_attached()

    before = page.locator("canvas").first.screenshot()
    visitor.seek(0.5)
    expect(flights(page)).to_contain_text("flying")
    expect(page.locator(".flights .alarm")).to_have_text(f"Main and {MARKUP} are too near.")
    assert page.locator("canvas").first.screenshot() != before
    visitor.seek(1)
    expect(flights(page)).not_to_contain_text("flying")

    visitor.press("Flight plans…")
    visitor.check_accessibility()
    with page.expect_download() as started:
        page.get_by_role("link", name="QGroundControl").first.click()
    assert started.value.suggested_filename == "least-energy-above-home.plan"
    plan = json.loads(started.value.path().read_bytes())
    assert plan["mission"]["plannedHomePosition"][:2] == [60.17, 24.935]


def test_a_route_is_reordered_and_a_blocked_one_says_why_without_a_map(visitor):
    visitor.open_file(
        crossing() | {"corridors": [], "route": [{"at_m": [-100, 0]}, [24.945, 60.17]]}
    )
    visitor.press("Move Start later")
    visitor.run(["shortest"])
    expect(visitor.page.locator("#answer")).to_contain_text("No go. The goal is inside")
    expect(flights(visitor.page)).to_contain_text("no route")
