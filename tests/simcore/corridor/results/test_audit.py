from dataclasses import replace

import pytest

from simcore.corridor.results.audit import audit

SITE = {
    "obstacles": [{"at_m": [0, 0], "size_m": [60, 60], "height_m": 300}],
    "zones": [{"at_m": [0, 900], "radius_m": 20}],
}


def at(column, value, rows=slice(40, 41)):
    def tamper(log):
        log[rows, column] = value

    return tamper


def cheaper(log):
    log[:, 4] /= 2


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (at(2, 0, slice(None)), "too near obstacle 1"),
        (at(2, 900, slice(None)), "too near no-fly zone 1"),
        (at(3, 130), "over the ceiling"),
        (at(3, 25), "under the floor"),
        (at(1, 490, slice(-1, None)), "short of its goal"),
        (at(4, 0), "gains charge"),
        (at(2, 500), "airspeed"),
        (cheaper, "costs less"),
    ],
)
def test_the_audit_finds_a_log_that_was_tampered_with(fly, tamper, fault):
    outcome = fly("shortest", site=SITE)
    log = outcome.flight.log.copy()
    tamper(log)
    assert fault in " ".join(audit(replace(outcome.flight, log=log), outcome.wind))
