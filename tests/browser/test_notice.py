"""Whoever waits for the compiler is told. The server's part of that is tested in tests/planner."""

import json

from playwright.sync_api import expect

from simcore.compiling import NOTICE


def test_a_jobs_page_shows_a_notice_until_the_work_goes_on(visitor):
    app, page, sockets = visitor.app, visitor.page.context.new_page(), []
    run_id = app.submit(app.example("depot"), algorithms=["nearest"], replications=1)

    def begin(socket):
        sockets.append(socket)
        socket.send(json.dumps({"n": 1, "type": "notice", "notice": NOTICE}))

    with page:  # Of its own, as a socket's route cannot be taken away again.
        page.route_web_socket("**/ws/jobs/**", begin)
        page.goto(f"{app.url}/runs/{run_id}/")
        expect(page.get_by_text(NOTICE)).to_be_visible()
        sockets[0].send(json.dumps({"n": 2, "type": "notice", "notice": ""}))
        expect(page.get_by_text(NOTICE)).to_be_hidden()


def test_a_slow_preview_shows_the_servers_notice_until_it_is_there(visitor):
    page, held = visitor.page, []
    page.route("**/preview/", lambda route: held.append(route))
    page.route("**/health", lambda route: route.fulfill(json={"notice": NOTICE}))
    visitor.open_example("depot")
    expect(page.locator("#preview").get_by_text(NOTICE)).to_be_visible()
    held[0].fulfill(json={"algorithm": "", "trouble": "", "figures": [], "paths": []})
    expect(page.get_by_text(NOTICE)).to_be_hidden()
