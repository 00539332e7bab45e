"""Starting further Python processes."""

import sys
from pathlib import Path

_CALL = (
    "import pkgutil, sys; sys.path.insert(0, sys.argv.pop(1));"
    "sys.exit(pkgutil.resolve_name(sys.argv.pop(1))())"
)


def python_calling(function: str, *arguments: str) -> list[str]:
    """A command to call `module:function` of this very code, whatever the working folder holds."""
    root = Path(__file__).resolve().parents[1]
    return [sys.executable, "-P", "-c", _CALL, str(root), function, *arguments]
