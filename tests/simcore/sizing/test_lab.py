import copy

import pytest

from simcore.scenarios import example_names, load_scenario
from simcore.sizing.lab import Lab
from simcore.sizing.service import StationService, figures_of

CHARGING = [name for name in example_names() if load_scenario(name)[0].kind == "charging"]


def service(reading):
    stations = [StationService(**each, limit_min=5) for each in reading["stations"]]
    return figures_of(stations, reading["metrics"])


@pytest.mark.parametrize("example", CHARGING)
def test_a_reused_model_gives_what_a_new_one_gives(example):
    scenario, files = load_scenario(example)
    document = scenario.model_dump(mode="json") | {"hours": 16}
    resized = copy.deepcopy(document)
    for station in resized["stations"]:
        station["ports"] += 1
        station |= {"grid_limit_kw": 40} if station.get("grid_limit_kw") else {}
    lab = Lab(files, "nearest", 0)
    (before,), (reused,), (new,) = (
        lab.fill({"document": own, "replications": [0], "whole": whole})["readings"]
        for own, whole in ((document, False), (resized, False), (resized, True))
    )
    assert service(reused) == pytest.approx(service(new), nan_ok=True)
    assert service(reused) != pytest.approx(service(before), nan_ok=True)
    assert reused["violations"] == []
