"""A user in a browser. A console error or an outside request is noted as a fault."""

import json
import re

import pytest

from tests.processes import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"


class Visitor:
    """A signed-in user with a Playwright `page`, and the steps that all studies share."""

    def __init__(self, page, app):
        self.page, self.app = page, app
        self.faults = []
        self.refusals_expected = False
        page.on("console", self._on_console)
        page.on("pageerror", lambda error: self.faults.append(f"uncaught: {error.stack}"))
        page.on("request", lambda request: self._check_address(request.url))
        page.on("websocket", lambda socket: self._check_address(socket.url))
        page.goto(app.sign_in_url)

    def _on_console(self, message):
        # Chromium itself logs each 4xx answer as an error.
        refusal = re.search(r"responded with a status of 4\d\d", message.text)
        # The editor asks about every draft, and a half-made one is refused.
        is_draft = message.location["url"].endswith(("/preview/", "/draft-map/"))
        if message.type == "error" and not (refusal and (self.refusals_expected or is_draft)):
            self.faults.append(f"console: {message.text}")

    def _check_address(self, url):
        if not re.sub("^(blob:)?(ws|http)", "http", url).startswith((f"{self.app.url}/", "data:")):
            self.faults.append(f"outside request: {url}")

    def wait_until_ready(self, address):
        """A scenario page is ready with its map, and a run page with its last frame."""
        self.page.wait_for_url(f"**/{address}/*/")
        self.page.locator("body[data-ready]").wait_for()

    def go_home(self):
        if self.page.url != f"{self.app.url}/":
            self.page.goto(self.app.url)

    def open_example(self, name):
        self.go_home()
        self.page.get_by_role("listitem").filter(has_text=f"· {name}").first.click()
        self.wait_until_ready("scenarios")

    def choose_files(self, document, files=None):
        """Send a scenario from the home page, with the text of each file that it names."""
        self.go_home()
        scenario = [_upload("scenario.json", json.dumps(document))]
        self.page.get_by_label("Scenario (.json)").set_input_files(scenario)
        named = [_upload(name, text) for name, text in (files or {}).items()]
        self.page.get_by_label("Files that it names").set_input_files(named)
        self.press("Open")

    def open_file(self, document, files=None):
        self.choose_files(document, files)
        self.wait_until_ready("scenarios")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def setting(self, path):
        """The control of a setting, such as `stations.0.ports`."""
        return self.page.locator(f'[id="setting:{path}"]')

    def click_map(self, *places):
        """Each place is a share of the map's width and of its height."""
        area = self.page.locator("#map")
        area.scroll_into_view_if_needed()
        box = area.bounding_box()
        for right, down in places:
            self.page.mouse.click(box["x"] + right * box["width"], box["y"] + down * box["height"])

    def start_run(self, algorithms, replications=""):
        for box in self.page.locator("#algorithms input").all():
            box.set_checked(box.get_attribute("value") in algorithms)
        self.page.get_by_label("Replications").fill(str(replications))
        self.press("Run")
        self.page.wait_for_url("**/runs/*/")

    def run(self, algorithms, replications=""):
        self.start_run(algorithms, replications)
        self.wait_until_ready("runs")

    def stored(self):
        """What the API holds of the scenario or run on the page."""
        return self.app.api("GET", self.page.url.removeprefix(f"{self.app.url}/")).json()

    def seek(self, share):
        slider = self.page.get_by_role("slider", name="Time")
        slider.fill(str(round(share * int(slider.get_attribute("max")))))

    def check_accessibility(self):
        """Fail on anything that axe-core finds in the page as it stands."""
        if not AXE.exists():
            pytest.skip("axe-core is not installed; run npm ci")
        self.page.evaluate(AXE.read_text())
        found = self.page.evaluate("axe.run()")["violations"]
        assert [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]] == []

    def download(self, link):
        with self.page.expect_download() as started:
            self.page.get_by_role("link", name=link, exact=True).click()
        return started.value.path().read_bytes()


def _upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
