"""A course in one replication's wind, ready to be flown by any controller."""

from functools import cached_property

import numpy as np

from simcore.arrays import Bools, Floats
from simcore.escort.course import Course
from simcore.escort.engine.motion import within_envelope
from simcore.escort.engine.step import measure
from simcore.escort.engine.world import LOG, STEP_S
from simcore.escort.guide.guides import guides_for
from simcore.escort.scenario import DISTURBANCES
from simcore.site.wind import draw_wind, winds_at
from simcore.site.wind_settings import WindSettings
from simcore.streams import Streams

MOST_PICKUP_S = 30.0
"""The most that is excused on either side of a blind stretch, or at a start out of sight."""
_SETTLING_S = 1.0


class Mission:
    """Its guide is planned once, over the whole route, from the forecast and the known map."""

    def __init__(self, course: Course, streams: Streams) -> None:
        self.course, self.last_step = course, len(course.drive) - 1
        self.streams = streams
        """For a controller that draws at random."""
        settings = course.scenario.wind or WindSettings(
            speed_m_s=DISTURBANCES[course.scenario.disturbance].wind_m_s,
            from_deg=streams.of("wind", "side").uniform(0, 360),
            shear_exponent=0,
        )
        self.wind, log = draw_wind(settings, streams), np.zeros(1, LOG)
        self.first_row = row = self._hovering(log)
        self.guides = guides_for(course, settings, (row["vx"], row["vy"], row["vz"]))
        self.forecast, self.guide = self.guides.forecast, self.guides.usual
        measure(course.world(self.wind, self.forecast, self.guide, log), 0, tuple(course.start))

    def _hovering(self, log: np.ndarray) -> np.void:
        course = self.course
        row: np.void = log[0]
        row["x"], row["y"], row["z"] = course.start
        row["soc"] = course.scenario.battery.start_soc
        self.steady(row, np.zeros(3), 0)
        return row

    def steady(self, row: np.void, velocity: Floats, step: int) -> None:
        """Makes a `LOG` row that of a drone that has long held this velocity in the wind there."""
        height_m = row["z"] - self.course.site.ground_m([row["x"], row["y"]])[0]
        wind = winds_at(self.wind, [row["x"], row["y"], height_m], step * STEP_S)[0]
        flown = np.array(within_envelope(self.course.rules, tuple(velocity), tuple(wind)))
        vectors = {"v": flown, "safe_": flown, "wind_": wind, "air_": flown - wind}
        for name, vector in vectors.items():
            row[f"{name}x"], row[f"{name}y"], row[f"{name}z"] = vector

    @cached_property
    def blind(self) -> Bools:
        """At each step: no drone could see the vehicle, or the guide is on its way to the exit."""
        return self._with_pickups(self.course.drive["blind"] > 0)

    @cached_property
    def excused(self) -> Bools:
        """`blind`, and the time that the guide takes to find a vehicle hidden at the start."""
        hidden = np.zeros(len(self.guide), dtype=bool)
        hidden[0] = self.first_row["sight_m"] < 0
        return self.blind | self._with_pickups(hidden)

    def _with_pickups(self, hidden: Bools) -> Bools:
        from scipy.ndimage import binary_dilation

        settling, most = round(_SETTLING_S / STEP_S), round(MOST_PICKUP_S / STEP_S)
        lost = binary_dilation(hidden | (self.guide["sight_m"] < 0), iterations=settling)
        grown: Bools = binary_dilation(hidden, iterations=most, mask=lost)
        return grown
