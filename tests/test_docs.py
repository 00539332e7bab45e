"""The manual's code runs, and its links lead somewhere.

A page's blocks run in order, in a folder that holds the files of a user. They get few replications
and training steps, and nothing else about them is changed.
"""

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from planner.cli import _parser, main
from simcore.scenarios import parse_scenario
from tests.processes import AIRGROUND, ROOT
from tests.simcore.imports.test_flights import SPELLINGS
from tests.simcore.site.test_terrain import write_tiff

PAGES = {
    str(path.relative_to(ROOT)): path for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n", re.DOTALL | re.MULTILINE)
MAP = ROOT / "fixtures" / "sites" / "helsinki.osm.pbf"
QUICKLY = {
    "run": ["--replications=1"],
    "size": ["--replications=1"],
    "stress": ["--replications=1"],
    "train": ["--steps=20", "--set=evaluation_episodes=1", "--set=evaluations=1"],
}
FEW_REPLICATIONS = {
    "simcore.experiment.DEFAULT_REPLICATIONS": 1,
    "simcore.sizing.bench.MOST_REPLICATIONS": 1,
    "simcore.sizing.search._FRESH_REPLICATIONS": (2, 2),
}
RUN_ELSEWHERE = {
    "scripts/start": ("reinstalls .venv and never ends", "tests/test_packaging.py"),
    "docker compose": ("needs Docker", "tests/test_compose.py"),
    "python -m agents.papers": ("takes hours", "tests/agents/papers/test_tables.py"),
    "python -m benchmarks": ("takes an hour", "tests/test_benchmarks.py"),
    "airground backup": ("needs a data folder of its own", "tests/planner/test_backup.py"),
}
"""Blocks that hold these words, why they cannot run here, and the tests of what they do."""


def blocks(page, *languages):
    found = BLOCK.findall(PAGES[page].read_text("utf-8"))
    return [(language, code) for language, code in found if language in languages]


def pages_with(*languages):
    return [page for page in sorted(PAGES) if blocks(page, *languages)]


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    """The working folder, with a small file for each name that the manual uses."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copy(MAP, "city.osm.pbf")
    Path("fixtures").symlink_to(ROOT / "fixtures")
    write_tiff("terrain.tif", np.full((60, 60), 12.0), 100, "EPSG:32635", (24.944, 60.17))
    stays = (f"Yard,2019-06-{d:02} 08:00,2019-06-{d:02} 10:00,9\n" for d in range(1, 15))
    Path("sessions.csv").write_text("station,arrival,departure,kWh\n" + "".join(stays))
    Path("stations.csv").write_text("name,lon,lat,ports\nKamppi,24.94019,60.16811,2\n")
    Path("masts.csv").write_text("lon,lat,height (ft)\n24.9,60.1,100\n")
    Path("logs").mkdir()
    pd.DataFrame(SPELLINGS["plain"]).to_csv("logs/flight.csv", index=False)
    stations = [{"name": "Yard", "at": [0, 0]}, {"name": "Gate", "at": [0.004, 0]}]
    fleets = [{"name": "Van", "count": 8, "trips_per_day": 40, "start_soc": 0.21}]
    scenarios = {
        "town": {"kind": "charging", "site": {"grid": {}}, "stations": stations, "fleets": fleets},
        "depot": {"kind": "charging", "sessions": {"file": "sessions.csv"}},
        "mine": {"kind": "corridor", "route": [[0, 0], [0.001, 0]]},
    }
    for name, document in scenarios.items():
        Path(f"{name}.json").write_text(json.dumps(document))
    yield tmp_path
    for name in [path.stem for path in tmp_path.glob("*.py")]:
        sys.modules.pop(name, None)


def run_python(code, page):
    """A block is saved under the name that its page gives it, for later ones to import."""
    named = re.search(r"`(\w+)\.py`|--algorithm (\w+):", PAGES[page].read_text("utf-8"))
    path = Path(f"{named[1] or named[2]}.py" if named and "class " in code else "block.py")
    path.write_text(code)
    runpy.run_path(str(path), run_name="__main__")


def run_commands(lines):
    """In this process, since a new one would take longer to start than most of them do."""
    for _, *words in lines:
        words = [str(x) for word in words for x in (Path().glob(word) if "*" in word else [word])]
        assert main([*words, *QUICKLY.get(words[0], [])]) == 0, words


def check_without_running(code, lines):
    subprocess.run(["bash", "-n"], input=code.encode(), check=True)
    parser, _ = _parser()
    for line in lines:
        if "airground" in line:
            parser.parse_args(line[line.index("airground") + 1 :])


def run_against(app, code):
    """By bash, with the server's port in place of the usual one."""
    script = f"""
        set -euo pipefail
        airground() {{ {shlex.join(AIRGROUND)} "$@"; }}
        curl() {{ command curl --fail-with-body --noproxy '*' "$@"; }}
        {code.replace("http://127.0.0.1:8000", app.url)}
    """
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = app.environment | {"PATH": path}
    subprocess.run(["bash", "-c", script], env=environment, check=True, timeout=120)


@pytest.mark.parametrize("page", pages_with("sh", "python"))
def test_a_pages_code_runs(page, users_folder, request, require, monkeypatch):
    for name, value in FEW_REPLICATIONS.items():
        monkeypatch.setattr(name, value)
    for language, code in blocks(page, "sh", "python"):
        if language == "python":
            run_python(code, page)
            continue
        lines = [shlex.split(line, comments=True) for line in code.replace("\\\n", "").splitlines()]
        lines = [line for line in lines if line]
        if any(words in code for words in RUN_ELSEWHERE):
            check_without_running(code, lines)
        elif all(line[0].endswith("airground") for line in lines):
            run_commands(lines)
        else:
            require("curl")
            run_against(request.getfixturevalue("live_app"), code)


def test_every_excuse_is_still_needed_and_names_a_test():
    code = "".join(code for page in PAGES for _, code in blocks(page, "sh"))
    for words, (_, test) in RUN_ELSEWHERE.items():
        assert (words in code, (ROOT / test).is_file()) == (True, True), words


def test_no_command_hides_in_a_block_without_a_language():
    unmarked = [code for page in PAGES for _, code in blocks(page, "", "bash", "console", "py")]
    assert [code for code in unmarked if re.search(r"airground |python |import ", code)] == []


@pytest.mark.parametrize("page", pages_with("json"))
def test_a_pages_json_is_valid_and_so_are_its_scenarios(page):
    for _, code in blocks(page, "json"):
        document = json.loads(f"{{{code}}}" if code.startswith('"') else code)
        if "kind" in document and "format" in document:
            parse_scenario(document)


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", path.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """The file and anchor of each link and image that stays within the project."""
    prose = re.sub("`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        yield (page.parent / file).resolve() if file else page, anchor


@pytest.mark.parametrize("page", sorted(PAGES))
def test_a_pages_links_and_images_lead_somewhere(page):
    for target, anchor in links_of(PAGES[page]):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{target.name}#{anchor}"


def test_every_page_and_image_is_linked_to():
    linked = {target for page in PAGES.values() for target, _ in links_of(page)}
    assert {path for path in (ROOT / "docs").rglob("*") if path.is_file()} - linked == set()
