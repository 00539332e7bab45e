import subprocess
import sys

import pytest

from simcore.compiling import NOTICE
from tests.processes import ROOT

KERNEL = (
    "from simcore.kernels import kernel\n{imports}\n@kernel\ndef {name}():\n    return {value}\n"
)


@pytest.fixture
def package(tmp_path):
    """`outer` calls `inner` of another file, which returns the constant of a third."""
    folder = tmp_path / "toy"
    folder.mkdir()
    sources = {
        "constant": "VALUE = 1\n",
        "inner": KERNEL.format(
            imports="from toy.constant import VALUE", name="inner", value="VALUE"
        ),
        "outer": KERNEL.format(
            imports="from toy.inner import inner", name="outer", value="inner()"
        ),
    }
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source)
    return folder


def call(package, code="print(outer())"):
    program = f"import sys; sys.path[:0] = sys.argv[1:]\nfrom toy.outer import outer\n{code}"
    command = [sys.executable, "-B", "-c", program, package.parent, ROOT]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, done.stderr


def test_it_compiles_with_one_notice_and_again_only_when_any_source_changes(package):
    assert call(package) == ("1\n", f"{NOTICE}\n")
    assert call(package) == ("1\n", "")
    (package / "constant.py").write_text("VALUE = 22\n")
    assert call(package) == ("22\n", f"{NOTICE}\n")


def test_a_listener_is_told_once_in_place_of_the_log(package):
    code = "from simcore.compiling import *\nwith on_compiling(lambda: print('told')): outer()"
    assert call(package, code) == ("told\n", "")


def test_the_work_clock_stands_still_while_it_compiles(package):
    code = """
from time import process_time
from simcore.compiling import work_time_s
before = process_time(), work_time_s()
outer()
print((work_time_s() - before[1]) / (process_time() - before[0]))"""
    assert 0 <= float(call(package, code)[0]) < 0.5
