"""Real Chromium on a real server. A visitor's fault fails the test."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor

PATIENCE_MS = 90_000
"""Without a GPU, Chromium draws about one map a second."""
NO_WEBGL = """{
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...options) {
    return kind === "2d" ? getContext.call(this, kind, ...options) : null;
  };
}"""


# Not for the whole session: while Playwright's event loop runs, Django refuses database queries.
@pytest.fixture(scope="module")
def chromium(require):
    executable = require("chromium")
    expect.set_options(timeout=PATIENCE_MS / 3)
    with sync_playwright() as playwright:
        arguments = ["--enable-unsafe-swiftshader"]
        browser = playwright.chromium.launch(executable_path=executable, args=arguments)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium, live_app):
    """`visit(webgl=False, **context_options)` signs a new `Visitor` in."""
    visitors = []
    with ExitStack() as stack:

        def sign_in(webgl=False, **options):
            # With reduced motion, playback waits for Play, which spares the CPU.
            defaults = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
            context = stack.enter_context(chromium.new_context(**defaults | options))
            context.set_default_timeout(PATIENCE_MS)
            if not webgl:
                context.add_init_script(NO_WEBGL)
            visitors.append(Visitor(context.new_page(), live_app))
            return visitors[-1]

        yield sign_in
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def visitor(visit):
    return visit()


@pytest.fixture
def with_map(visit):
    """A visitor whose browser draws maps. Without a GPU that is dear, so most tests do without."""
    return visit(webgl=True)
