"""A warm server to measure."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from tests.processes import App
from tests.services import POSTGRESQL_FOLDERS, PostgreSQL, Redis


@contextmanager
def serving(*options: str, scaled: bool = False) -> Iterator[Any]:
    """With a new data folder, and if `scaled` a Redis and a PostgreSQL of its own."""
    with ExitStack() as stack:
        urls = {}
        if scaled:
            initdb = shutil.which("initdb") or POSTGRESQL_FOLDERS[-1] / "initdb"
            urls["AIRGROUND_DATABASE_URL"] = stack.enter_context(PostgreSQL(initdb)).new_database()
            urls["AIRGROUND_REDIS_URL"] = stack.enter_context(Redis()).url
        home = stack.enter_context(tempfile.TemporaryDirectory())
        app = stack.enter_context(App(home, *options, **urls))
        app.wait_until_warm()
        yield app
