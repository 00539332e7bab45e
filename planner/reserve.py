"""Room on SQLite's disk, held back so that a full disk can still be reported and cleared."""

import errno
import shutil
import sqlite3

from django.conf import settings

from planner.home import write_whole

RESERVE_BYTES = 16_000_000
DISK_FULL = "The server's disk is full. Delete old runs or make room, then try again."
_LEAST_FREE_BYTES = 1_000_000


def keep_reserve() -> None:
    path = settings.HOME / "reserve"
    if settings.DATABASE_URL or path.exists():
        return
    if shutil.disk_usage(settings.HOME).free > 3 * RESERVE_BYTES:
        write_whole(path, bytes(RESERVE_BYTES))


def release_reserve() -> None:
    (settings.HOME / "reserve").unlink(missing_ok=True)


def is_disk_full(error: BaseException) -> bool:
    cause = error.__cause__
    if isinstance(cause, sqlite3.OperationalError):
        # SQLite may report it as an I/O error, or as the failure of the rollback that follows.
        is_reported = cause.sqlite_errorname == "SQLITE_FULL"
        return is_reported or shutil.disk_usage(settings.HOME).free < _LEAST_FREE_BYTES
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlstate", None) == "53100"
    )
