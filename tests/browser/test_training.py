from playwright.sync_api import expect

YARD = {"kind": "escort", "name": "Yard <b>", "ground_route_m": [[0, 0], [40, 0]]}


def test_a_policy_is_trained_with_live_curves_and_then_offered_for_runs(visitor):
    page = visitor.page
    visitor.open_file(YARD)
    scenario_url = page.url
    page.get_by_role("link", name="Policies").click()
    page.get_by_label("Scenario", exact=True).select_option(label=YARD["name"])
    expect(page.get_by_label("Algorithm")).to_have_value("sac-shield")
    page.get_by_label("Steps").fill("400")
    page.get_by_label("Name").fill("Our <i>scout")
    visitor.press("Train")

    # The worker may have its simulator to compile first.
    page.get_by_role("region", name="Reward of an episode").wait_for(timeout=240_000)
    page.get_by_role("link", name="Open the policy").click()
    page.get_by_role("link", name="Download the weights").wait_for()
    expect(page.get_by_role("heading", level=1)).to_have_text("Our <i>scout")
    expect(page.get_by_role("cell", name="Random actions")).to_be_visible()

    visitor.check_accessibility()

    page.goto(scenario_url)
    expect(page.locator("#algorithms")).to_contain_text("Our <i>scout")
