"""One step of a flight. All that it records comes from the executed velocity."""

from simcore.escort.engine.foresight import outset_at, towards_guide
from simcore.escort.engine.margins import on_route, sight_margin_m, station_m
from simcore.escort.engine.motion import flight_power_w, respond, within_envelope
from simcore.escort.engine.shield import shield
from simcore.escort.engine.world import FAR_M, STEP_S, Phase, World
from simcore.kernels import unchecked_kernel
from simcore.site.clearance import segment_clearance
from simcore.site.ground import ground_clearance, ground_m
from simcore.site.vectors import STILL, Point, distance_m, minus, place, plus
from simcore.site.wind import wind_at

WIND_MEMORY_S = 1.0
"""The autopilot steers against the wind of about the last second, so gusts still push it."""


@unchecked_kernel
def advance(world: World, step: int, desired: Point) -> tuple[int, float, float]:
    """Writes the next row of the log. Returns its verdict, clearance and state of charge."""
    rules, log, t_s = world.rules, world.log, step * STEP_S
    now, then = log[step], log[step + 1]
    outset = outset_at(world, step)
    asked = within_envelope(rules, desired, outset.wind)
    wanted = asked
    if world.guide[min(outset.step, len(log) - 1)].takes_over:
        wanted = towards_guide(rules, world.guide, outset.position, outset.step)
        wanted = within_envelope(rules, wanted, outset.wind)
    safe, verdict = shield(world, step, wanted, outset)
    then.safe_x, then.safe_y, then.safe_z = safe
    then.intervention_m_s, then.verdict = distance_m(safe, asked), verdict
    then.phase = Phase.SCOUTING.value if now.phase == Phase.DOCKED.value else now.phase

    due = log[max(step + 1 - rules.delay_steps, 0)]
    before = (now.air_x, now.air_y, now.air_z)
    # The wind has changed since that command was sent.
    command = within_envelope(rules, (due.safe_x, due.safe_y, due.safe_z), outset.wind)
    air = respond(rules, before, minus(command, outset.wind))
    wind = wind_at(world.wind, now.x, now.y, now.height_m, t_s)
    velocity = plus(air, wind, 1.0)
    position = plus(place(now), velocity, STEP_S)
    felt = plus(outset.wind, minus(wind, outset.wind), STEP_S / WIND_MEMORY_S)
    then.x, then.y, then.z = position
    then.vx, then.vy, then.vz = velocity
    then.air_x, then.air_y, then.air_z = air
    then.wind_x, then.wind_y, then.wind_z = felt

    acceleration = plus(STILL, minus(air, before), 1 / STEP_S)
    then.power_w = flight_power_w(world.craft, rules.power_model, air, acceleration)
    then.soc = now.soc - then.power_w * STEP_S / rules.battery_j
    measure(world, step + 1, place(now))
    return verdict, then.clearance_m, then.soc


@unchecked_kernel
def measure(world: World, step: int, came_from: Point) -> None:
    """Fills in what follows from a row's position."""
    row, t_s = world.log[step], step * STEP_S
    position = place(row)
    row.height_m = row.z - ground_m(world.ground, row.x, row.y)
    row.lead_m, row.side_m = station_m(world, position, step)
    row.sight_m = sight_margin_m(world, position, step, FAR_M, t_s)
    at_pad = (
        row.phase == Phase.RETURNING.value or world.guide[step].floor_m < world.rules.clearance_m
    )
    below_m = FAR_M if at_pad else ground_clearance(world.ground, came_from, position, FAR_M)
    row.clearance_m = segment_clearance(world.solids, came_from, position, below_m, t_s)[0]


@unchecked_kernel
def reference(world: World, step: int) -> Point:
    """The paper's (7) along the route, at the scenario's height."""
    rules = world.rules
    along_m = min(world.drive[step].progress_m + rules.lead_m, rules.reach_m)
    x, y, _, _ = on_route(world.route, along_m)
    return x, y, ground_m(world.ground, x, y) + rules.height_m


@unchecked_kernel
def along_guide(world: World, step: int) -> Point:
    """The command that flies the guide."""
    outset = outset_at(world, step)
    return towards_guide(world.rules, world.guide, outset.position, outset.step)


@unchecked_kernel
def chase(world: World, step: int, speed_m_s: float) -> Point:
    """The paper's baselines: at one speed while behind the reference, else hover.

    It steers for the route a little ahead of itself, so that it turns where the route does.
    """
    rules, now, progress_m = world.rules, world.log[step], world.drive[step].progress_m
    up_m_s = rules.height_m - now.height_m
    wanted_m = min(progress_m + rules.lead_m, rules.reach_m)
    if progress_m + now.lead_m >= wanted_m:
        return 0.0, 0.0, up_m_s
    x, y, _, _ = on_route(world.route, progress_m + now.lead_m + speed_m_s)
    share = speed_m_s / (distance_m((x, y, 0.0), (now.x, now.y, 0.0)) + 1e-9)
    return share * (x - now.x), share * (y - now.y), up_m_s
