"""Compile every study's kernels before anyone waits for them: python -m simcore.precompile"""

import hashlib
import os
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import simcore

EXAMPLES = ("helsinki-corridor", "helsinki-escort", "paper-charging")
_PACKAGE = Path(__file__).parent


def precompile() -> None:
    if is_compiled():
        return
    for example in EXAMPLES:
        simcore.simulate(example, replications=1)
    with suppress(OSError):  # A read-only install only checks its kernels again next time.
        _receipt().parent.mkdir(parents=True, exist_ok=True)
        _receipt().touch()


def is_compiled() -> bool:
    """Whether `precompile` has run for this code. It takes milliseconds and imports no numba."""
    return _receipt().exists()


def _receipt() -> Path:
    """An empty file among the compiled code, so that they are removed together."""
    digest = hashlib.sha256(f"{_PACKAGE} {sys.version} {version('numba')}".encode())
    for source in sorted(_PACKAGE.rglob("*.py")):
        digest.update(source.read_bytes())
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or _PACKAGE / "__pycache__")
    return folder / f"precompiled-{digest.hexdigest()[:16]}"


if __name__ == "__main__":
    precompile()
