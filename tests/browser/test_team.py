"""An owner invites a colleague, and shares a result with someone who has no account."""

import time

from playwright.sync_api import expect

PASSWORD = "a long way round"


def offered_link(visitor):
    link = visitor.page.get_by_label("To copy").input_value()
    visitor.press("Close")
    return link


def open_menu(visitor, entry):
    visitor.page.get_by_role("button", name="Project and account").click()
    visitor.page.locator("#account-menu").get_by_text(entry).click()


def test_a_colleague_joins_by_invitation_and_signs_in_again(visit):
    owner, colleague = visit(), visit()
    open_menu(owner, "Members and shared links")
    owner.page.get_by_label("Whom to invite").fill("<b>A colleague</b>")
    owner.press("Make an invitation")
    link = offered_link(owner)
    expect(owner.page.get_by_role("rowheader", name="<b>A colleague</b>")).to_be_visible()
    owner.check_accessibility()

    open_menu(colleague, "Sign out")
    colleague.page.wait_for_url("**/sign-in/")
    colleague.page.goto(link)
    colleague.page.get_by_label("Username").fill("colleague")
    for field in colleague.page.get_by_label("Password").all():
        field.fill(PASSWORD)
    colleague.check_accessibility()
    colleague.press("Make my account and join")
    open_menu(colleague, "Sign out")
    colleague.page.get_by_label("Username").fill("colleague")
    colleague.page.get_by_label("Password").fill(PASSWORD)
    colleague.press("Sign in")
    open_menu(colleague, "Account and new projects")
    expect(colleague.page.get_by_role("link", name="owner's project")).to_be_visible()
    colleague.check_accessibility()
    open_menu(colleague, "Server status")
    expect(colleague.page.get_by_text("Worker ready")).to_be_visible()


def test_a_shared_result_is_seen_without_an_account_until_it_is_withdrawn(visit, live_app):
    owner, guest = visit(), visit()
    run_id = live_app.submit(
        live_app.example("paper-charging"), algorithms=["nearest"], replications=1
    )
    owner.page.goto(f"{live_app.url}/runs/{run_id}/")
    owner.press("Share")
    link = offered_link(owner)

    guest.page.context.clear_cookies()
    guest.page.goto(link)
    guest.wait_until_ready("runs")
    assert guest.download("summary.csv").startswith((b"algorithm", b"\xef\xbb\xbfalgorithm"))

    # On a slow network, a button must not show before it works.
    owner.page.route("**/forms.js", lambda route: (time.sleep(1), route.continue_()))
    open_menu(owner, "Members and shared links")
    owner.press("Withdraw")
    expect(owner.page.get_by_text("Nothing is shared")).to_be_visible()
    guest.page.reload()
    expect(guest.page.get_by_role("heading", name="Sign in")).to_be_visible()
