"""Compiling the simulators in the background, after an install or upgrade."""

import os
import subprocess
import threading

from filelock import FileLock

from planner.children import python_calling
from planner.home import open_home
from simcore.compiling import NOTICE, on_compiling
from simcore.precompile import is_compiled, precompile


def compile_in_background() -> None:
    """Does nothing where all is compiled. What it prints goes to this process's output."""
    if not is_compiled():
        command = python_calling(f"{__name__}:_compile")
        compiler = subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0)
        threading.Thread(target=compiler.wait, name="compiler", daemon=True).start()


def _compile() -> None:
    os.nice(10)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    compile_aloud()


def compile_aloud() -> None:
    told = threading.Event()

    def tell() -> None:
        told.set()
        print(NOTICE, "Work that is started meanwhile may wait.", flush=True)

    # Of the servers and workers that share a data folder, the first compiles for all.
    with FileLock(open_home() / "compiler.lock"), on_compiling(tell):
        precompile()
    if told.is_set():
        print("The simulator is compiled.", flush=True)


def _end_with_the_parent() -> None:
    """However the parent ends, its end of the pipe closes."""
    os.read(0, 1)
    os._exit(0)
