"""How quickly the pages answer in a large city.

The figures are CPU time of the browser's main thread, which is what holds up a click or a key.
Drawing is the GPU's work and is left out: headless Chromium only imitates one.
"""

import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.generated import junction, write_town
from benchmarks.interfaces.browser import chromium, visiting
from benchmarks.meter import Row, Rows
from benchmarks.serving import serving

_VEHICLES, _BLOCKS = 5000, 47
_REPEATS = 5
_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_ENTERED = 'e.dispatchEvent(new Event("input", {bubbles: true}))'


def pages() -> Rows:
    """The editor and the player with 5,000 vehicles and 20,000 buildings."""
    with tempfile.TemporaryDirectory() as folder:
        town = write_town(Path(folder, "town.osm"), _BLOCKS, _BLOCKS).read_text()
    lines = range(3, _BLOCKS, 7)
    stations = [
        {"name": f"S {x} {y}", "at": junction(x, y), "ports": 8} for x in lines for y in lines
    ]
    # With few enough trips that playback shows every vehicle.
    fleet = {"name": "Car", "count": _VEHICLES, "trips_per_day": 7, "start_soc": [0.2, 0.35]}
    document = {"kind": "charging", "site": {"file": "town.osm"}, "stations": stations}
    with serving() as app, chromium() as browser, visiting(browser, app, webgl=True) as visitor:
        visitor.open_file(document | {"fleets": [fleet]}, {"town.osm": town})
        yield from _actions(visitor)


def _actions(visitor: Any) -> Rows:
    page = visitor.page
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_ms() -> float:
        """The browser counts anew for each page."""
        page.evaluate(_NEXT_FRAME)
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return 1000 * float(next(m["value"] for m in metrics if m["name"] == "ThreadTime"))

    def timed(action: str, selector: str, script: str) -> Row:
        """By a script, since Playwright's own checks before a click would count as the page's."""
        totals_ms = [busy_ms()]
        for repeat in range(_REPEATS):
            page.locator(selector).first.evaluate(f"(e, n) => {{ {script} }}", repeat)
            totals_ms.append(busy_ms())
        each_ms = [after - before for before, after in pairwise(totals_ms)]
        return {"action": action, "median_ms": median(each_ms), "worst_ms": max(each_ms)}

    page.reload()
    visitor.wait_until_ready("scenarios")
    yield {"action": "open the editor", "median_ms": busy_ms()}
    yield timed("type", '[id="setting:stations.0.ports"]', f"e.value = 9 + n; {_ENTERED}")
    arrow = 'e.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowUp"}))'
    yield timed("move a station", '[id="marker:stations.0"]', arrow)
    yield timed("zoom the map", ".map-controls button", "e.click()")
    visitor.run(["nearest"], 1)
    assert page.get_by_label("Follow").locator("option").count() == _VEHICLES
    yield {"action": "open the run", "median_ms": busy_ms()}
    yield timed("jump in time", "#time-slider", f"e.value = e.max * (0.3 + n / 24); {_ENTERED}")
    yield timed("play one frame", "#time-slider", f"e.stepUp(); {_ENTERED}")
