"""For each study: from a blank scenario to a run's and a comparison's report, by clicking."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.timeout(900)


def start_blank(visitor, study, site):
    page = visitor.page
    visitor.go_home()
    page.get_by_role("region", name=study).get_by_role("button", name="Start from blank").click()
    page.get_by_role("radio", name=site).check()
    visitor.press("Create")
    visitor.wait_until_ready("scenarios")
    expect(page.get_by_role("region", name="Preview")).to_contain_text("Press ")


def previewed(visitor, metric):
    figure = visitor.page.locator(f'#preview[data-state="ready"] [data-metric="{metric}"] dd')
    return number(figure.inner_text().split()[0])


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


def check_report(visitor, pdftotext):
    """Every headline figure of the page stands in the PDF, in the same order along its row."""
    page = visitor.page
    expect(page.locator("#audit-badge")).to_have_text("Audit passed")
    pdf = visitor.download("PDF report")
    lines = subprocess.check_output([pdftotext, "-layout", "-", "-"], input=pdf).decode()
    rows = page.locator("#headline-table tbody tr").all()
    assert len(rows) >= 4
    for row in rows:
        means = [text.split()[0] for text in row.locator(".figure").all_inner_texts()[:2]]
        label = row.locator("th").inner_text().split()[0]
        in_order = r"\s[\s\S]{0,200}?".join(re.escape(mean) for mean in means)
        assert re.search(rf"{re.escape(label)}[\s\S]{{0,300}}?\s{in_order}\s", lines), label
    unbroken = re.sub(r"[\s-]", "", lines)
    assert re.sub(r"[\s-]", "", page.locator("#answer").inner_text()) in unbroken


def run_and_return(visitor, algorithms, pdftotext):
    """The first run saves a blank scenario as the baseline."""
    scenario_page = visitor.page.url
    visitor.run(algorithms, replications=2)
    run = visitor.stored()
    assert run["overview"]["algorithms"] == algorithms
    check_report(visitor, pdftotext)
    visitor.page.goto(scenario_page)
    visitor.wait_until_ready("scenarios")
    assert visitor.stored()["document"]["site"]["zones"] == run["document"]["site"]["zones"]
    expect(visitor.page.locator("#changes")).to_be_empty()
    return run["document"]


def compare(visitor, metric, pdftotext):
    """Makes the unsaved changes a variant. Gives the baseline's mean and the variant's."""
    visitor.press("Compare…")
    dialog = visitor.page.get_by_role("dialog")
    dialog.get_by_label("Name of the variant").fill("What if")
    dialog.get_by_label("Replications").fill("2")
    visitor.press("Run comparison")
    visitor.wait_until_ready("comparisons")
    check_report(visitor, pdftotext)
    return [r["mean"] for r in visitor.stored()["overview"]["summary"] if r["metric"] == metric]


def test_charging_from_blank(with_map, require):
    visitor = with_map
    start_blank(visitor, "Charging", "A street grid")
    for place in ((0.42, 0.4), (0.58, 0.7)):
        visitor.press("Station")
        visitor.click_map(place)
    visitor.page.get_by_label("More tools").select_option("Wireless road")
    visitor.click_map((0.35, 0.5), (0.65, 0.5))
    for station in (0, 1):
        visitor.setting(f"stations.{station}.ports").fill("1")
    visitor.setting("fleets.0.count").fill("120")
    assert previewed(visitor, "wait_mean_min") > 0
    visitor.check_accessibility()

    document = run_and_return(visitor, ["nearest", "dh-csp"], require("pdftotext"))
    west, east, lane = document["stations"]
    assert lane["at"][0] < west["at"][0] < east["at"][0] < lane["to"][0]

    for station in (0, 1):
        visitor.setting(f"stations.{station}.ports").fill("8")
    baseline, variant = compare(visitor, "wait_mean_min", require("pdftotext"))
    assert variant < baseline


def test_corridor_from_blank(with_map, require):
    visitor = with_map
    start_blank(visitor, "Corridor", "A street grid")
    visitor.press("Draw route")
    visitor.click_map((0.35, 0.5), (0.65, 0.5))
    visitor.press("Finish")
    straight_m = previewed(visitor, "length_m")
    visitor.press("No-fly zone")
    visitor.click_map((0.47, 0.35), (0.53, 0.35), (0.53, 0.65), (0.47, 0.65), (0.47, 0.35))
    assert previewed(visitor, "length_m") > straight_m + 50
    visitor.check_accessibility()

    document = run_and_return(visitor, ["shortest", "least-energy"], require("pdftotext"))
    assert [len(zone["points"]) for zone in document["site"]["zones"]] == [4]

    visitor.press("Delete No-fly zone 1")
    baseline, variant = compare(visitor, "length_m", require("pdftotext"))
    assert variant == pytest.approx(straight_m, abs=1)
    assert baseline > variant + 50


def test_escort_from_blank(with_map, require):
    visitor = with_map
    start_blank(visitor, "Escort", "A street grid")
    visitor.setting("site.grid.block_m").fill("40")
    expect(visitor.page.locator("#map")).to_have_attribute("aria-busy", "false")
    visitor.press("Fit the whole site")
    visitor.press("Draw route")
    visitor.click_map((0.38, 0.5), (0.5, 0.5), (0.5, 0.25))
    visitor.press("Finish")
    visitor.press("Obstacle")
    visitor.click_map((0.455, 0.4), (0.485, 0.4), (0.485, 0.47))
    visitor.press("Finish")
    assert 20 < previewed(visitor, "time_s") < 40
    visitor.check_accessibility()

    document = run_and_return(visitor, ["fast", "vme"], require("pdftotext"))
    assert (len(document["ground_route"]), len(document["site"]["obstacles"])) == (3, 1)

    visitor.press("Add stop")
    baseline, variant = compare(visitor, "time_s", require("pdftotext"))
    assert variant == pytest.approx(baseline + 30, abs=5)  # It also brakes and pulls away.
