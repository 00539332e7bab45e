import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from planner.apart import apart, in_residence
from simcore.compiling import NOTICE
from simcore.errors import InputError, Problem, refuse
from tests.processes import wait_for


def test_the_call_is_made_in_another_process():
    assert apart(os.getppid) == os.getpid()


def test_a_refusal_comes_through():
    with pytest.raises(InputError, match="town: is empty"):
        apart(refuse, [Problem("town", "is empty")])


def test_a_reader_that_is_killed_leaves_the_server_standing():
    with pytest.raises(InputError, match="damaged or too large"):
        apart(signal.raise_signal, signal.SIGKILL)


def test_a_resident_process_is_used_again_and_replaced_when_it_hangs(monkeypatch):
    first = in_residence(os.getpid)
    assert in_residence(os.getpid) == first != os.getpid()
    with monkeypatch.context() as patch, pytest.raises(InputError, match="quickly"):  # noqa: PT012
        patch.setattr("planner.apart.RESIDENT_TIME_LIMIT_S", 0.1)
        in_residence(time.sleep, 60)
    assert in_residence(os.getpid) != first


def test_the_server_says_that_a_preview_waits_for_the_compiler(client, db, tmp_path):
    os.mkfifo(gate := tmp_path / "gate")
    compiling = f"from simcore.compiling import announce; announce(); open({str(gate)!r}).read()"
    with ThreadPoolExecutor() as pool:
        preview = pool.submit(in_residence, exec, compiling, {})
        try:
            assert wait_for(lambda: client.get("/health").json()["notice"]) == NOTICE
        finally:
            gate.write_text("")
        preview.result()
    assert client.get("/health").json()["notice"] == ""
