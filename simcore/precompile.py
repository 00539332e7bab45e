"""Compile every study's kernels before anyone waits for them: python -m simcore.precompile"""

import hashlib
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

_RUNS = {
    "helsinki-charging": ["nearest"],
    "helsinki-corridor": ["least-energy", "ea-td3"],
    "helsinki-escort": ["least-energy", "sac-shield"],
    "paper-charging": ["dh-csp"],
}
_PACKAGE = Path(__file__).parent


def precompile() -> None:
    if is_compiled():
        return
    from simcore.experiment import simulate

    for example, algorithms in _RUNS.items():
        for outcome in simulate(example, algorithms, replications=1).shown.values():
            list(outcome.playback().chunks)
    with suppress(OSError):  # A read-only install only checks its kernels again next time.
        _receipt().parent.mkdir(parents=True, exist_ok=True)
        _receipt().touch()


def is_compiled() -> bool:
    """Whether `precompile` has run for this code. It takes milliseconds and imports no numba."""
    return _receipt().exists()


def _receipt() -> Path:
    """An empty file among the compiled code, so that they are removed together."""
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or _PACKAGE / "__pycache__")
    return folder / f"precompiled-{_code_digest()}"


@cache
def _code_digest() -> str:
    digest = hashlib.sha256(f"{_PACKAGE} {sys.version} {version('numba')}".encode())
    for source in sorted(_PACKAGE.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


if __name__ == "__main__":
    precompile()
