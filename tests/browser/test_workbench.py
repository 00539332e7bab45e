import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from planner.reports.tables import number
from tests.simcore.depots import three_cars, town

pytestmark = pytest.mark.timeout(600)

NAME = '=1+1 <a href="/x">駅</a> %{x}'


def open_depot(visitor, folder, name="Depot"):
    document = json.loads(three_cars(folder, name).read_text())
    visitor.open_file(document, {"log.csv": (folder / "log.csv").read_text()})


def compare(visitor, name=None, replications=""):
    visitor.press("Compare…")
    dialog = visitor.page.get_by_role("dialog")
    if name:
        dialog.get_by_label("Name of the variant").fill(name)
    dialog.get_by_label("Replications").fill(str(replications))
    visitor.check_accessibility()
    visitor.press("Run comparison")
    visitor.wait_until_ready("comparisons")


def row_of(page, label):
    return page.locator("#headline-table tbody tr").filter(has_text=label).first


def test_five_clicks_lead_from_home_to_a_report_whose_figures_are_the_pages(visit, require):
    visitor = visit()
    page, clicks = visitor.page, []
    page.expose_function("clicked", lambda: clicks.append(1))
    page.add_init_script("addEventListener('pointerdown', () => clicked(), true)")
    page.reload()
    visitor.open_example("helsinki-charging")
    visitor.setting("stations.2.ports").click()
    page.keyboard.press("ArrowUp")
    visitor.press("Compare…")
    visitor.press("Run comparison")
    visitor.wait_until_ready("comparisons")
    pdf = visitor.download("PDF report")
    assert len(clicks) == 5

    expect(page.locator("#audit-badge")).to_have_text("Audit passed")
    expect(page.locator("#changes")).to_contain_text("Kluuvi › Ports2 → 3")
    command = [require("pdftotext"), "-layout", "-", "-"]
    text = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()
    figures = row_of(page, "Mean wait").locator(".figure").all_inner_texts()
    assert len(figures) == 3
    baseline, variant, difference = (r"\s+".join(map(re.escape, f.split())) for f in figures)
    assert re.search(rf"{baseline}.*{variant}\s+{difference}", text, re.DOTALL)


def test_two_maps_share_a_clock_and_a_vehicle_and_replay_the_worst_day(with_map, tmp_path):
    visitor, page = with_map, with_map.page
    visitor.open_file(json.loads(town(tmp_path).read_text()))
    visitor.setting("stations.0.ports").fill("6")
    compare(visitor, replications=4)
    expect(page.locator(".map canvas")).to_have_count(2)
    visitor.seek(1)
    left, right = (page.locator(".panel").nth(side) for side in (0, 1))
    expect(left.locator("tbody")).to_contain_text("/1")
    expect(right.locator("tbody")).to_contain_text("/6")
    left.get_by_label("Follow").select_option("Taxi 2")
    expect(right.get_by_label("Follow")).to_have_value("Taxi 2")
    expect(right.locator(".decisions li").first).to_contain_text(
        re.compile(r"Yard, waits .* min\. \w")
    )
    visitor.check_accessibility()

    overview = visitor.stored()["overview"]
    assert overview["worst"]["replication"] > 0
    first = left.locator("tbody").text_content()
    page.get_by_label("Worst replication").check()
    expect(page.locator("#replication-note")).to_contain_text("the worst that Baseline had")
    expect(left.locator("tbody")).not_to_have_text(first)
    expect(page.get_by_role("region", name="Tails", exact=True)).to_contain_text("Highest")


def test_a_variants_name_stays_text_on_a_phone_without_webgl(visit, tmp_path):
    visitor = visit(viewport={"width": 390, "height": 800})
    page = visitor.page
    open_depot(visitor, tmp_path)
    visitor.setting("stations.0.ports").fill("2")
    compare(visitor, NAME)
    expect(row_of(page, "Mean wait").locator("td")).to_have_text(["60.0", "20.0", "better−40.0"])
    expect(page.locator("#answer")).to_contain_text(NAME)
    expect(page.locator("#metric-charts .ytick").nth(1)).to_contain_text("=1+1 <a hr")
    for link in ("Back to the scenario", NAME, "History"):
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        expect(page.locator('a[href="/x"]')).to_have_count(0)
        visitor.check_accessibility()
        with page.expect_navigation():
            page.get_by_role("link", name=link, exact=True).click()
    expect(page.locator("#history li").first).to_contain_text(NAME)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    visitor.check_accessibility()


def test_a_sweep_draws_its_heat_map_and_runs_again(visitor, tmp_path):
    page = visitor.page
    open_depot(visitor, tmp_path)
    visitor.press("Sweep…")
    page.get_by_label("Setting", exact=True).select_option("stations.0.ports")
    page.get_by_label("To", exact=True).fill("3")
    page.get_by_label("Second setting").select_option("stations.0.power_kw")
    page.get_by_label("To (kW)").fill("50")
    page.get_by_label("Steps").last.fill("2")
    visitor.check_accessibility()
    visitor.press("Run sweep")
    visitor.wait_until_ready("sweeps")
    cells = page.get_by_role("region", name="Mean wait under nearest").locator(".heatmap-label")
    expect(cells).to_have_text(["120.0", "40.0", "0.0", "60.0", "20.0", "0.0"])
    visitor.check_accessibility()
    first, summary = page.url, visitor.download("summary.csv")
    with page.expect_navigation():
        visitor.press("Run again")
    visitor.wait_until_ready("sweeps")
    assert (page.url != first, visitor.download("summary.csv")) == (True, summary)


def test_a_scenario_is_renamed_exported_archived_restored_and_imported(visitor, tmp_path):
    page = visitor.page
    open_depot(visitor, tmp_path, "Shelf")
    page.goto(visitor.app.url)
    visitor.press("Rename Shelf")
    page.get_by_label("Name", exact=True).fill("Attic")
    page.keyboard.press("Enter")
    bundle = visitor.download("Export Attic")
    page.get_by_label("Search my scenarios").fill("attic")
    visitor.press("Archive Attic")
    expect(page.locator("#library")).to_have_text("Nothing matches.")
    page.get_by_label("Archived").check()
    visitor.press("Restore Attic")
    visitor.check_accessibility()

    upload = {"name": "Attic.zip", "mimeType": "application/zip", "buffer": bundle}
    page.get_by_label("or export (.zip)").set_input_files(upload)
    visitor.press("Open")
    visitor.wait_until_ready("scenarios")
    assert (visitor.stored()["name"], visitor.stored()["files"]) == ("Attic", ["log.csv"])


def test_us_units_change_what_is_shown_and_nothing_that_is_stored(visitor, tmp_path):
    page = visitor.page
    visitor.open_file(json.loads(town(tmp_path).read_text()))
    visitor.run(["nearest"], replications=1)
    with page.expect_navigation():
        page.get_by_label("Units").select_option("us")
    summary = visitor.stored()["overview"]["summary"]
    distance_km = next(row["mean"] for row in summary if row["metric"] == "distance_km")
    row = page.locator("#other-table tr").filter(has_text="Distance (mi)")
    expect(row.locator("td")).to_have_text(f"{distance_km / 1.609344:,.0f}")
    converted = page.evaluate(
        """async () => {
          const { quantity, fromDisplayUnits } = await import("/static/frontend/units.js");
          return [quantity(100, "m"), quantity(-40, "°C"), fromDisplayUnits(1, "kg")];
        }"""
    )
    assert converted == ["328 ft", "−40 °F", 0.45359237]


def test_the_page_rounds_as_the_report_does(visitor):
    values = [70.85, 62.25, 62.75, 0.05, 0.15, -0.04, -1234.25, 1e15]
    shown = visitor.page.evaluate(
        """async (values) => {
          const { formatNumber } = await import("/static/frontend/numbers.js");
          return values.map((value) => formatNumber(value, 1));
        }""",
        values,
    )
    assert shown == [number(value, 1) for value in values]


def test_a_list_says_when_the_server_does_not_answer_and_recovers(visitor):
    page = visitor.page
    page.route("**/api/v1/history/**", lambda route: route.abort())
    page.get_by_role("link", name="History", exact=True).click()
    expect(page.locator("#history")).to_contain_text("does not answer")
    expect(page.locator("#offline")).to_be_visible()
    page.unroute("**/api/v1/history/**")
    visitor.press("Try again")
    expect(page.locator("#offline")).to_be_hidden()
    visitor.faults = [fault for fault in visitor.faults if "ERR_FAILED" not in fault]
