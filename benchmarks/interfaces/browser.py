"""Headless Chromium, from a click to the page that shows the answer.

Its CPU time and memory count beside the server's. It draws maps on the CPU, which a user's GPU
would do; so WebGL is off, but for the one feature that says otherwise. Playwright looks for an
answer at growing intervals, so a time can be up to half a second too long.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from playwright.sync_api import Browser, expect, sync_playwright

from benchmarks.interfaces.api import store
from benchmarks.interfaces.cases import REPLICATIONS, TRAINING_STEPS, Case, Features
from benchmarks.interfaces.matrix import matrix
from benchmarks.meter import Rows
from benchmarks.serving import serving
from tests.browser.visitor import Visitor

_PATIENCE_MS = 600_000


@contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )


@contextmanager
def visiting(browser: Browser, app: Any, webgl: bool) -> Iterator[Any]:
    size: Any = {"width": 1280, "height": 720}
    with browser.new_context(viewport=size, reduced_motion="reduce") as context:
        context.set_default_timeout(_PATIENCE_MS)
        if not webgl:
            context.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
        yield Visitor(context.new_page(), app)


def _features(browser: Browser, app: Any, case: Case) -> Features:
    address = f"{app.url}/scenarios/{store(app, case)}/"
    with visiting(browser, app, webgl=False) as visitor:
        session = _Session(visitor, case, address)
        yield from session.features()
    with visiting(browser, app, webgl=True) as visitor:
        visitor.page.goto(address)
        visitor.wait_until_ready("scenarios")

        def open_result() -> None:
            visitor.page.goto(session.run_address)
            visitor.wait_until_ready("runs")

        yield "open a result, with its map", open_result


class _Session:
    def __init__(self, visitor: Any, case: Case, address: str) -> None:
        self.visitor, self.page, self.case, self.address = visitor, visitor.page, case, address
        self.dialog, self.run_address = self.page.get_by_role("dialog"), ""

    def features(self) -> Features:
        page, visitor, case = self.page, self.visitor, self.case
        page.goto(f"{visitor.app.url}/imports/")
        page.locator("body[data-ready]").wait_for()
        yield "import", self._import
        yield "open the editor, with a preview", self._open
        yield "preview", self._edit
        for name in case.algorithms:
            self._open()
            self._tick(name)
            page.get_by_label("Replications").fill("1")
            yield name, self._press("Run", "runs")

        self._open()
        yield "Run to first curves", self._watch
        yield "then to figures, CSV and PDF", self._press(None, "runs")
        self.run_address = page.url
        yield "download of CSV", partial(visitor.download, "summary.csv")
        yield "download of PDF", partial(visitor.download, "PDF report")

        self._open()
        self._edit()
        self._ask("Compare…")
        yield "comparison", self._press("Run comparison", "comparisons")
        self._open()
        self._ask("Sweep…")
        self.dialog.get_by_label("Setting", exact=True).select_option(case.setting)
        ends = {"From": case.values[0], "To": case.values[-1], "Steps": len(case.values)}
        for label, value in ends.items():
            self.dialog.get_by_role("spinbutton", name=label).fill(str(value))
        yield "sweep", self._press("Run sweep", "sweeps")
        if case.is_charging:
            self._open()
            self._ask("Size…")
            yield "sizing", self._press("Run sizing", "sizings")
        self._open()
        yield "stress test", self._press("Stress test", "stress-tests")
        if case.trained:
            page.get_by_role("link", name="Policies").click()
            page.get_by_label("Scenario", exact=True).select_option(label=case.document["name"])
            page.get_by_label("Algorithm").select_option(case.trained)
            page.get_by_label("Steps").fill(str(TRAINING_STEPS))
            yield "training", self._train

    def _import(self) -> None:
        self.page.get_by_label("Files to import").set_input_files(self.case.files[0])
        self.visitor.press("Use it")
        self.page.get_by_role("link", name="Open the scenario").wait_for()

    def _open(self) -> None:
        # The editor would bring back the last draft and the last choice of algorithms.
        self.page.goto(f"{self.visitor.app.url}/health")
        self.page.evaluate("localStorage.clear(); sessionStorage.clear()")
        self.page.goto(self.address)
        self.visitor.wait_until_ready("scenarios")
        self.page.locator('#preview[data-state="ready"]').wait_for()

    def _edit(self) -> None:
        self.visitor.setting(self.case.setting).fill(str(self.case.values[-1]))
        self.page.locator('#preview[data-state="ready"]').wait_for()

    def _ask(self, dialog: str) -> None:
        self.visitor.press(dialog)
        self.dialog.get_by_label("Replications").fill(str(REPLICATIONS))

    def _tick(self, algorithm: str) -> None:
        for box in self.page.locator("#algorithms input").all():
            box.set_checked(box.get_attribute("value") == algorithm)

    def _press(self, button: str | None, address: str) -> Callable[[], None]:
        def press() -> None:
            if button:
                self.visitor.press(button)
            self.visitor.wait_until_ready(address)
            expect(self.page.locator("#state")).to_have_text("Done", timeout=5000)

        return press

    def _watch(self) -> None:
        self.visitor.press("Run")
        self.page.locator("#curves .js-plotly-plot").first.wait_for()

    def _train(self) -> None:
        self.visitor.press("Train")
        self.page.get_by_role("link", name="Open the policy").wait_for()


def browser(only: set[str]) -> Rows:
    """Each feature in the browser."""
    with serving() as app, chromium() as launched:
        yield from matrix(partial(_features, launched, app), only)
