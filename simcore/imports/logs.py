"""Logs of what vehicles did: charging sessions, and trips."""

from datetime import datetime, time
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from simcore.arrays import Floats
from simcore.files.boxes import inside
from simcore.files.sessions import session_table
from simcore.files.tables.reader import Table, named_rows
from simcore.files.trips import trip_table
from simcore.imports.base import Source, bounds_of, chart, sketch
from simcore.imports.draft import Draft
from simcore.study import Json

_FASTEST_PORT_KW = 400


def _span(table: Table, field: str) -> Json:
    moments_s, zone = table.values[field][table.used], ZoneInfo(table.timezone or "UTC")
    return {
        f"{end}_{field}": datetime.fromtimestamp(moment_s, zone).isoformat()
        for end, moment_s in (("first", moments_s.min()), ("last", moments_s.max()))
    }


def _by_hour(table: Table, field: str) -> Json:
    """A wrong time zone shows here: people plug in and set off by day."""
    zone = table.timezone or "UTC"
    moments = pd.to_datetime(table.values[field][table.used], unit="s", utc=True).tz_convert(zone)
    counts = np.bincount(moments.hour, minlength=24)
    title = f"{field.capitalize()}s by hour of the day"
    return {"charts": [chart(title, f"Hour ({zone})", "rows", np.arange(24), rows=counts)]}


class Sessions(Source):
    label = "Charging sessions"
    studies = ("charging",)
    options = ("timezone", "port_kw")

    def read(self) -> None:
        self.log = self.take(session_table(self.path, self.table_settings, None))
        values, port_kw = self.log.values, self.settings.port_kw or _FASTEST_PORT_KW
        stay_h = np.where(self.log.used, values["departure"] - values["arrival"], np.nan) / 3600
        self.too_fast = self.log.row[values["energy"] / stay_h > port_kw].tolist()
        if self.too_fast:
            self.notes.append(
                f"{len(self.too_fast):,} sessions need more than {port_kw:g} kW for their whole "
                f"stay ({named_rows(self.too_fast)}). They are kept."
            )

    def totals(self) -> Json:
        log = self.log
        used = {name: values[log.used] for name, values in log.values.items()}
        return {
            "count": int(log.used.sum()),
            "energy_kwh": round(float(used["energy"].sum()), 6),
            "skipped_energy_kwh": round(float(np.nansum(log.values["energy"][~log.used])), 6),
            **_span(log, "arrival"),
            "without_departure": int(np.isnan(used["departure"]).sum()),
            "over_port_power": len(self.too_fast),
            **{f"{x}s": len(set(used[x]) - {""}) for x in ("vehicle", "charger", "station")},
        }

    def pictures(self) -> Json:
        return _by_hour(self.log, "arrival")

    def add_to(self, draft: Draft) -> None:
        earlier = draft.document.pop("sessions", None) or {}
        kept = {key: earlier[key] for key in ("demand_factor", "move_when_full") if key in earlier}
        if any([draft.document.pop("start", None), draft.document.pop("hours", None)]):
            draft.notes.append("The scenario now starts and ends with the log.")
        draft.document["sessions"] = self.attached_table(draft) | kept
        _adopt_zone(draft, self.log)
        if not (draft.document.get("fleets") or draft.document.get("sizing")):
            # A log's drivers cannot go elsewhere, so a wait that holds only overall gives some up.
            draft.set("sizing.target.each_station", True)


class Trips(Source):
    label = "Trips"
    studies = ("charging",)
    options = ("timezone", "fleet")

    def read(self) -> None:
        self.log = self.take(trip_table(self.path, self.table_settings, None))
        self.origins: Floats = self.log.values["origin"][self.log.used]

    def totals(self) -> Json:
        return {
            "count": len(self.origins),
            **_span(self.log, "departure"),
            "vehicles": len(set(self.log.values["vehicle"][self.log.used]) - {""}),
            "bounds": bounds_of(self.origins),
        }

    def pictures(self) -> Json:
        return sketch(self._central()) | _by_hour(self.log, "departure")

    def _central(self) -> Floats:
        """Without the few whose receiver put them far away."""
        (west, south), (east, north) = np.percentile(self.origins, [1, 99], 0, method="nearest")
        central: Floats = self.origins[inside(self.origins, (west, south, east, north))]
        return central if len(central) else self.origins

    def add_to(self, draft: Draft) -> None:
        fleet = draft.fleet(self.settings.fleet)
        fleet.pop("trips", None)
        fleet["trips"] = self.attached_table(draft)
        draft.places = self._central()
        _adopt_zone(draft, self.log)
        if not draft.document.get("sessions"):
            first = datetime.fromisoformat(_span(self.log, "departure")["first_departure"])
            draft.document["start"] = datetime.combine(first, time()).isoformat()
            draft.notes.append(f"The scenario starts on the log's first day, {first:%Y-%m-%d}.")


def _adopt_zone(draft: Draft, log: Table) -> None:
    if log.timezone and not draft.site.get("timezone"):
        draft.site["timezone"] = log.timezone
    elif not log.timezone:
        draft.notes.append(
            "The log names no time zone, so its days and hours are those of the site's clock, "
            "which is UTC unless the site has a time zone."
        )
