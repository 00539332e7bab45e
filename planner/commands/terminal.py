"""What the commands that simulate show in the same way."""

import sys

WIDTH = 100


def show_progress(share: float) -> None:
    """A percentage on a terminal, which the end of the work wipes out."""
    if sys.stderr.isatty():
        print(f"\r{share:4.0%}" if share < 1 else "\r    \r", end="", file=sys.stderr, flush=True)
