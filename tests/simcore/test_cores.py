import os
import sys

import pytest

import simcore
from simcore import cores
from simcore.cores import spread_over
from simcore.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(autouse=True)
def any_work_is_long(monkeypatch):
    monkeypatch.setattr(cores, "_WORTH_SPREADING_S", 0)


def test_the_first_item_is_done_here_and_the_rest_elsewhere_in_order():
    with spread_over(2, lambda n: (n * n, os.getpid())) as spread:
        squares, processes = zip(*spread(range(6)), strict=True)
    assert squares == (0, 1, 4, 9, 16, 25)
    assert [process == os.getpid() for process in processes] == [True] + [False] * 5


def test_a_workers_refusal_comes_through_whole():
    def work(n):
        if n == 3:
            raise InputError.at("hours", "too many")

    with pytest.raises(InputError, match=r"^hours: too many$"), spread_over(2, work) as spread:
        list(spread(range(6)))


@pytest.mark.parametrize(
    ("example", "algorithms"),
    [("helsinki-charging", ["nearest", "safe-ddpg"]), ("paper-corridor", ["shortest", "ea-td3"])],
)
def test_a_run_writes_the_same_tables_on_any_number_of_workers(example, algorithms):
    alone, shared = (
        simcore.simulate(example, algorithms, replications=4, workers=n).files() for n in (1, 2)
    )
    assert alone.pop("run.json") != shared.pop("run.json")  # It holds the timings.
    assert alone == shared
