import csv
import io

import pytest
from playwright.sync_api import expect

from tests.simcore.escort.builders import box, document

pytestmark = pytest.mark.timeout(600)

CHARTS = ("Sight margin", "State of charge", "Power", "Height", "Speed", "Intervention")


def watch(visitor, scenario, algorithms):
    run_id = visitor.app.submit(scenario, algorithms=algorithms)
    visitor.page.goto(f"{visitor.app.url}/runs/{run_id}/")
    visitor.wait_until_ready("runs")


def reading(page, label):
    return page.locator(".readings div").filter(has_text=label).locator("dd")


def test_the_blocked_example_plays_from_out_of_sight_to_arrival_on_one_clock(with_map):
    visitor, page = with_map, with_map.page
    watch(visitor, visitor.app.example("paper-escort-blocked"), ["vme", "least-energy"])

    expect(page.locator("#answer")).to_contain_text("Yes: under least-energy")
    expect(page.locator("#audit-badge")).to_have_text("Audit passed")
    for chart in CHARTS:
        region = page.get_by_role("region", name=chart, exact=True)
        expect(region.locator(".js-line").first).to_be_attached()
    visitor.seek(0)
    expect(page.locator(".flight-state")).to_have_text("Out of sight")
    tracks = csv.DictReader(io.StringIO(visitor.download("tracks.csv").decode("utf-8-sig")))
    margin_m = float(next(tracks)["los_m"])
    shown = reading(page, "Sight margin").inner_text().replace("−", "-").removesuffix(" m")
    # Playback sends centimetres, of which the page shows tenths of a metre.
    assert float(shown) == pytest.approx(margin_m, abs=0.056)
    visitor.seek(0.5)
    expect(page.locator(".flight-state")).to_have_text("Scouting, in sight")
    visitor.seek(1)
    expect(page.locator(".flight-state")).to_have_text("The vehicle has arrived")


def test_a_passage_is_marked_and_its_name_stays_text(visitor):
    name = "<img src=x>Hall"
    passage = document([box(80, -40, 120, 40, 12, name=name)])
    watch(
        visitor, visitor.app.api("POST", "scenarios/", json={"document": passage}).json(), ["vme"]
    )

    visitor.seek(0.5)
    expect(visitor.page.locator(".flight-state")).to_contain_text("blind stretch")
    expect(visitor.page.get_by_role("cell", name=name).first).to_be_visible()
    visitor.seek(0)
    visitor.page.get_by_title("Watch this moment").first.click()
    expect(visitor.page.locator("#time")).not_to_have_text("0:00")
