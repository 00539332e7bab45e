"""Checks a replication's records against the scenario. It shares no decision with the simulator."""

from simcore.charging.results.audit import accounts, stations, vehicles
from simcore.charging.results.records import Records
from simcore.charging.scenario import ChargingScenario
from simcore.period import Period


def audit(scenario: ChargingScenario, period: Period, records: Records) -> list[str]:
    """One sentence for each time that a rule is broken."""
    return [
        *accounts.outcomes(records),
        *accounts.energy(scenario, records),
        *accounts.handshakes(scenario, records),
        *stations.ports(scenario, records),
        *stations.power(scenario, records),
        *stations.downtime(scenario, period, records),
        *stations.plant(scenario, records),
        *stations.pads(scenario, records),
        *vehicles.lives(records),
        *vehicles.donors(scenario, records),
    ]
