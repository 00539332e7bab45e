"""The energy models against flight logs and a car's published figures."""

from benchmarks.meter import Rows
from benchmarks.places import DATA
from simcore.imports.inspection import inspect_file

# The 2019 Hyundai Kona Electric, 64 kWh: 132 and 108 MPGe on its EPA label, and 470 km in Europe.
# A label is taken to be 0.7 of the test's result, and 88% of the energy to reach the battery.
_LABEL_KWH_100KM = 33.705 / 1.609344 * 100 * 0.7 * 0.88
_PUBLISHED_KWH_100KM = {
    "udds": _LABEL_KWH_100KM / 132,
    "hwfet": _LABEL_KWH_100KM / 108,
    "wltc_3b": 100 * 64 / 470,
}


def calibration() -> Rows:
    """Aircraft calibrated on the AMOVFLY logs; of several logs, each is left out in turn."""
    anemometer = {"columns": {"airspeed": "wind_speed"}, "units": {"airspeed": "m/s"}}
    for label, pattern, settings in (
        ("One airframe, unloaded", "*UavY_P0*", {}),
        ("The same, with its anemometer", "*UavY_P0*", anemometer),
        ("Varying height and speed", "*UavR*", {}),
        ("Varying speed, loaded", "*P200*", {}),
    ):
        for check in inspect_file(sorted(DATA.glob(f"flightlogs/{pattern}")), settings)["checks"]:
            yield {"logs": label, **check}


def drive_cycles() -> Rows:
    """The `car` preset against a Kona Electric's published consumption."""
    for name, published in _PUBLISHED_KWH_100KM.items():
        used = inspect_file(DATA / "vehicles" / f"{name}.csv")["consumption_kwh_100km"]["car"]
        over_pct = 100 * (used / published - 1)
        yield {"cycle": name, "kwh_100km": used, "published": published, "over_pct": over_pct}
