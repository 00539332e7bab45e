"""Vehicle types, and the built-in catalogue."""

from functools import cache
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import AfterValidator, Discriminator, Field, Tag, model_validator

from simcore.energy.battery import Battery
from simcore.energy.car import Car
from simcore.flight.aircraft import Aircraft, AircraftPreset
from simcore.schema import Settings, setting

Medium = Literal["road", "air"]
RoadPreset = Literal["car", "van", "bus", "truck"]

DRONE_C_RATE = 2
FASTEST_AC_KW = 22.0

# Round figures, typical of each class and of no one model. The car's are the fields' defaults.
_HEAVY = {
    "rolling_resistance": 0.007,
    "wheel_radius_m": 0.48,
    "battery_voltage_v": 700,
    "battery_resistance_ohm": 0.06,
}
CATALOGUE: dict[str, dict[str, Any]] = {
    "car": {},
    "van": {
        "battery_kwh": 75,
        "max_charge_kw": 110,
        "mass_kg": 2900,
        "frontal_area_m2": 4.6,
        "drag_coefficient": 0.35,
        "auxiliary_w": 700,
        "wheel_radius_m": 0.35,
        "gear_ratio": 11,
        "motor": {"peak_power_kw": 160, "peak_torque_nm": 400},
    },
    "bus": {
        **_HEAVY,
        "battery_kwh": 400,
        "max_charge_kw": 200,
        "mass_kg": 16_000,
        "frontal_area_m2": 8,
        "drag_coefficient": 0.65,
        "auxiliary_w": 5000,
        "heating_w_per_c": 600,
        "gear_ratio": 20,
        "motor": {"peak_power_kw": 300, "peak_torque_nm": 1100, "top_speed_rpm": 11_000},
    },
    "truck": {
        **_HEAVY,
        "battery_kwh": 450,
        "max_charge_kw": 300,
        "mass_kg": 22_000,
        "frontal_area_m2": 9.5,
        "drag_coefficient": 0.6,
        "auxiliary_w": 2500,
        "heating_w_per_c": 200,
        "gear_ratio": 18,
        "motor": {"peak_power_kw": 450, "peak_torque_nm": 1700, "top_speed_rpm": 11_000},
    },
}


CurvePoint = tuple[
    Annotated[float, Field(ge=0, le=1, title="SoC")],
    Annotated[float, Field(ge=0, le=5000, title="Power (kW)")],
]


def _rising(curve: tuple[CurvePoint, ...]) -> tuple[CurvePoint, ...]:
    if any(low[0] >= high[0] for low, high in pairwise(curve)):
        raise ValueError("should be in order of rising SoC")
    if any(power_kw == 0 and (soc < 1 or len(curve) == 1) for soc, power_kw in curve):
        raise ValueError("should accept some power until the battery is full")
    return curve


class _Chargeable(Settings):
    """How a battery accepts power."""

    battery_kwh: float
    max_charge_kw: float | None
    taper_soc: float = setting(
        0.8, title="Taper from", help="Above this SoC its power falls to zero.", gt=0, lt=1
    )
    charge_curve: Annotated[tuple[CurvePoint, ...], AfterValidator(_rising)] = setting(
        (),
        title="Charge curve",
        help="Measured [SoC, kW] points, in place of the charging power and taper.",
        max_length=200,
        advanced=True,
    )

    def battery(self) -> Battery:
        if not self.charge_curve:
            power_kw = self.max_charge_kw or DRONE_C_RATE * self.battery_kwh
            return Battery.two_stage(self.battery_kwh, power_kw, self.taper_soc)
        points = {0.0: self.charge_curve[0][1], 1.0: self.charge_curve[-1][1]} | dict(
            self.charge_curve
        )
        return Battery(self.battery_kwh, tuple(sorted(points.items())))


class _RoadBattery(_Chargeable):
    like: RoadPreset = setting(
        "car", title="Based on", help="Gives the values left out.", presets=CATALOGUE
    )
    battery_kwh: float = setting(
        60, title="Battery", help="Usable capacity.", unit="kWh", ge=0.01, le=5000
    )
    max_charge_kw: float = setting(
        120, title="Charging power", help="The most that it accepts.", unit="kW", ge=0.01, le=5000
    )


class RoadVehicle(Car, _RoadBattery):
    """A road vehicle of your own. What it leaves out comes from the one that it is like."""

    medium: ClassVar[Medium] = "road"

    max_ac_kw: float | None = setting(
        None,
        title="On-board charger",
        help=f"The most that it takes at cabled ports of up to {FASTEST_AC_KW:g} kW.",
        unit="kW",
        ge=0.01,
        le=5000,
        advanced=True,
    )
    heating_w_per_c: float = setting(
        120,
        title="Heating",
        help="For each degree below 15 °C.",
        unit="W/°C",
        ge=0,
        le=10_000,
        advanced=True,
    )
    consumption_kwh_100km: float | None = setting(
        None,
        title="Rated consumption",
        help="Scales its energy use to this figure on mixed roads.",
        unit="kWh/100 km",
        gt=0,
        le=1000,
        advanced=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _fill_from_catalogue(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        preset = CATALOGUE.get(str(given.get("like")), {})
        if isinstance(given.get("motor"), dict):
            given = {**given, "motor": {**preset.get("motor", {}), **given["motor"]}}
        return {**preset, **given}


class Drone(_Chargeable, Aircraft):
    """A drone of your own. What it leaves out comes from the one that it is like."""

    medium: ClassVar[Medium] = "air"

    battery_kwh: float = setting(
        0.6, title="Battery", help="Usable capacity.", unit="kWh", ge=1e-4, le=5000
    )
    max_charge_kw: float | None = setting(
        None,
        title="Charging power",
        help=f"The most that it accepts; by default {DRONE_C_RATE} kW for each kWh.",
        unit="kW",
        ge=1e-4,
        le=5000,
    )


def _form(given: object) -> str:
    if isinstance(given, str):
        return "preset"
    like = given.get("like") if isinstance(given, dict) else getattr(given, "like", None)
    return "drone" if like in get_args(AircraftPreset) else "road"


def _preset_or_own(given: object) -> str:
    return "preset" if isinstance(given, str) else "own"


RoadChoice = Annotated[
    Annotated[RoadPreset, Tag("preset")] | Annotated[RoadVehicle, Tag("own")],
    Discriminator(_preset_or_own),
]
DroneChoice = Annotated[
    Annotated[AircraftPreset, Tag("preset")] | Annotated[Drone, Tag("own")],
    Discriminator(_preset_or_own),
]
Vehicle = Annotated[
    Annotated[Literal[RoadPreset, AircraftPreset], Tag("preset")]
    | Annotated[RoadVehicle, Tag("road")]
    | Annotated[Drone, Tag("drone")],
    Discriminator(_form),
]


def vehicle_type(vehicle: str | RoadVehicle | Drone) -> RoadVehicle | Drone:
    return _preset(vehicle) if isinstance(vehicle, str) else vehicle


@cache
def _preset(name: str) -> RoadVehicle | Drone:
    return (RoadVehicle if name in CATALOGUE else Drone).model_validate({"like": name})
