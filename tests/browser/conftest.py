"""Real Chromium on a real server. A visitor's fault fails the test."""

from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor

PATIENCE_MS = 90_000
"""Without a GPU, Chromium draws about one map a second."""
WITHOUT_GPU = [
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-gpu-rasterization",
    "--webgl-antialiasing-mode=none",
]
NO_WEBGL = """{
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...options) {
    return kind === "2d" ? getContext.call(this, kind, ...options) : null;
  };
}"""


# Not for the whole session: while Playwright's event loop runs, Django refuses database queries.
@pytest.fixture(scope="package")
def sign_in(require, live_app):
    """`sign_in(webgl, **context_options)` gives a `Visitor` in a browser context of their own."""
    executable = require("chromium")
    expect.set_options(timeout=PATIENCE_MS / 3)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=WITHOUT_GPU)

        def sign_in(webgl, **options):
            # With reduced motion, playback waits for Play, which spares the CPU.
            defaults = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
            context = browser.new_context(**defaults | options)
            context.set_default_timeout(PATIENCE_MS)
            if not webgl:
                context.add_init_script(NO_WEBGL)
            return Visitor(context.new_page(), live_app)

        yield sign_in
        browser.close()


@pytest.fixture(scope="package")
def regular(sign_in):
    """`regular(webgl)` stays from test to test, so that Chromium compiles each script once."""
    return cache(sign_in)


def served(visitor):
    """From the home page, with nothing left of an earlier test."""
    page = visitor.page
    visitor.faults, visitor.refusals_expected = [], False
    visitor.go_home()
    yield visitor
    faults = list(visitor.faults)
    page.unroute_all(behavior="ignoreErrors")
    page.goto("about:blank")
    stored = {"origin": visitor.app.url, "storageTypes": "local_storage,indexeddb"}
    page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", stored)
    assert faults == []


@pytest.fixture
def visitor(regular):
    yield from served(regular(False))


@pytest.fixture
def with_map(regular):
    """A visitor whose browser draws maps. That is dear, so most tests do without."""
    yield from served(regular(True))


@pytest.fixture
def visit(sign_in):
    """`visit(**context_options)` signs in a new visitor, for a test that changes the browser."""
    visitors = []

    def visit(**options):
        visitors.append(sign_in(False, **options))
        return visitors[-1]

    yield visit
    faults = [fault for visitor in visitors for fault in visitor.faults]
    for visitor in visitors:
        visitor.page.context.close()
    assert faults == []
