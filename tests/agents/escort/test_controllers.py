from agents.escort.controllers import SacShield
from tests.simcore.escort.builders import run


def test_a_policy_takes_off_again_after_a_battery_stop():
    battery = {"start_soc": 0.23, "swap_s": 5}
    figures = run(SacShield, ground_route_m=[[0, 0], [900, 0]], battery=battery).metrics()
    assert (figures["landings"], figures["success"]) == (1, 1)
