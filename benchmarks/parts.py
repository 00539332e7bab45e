"""The parts of the benchmark by name, and what each needs."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from benchmarks.meter import Rows
from benchmarks.places import DATA


class Part(NamedTuple):
    function: str
    """As `module:name` within this package. A part is imported only in the process that runs it."""
    peer: str = ""
    needs_data: bool = False

    def load(self) -> Callable[..., Rows]:
        module, _, name = self.function.partition(":")
        function: Callable[..., Rows] = getattr(import_module(f"benchmarks.{module}"), name)
        return function

    def lacks(self) -> str:
        if self.peer and not find_spec(self.peer):
            return f"{self.peer} is absent; install benchmarks/requirements.txt"
        if self.needs_data and not DATA.is_dir():
            return f"there is no public data in {DATA}; set AIRGROUND_TEST_DATA"
        return ""


_OnData = partial(Part, needs_data=True)

INTERFACES = {
    "command-line": Part("interfaces.command_line:command_line"),
    "api": Part("interfaces.api:api"),
    "browser": Part("interfaces.browser:browser"),
}
PEERS = {
    "acn-sim": Part("peers.acn_sim:acn_sim", "acnportal"),
    "sumo": Part("peers.sumo:sumo", "sumo"),
    "ompl": _OnData("peers.ompl:ompl", "ompl"),
    "shield": Part("peers.numpy_shield:shield"),
    "stable-baselines": Part("peers.stable_baselines:stable_baselines", "stable_baselines3"),
}
SPEED = {
    "start": Part("start:start"),
    "examples": Part("examples:examples"),
    **INTERFACES,
    "large": _OnData("large:large"),
    "pages": Part("pages:pages"),
    "server": Part("server:server"),
    "server-scaled": Part("server:scaled_server"),
    **PEERS,
}
QUALITY = {
    "schedulers": Part("quality.charging:schedulers"),
    "corridor-bound": Part("quality.corridor:corridor_bound"),
    "corridor-missions": _OnData("quality.corridor:corridor_missions"),
    "corridor-policies": _OnData("quality.policies:corridor_policies"),
    "escort-floor": _OnData("quality.escort:escort_floor"),
    "escort-missions": _OnData("quality.escort:escort_missions"),
    "escort-policies": _OnData("quality.policies:escort_policies"),
    "calibration": _OnData("quality.energy:calibration"),
    "drive-cycles": _OnData("quality.energy:drive_cycles"),
}
PARTS = SPEED | QUALITY
GROUPS = {"speed": SPEED, "interfaces": INTERFACES, "peers": PEERS, "quality": QUALITY}
