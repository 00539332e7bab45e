import os
import shutil
from pathlib import Path

import pytest

from tests.processes import ROOT, App


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real public files, which are not part of the project."""
    folder = Path(os.environ.get("AIRGROUND_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no test data in {folder}; set AIRGROUND_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def require():
    """`require(program)` gives a program's path. Without it the test skips, or fails in CI."""

    def find(program, *more_folders):
        folders = [os.environ["PATH"], *map(str, more_folders)]
        if found := shutil.which(program, path=os.pathsep.join(folders)):
            return found
        stop = pytest.fail if os.environ.get("AIRGROUND_TEST_NO_SKIPS") else pytest.skip
        return stop(f"{program} is not installed")

    return find


@pytest.fixture(scope="session")
def live_app(tmp_path_factory):
    """A real server with its worker, shared by all tests."""
    with App(tmp_path_factory.mktemp("home"), "--workers=1") as app:
        yield app


@pytest.fixture
def overpass():
    """A local stand-in for an Overpass server."""
    from tests.overpass import serving

    with serving() as server:
        yield server
