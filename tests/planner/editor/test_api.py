import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from planner.library import load_examples
from planner.models import Blob, Site


def post(api, path, body):
    return api.post(f"/api/v1/scenarios/{path}/", body, format="json")


def figures(answer):
    return {figure["name"]: figure["value"] for figure in answer.json()["figures"]}


def places(answer):
    return [problem["where"] for problem in answer.json()["problems"]]


@pytest.mark.parametrize(
    ("kind", "missing"),
    [("charging", "fleets.0"), ("corridor", "route"), ("escort", "ground_route")],
)
def test_a_blank_scenario_has_a_map_and_says_what_it_lacks(api, kind, missing):
    blank = post(api, "blank", {"kind": kind, "name": "Mine"}).json()
    assert api.get(f"/scenarios/{blank['id']}/").status_code == 200
    assert post(api, f"{blank['id']}/draft-map", {}).json()["origin"] == [24.9414, 60.171]
    assert places(post(api, f"{blank['id']}/preview", {})) == [missing]
    assert places(api.post("/api/v1/runs/", {"scenario": blank["id"]}, format="json")) == [missing]


def test_a_blank_scenario_on_the_sample_city_keeps_that_citys_clock(api):
    load_examples()
    body = {"kind": "charging", "site": Site.objects.get().pk, "timezone": "Asia/Tokyo"}
    blank = post(api, "blank", body).json()
    assert blank["document"]["site"]["timezone"] == "Europe/Helsinki"
    assert blank["files"] == ["helsinki.osm.pbf"]


def test_a_preview_follows_an_edit_and_stores_nothing(api, scenario, document):
    # Of three cars on two ports, one waits an hour.
    assert figures(post(api, f"{scenario.pk}/preview", {}))["wait_mean_min"] == pytest.approx(20)
    document["stations"][0]["ports"] = 3
    edited = figures(post(api, f"{scenario.pk}/preview", {"document": document}))
    assert (edited["wait_mean_min"], edited["peak_kw"]) == (0, 150)
    scenario.refresh_from_db()
    assert scenario.document["stations"][0]["ports"] == 2


def test_a_preview_reads_a_new_file_only_if_it_is_sent(api, scenario, document):
    document["sessions"]["file"] = "june.csv"
    assert places(post(api, f"{scenario.pk}/preview", {"document": document})) == ["june.csv"]
    parts = {
        "scenario": SimpleUploadedFile("scenario.json", json.dumps(document).encode()),
        "files": SimpleUploadedFile("june.csv", b"arrival,energy_kwh\n2025-06-13 08:00,5\n"),
    }
    assert figures(api.post(f"/api/v1/scenarios/{scenario.pk}/preview/", parts))["requests"] == 1
    assert Blob.objects.count() == 1


def test_the_map_follows_a_site_that_is_not_saved(api, scenario):
    def drawn(**site):
        body = {"document": {"kind": "charging", "site": site, "stations": [{"at": [10, 0]}]}}
        return post(api, f"{scenario.pk}/draft-map", body)

    assert drawn().status_code == 204
    assert drawn(grid={}).json()["origin"] == [10, 0]
    assert places(drawn(grid={"rows": 1})) == ["site.grid.rows"]
    assert places(drawn(file="elsewhere.osm")) == ["elsewhere.osm"]
