"""The Shield's bounds along a guide: the rules, eased where the guide itself cannot keep them."""

import math

from simcore.escort.engine.margins import clearance_m, sight_margin_m, station_m
from simcore.escort.engine.world import STEP_S, World
from simcore.kernels import unchecked_kernel
from simcore.site.ground import ground_m
from simcore.site.vectors import place

EASE_M = 0.4
"""How far the drone may stray from a guide that is at its own limit."""


@unchecked_kernel
def set_bounds(world: World, first_step: int, last_step: int, is_scouting: bool) -> None:
    rules, t_s = world.rules, first_step * STEP_S
    for step in range(first_step, last_step + 1):
        row, vehicle = world.guide[step], world.drive[step]
        here = place(row)
        clear_m = clearance_m(world, here, here, rules.clearance_m + EASE_M, t_s) - EASE_M
        seen_m = sight_margin_m(world, here, step, rules.sight_m + EASE_M, t_s)
        height_m = row.z - ground_m(world.ground, row.x, row.y)
        lead_m, side_m = station_m(world, here, step)
        is_lost = vehicle.blind > 0 or seen_m <= 0
        row.takes_over = is_lost or (is_scouting and height_m < rules.floor_m - EASE_M)
        row.clearance_m = min(max(clear_m, rules.radius_m + EASE_M), rules.clearance_m)
        row.sight_m = -math.inf if is_lost else min(max(seen_m - EASE_M, seen_m / 2), rules.sight_m)
        row.floor_m = min(height_m - EASE_M, rules.floor_m) if is_scouting else rules.radius_m + 1
        row.ceiling_m = max(height_m + EASE_M, rules.ceiling_m)
        least_m = min(rules.lead_m / 3, rules.reach_m - vehicle.progress_m)
        row.least_lead_m, row.most_lead_m, row.side_m = least_m, 2 * rules.lead_m, rules.side_m
        if rules.look_ahead_steps or row.takes_over:
            row.least_lead_m = min(least_m, lead_m - 2 * EASE_M)
            row.most_lead_m = max(2 * rules.lead_m, lead_m + 2 * EASE_M)
            row.side_m = max(rules.side_m, side_m + 2 * EASE_M)
        else:
            row.sight_m, row.clearance_m = rules.sight_m, rules.clearance_m
        if not is_scouting:
            row.least_lead_m, row.most_lead_m = -math.inf, math.inf
        if not rules.look_ahead_steps and not vehicle.blind and height_m >= rules.floor_m - EASE_M:
            # The paper's Shield finds its own way back into sight.
            row.takes_over, row.sight_m = False, rules.sight_m
