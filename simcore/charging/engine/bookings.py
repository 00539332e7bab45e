"""A station's bookings."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from math import inf


@dataclass(slots=True)
class Slot:
    start_s: float
    end_s: float
    line: int


class Calendar:
    """One line for each port.

    Ports are alike, so a booking holds capacity and the vehicle takes whichever port is free.
    A line keeps its free gaps rather than its bookings: a long backlog is then one entry.
    """

    def __init__(self, ports: int) -> None:
        self._gaps = [([-inf], [inf]) for _ in range(ports)]
        """For each line, their starts and their ends."""

    def first_slot(self, from_s: float, length_s: float, until_s: float = inf) -> Slot:
        """The earliest slot from `from_s` on. One that would pass `until_s` ends there."""
        best_s, best_line = inf, 0
        for line, (starts, ends) in enumerate(self._gaps):
            if starts and starts[-1] <= from_s < ends[-1] == inf:  # Nothing is booked later.
                best_s, best_line = from_s, line
                break
            for gap in range(bisect_right(ends, from_s), len(ends)):
                start_s = starts[gap] if starts[gap] > from_s else from_s
                if start_s >= best_s:
                    break
                if start_s + length_s <= ends[gap] or until_s <= ends[gap]:
                    best_s, best_line = start_s, line
                    break
            if best_s == from_s:
                break
        end_s = best_s + length_s if best_s + length_s < until_s else until_s
        return Slot(best_s, end_s if end_s > best_s else best_s, best_line)

    def is_free(self, slot: Slot) -> bool:
        starts, ends = self._gaps[slot.line]
        gap = bisect_right(starts, slot.start_s) - 1
        return gap >= 0 and slot.end_s <= ends[gap]

    def booked_at(self, time_s: float) -> int:
        booked = 0
        for starts, ends in self._gaps:
            gap = bisect_right(starts, time_s) - 1
            booked += gap < 0 or time_s > ends[gap]
        return booked

    def book(self, slot: Slot) -> None:
        """Take whatever of a slot is free."""
        starts, ends = self._gaps[slot.line]
        first, last = bisect_right(ends, slot.start_s), bisect_left(starts, slot.end_s)
        if first < last and slot.start_s < slot.end_s:
            before_s, after_s = starts[first], ends[last - 1]
            del starts[first:last], ends[first:last]
            if slot.end_s < after_s:
                starts.insert(first, slot.end_s)
                ends.insert(first, after_s)
            if before_s < slot.start_s:
                starts.insert(first, before_s)
                ends.insert(first, slot.start_s)

    def cancel(self, slot: Slot) -> None:
        """Give a booked slot back."""
        start_s, end_s = slot.start_s, slot.end_s
        if start_s < end_s:
            starts, ends = self._gaps[slot.line]
            first, last = bisect_left(ends, start_s), bisect_right(starts, end_s)
            if first < last:
                start_s, end_s = min(start_s, starts[first]), max(end_s, ends[last - 1])
            starts[first:last], ends[first:last] = (start_s,), (end_s,)
