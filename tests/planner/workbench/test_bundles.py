import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from planner.library import load_examples
from planner.models import Blob, Scenario
from simcore.scenarios import load_scenario


def send(client, content):
    return client.post("/api/v1/scenarios/import/", {"file": SimpleUploadedFile("a.zip", content)})


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_an_export_holds_its_site_and_opens_where_nothing_of_it_is_stored(api, tmp_path):
    load_examples()
    example = Scenario.objects.get(example="helsinki-charging")
    site = example.site.blob.content
    bundle = api.get(f"/api/v1/scenarios/{example.pk}/export/").getvalue()
    zipfile.ZipFile(io.BytesIO(bundle)).extractall(tmp_path)
    unpacked, files = load_scenario(tmp_path / "scenario.json")
    assert files(unpacked.site.file).read_bytes() == site

    type(example.site).objects.all().delete()
    Scenario.objects.all().delete()
    Blob.discard_unused()
    imported = Scenario.objects.get(pk=send(api, bundle).json()["id"])
    assert imported.site.blob.content == site
    assert imported.document | {"site": None} == example.document | {"site": None}


def test_a_name_cannot_steer_the_download(api, post, scenario):
    post(f"scenarios/{scenario.pk}/rename", {"name": '../a"; b/=c'})
    response = api.get(f"/api/v1/scenarios/{scenario.pk}/export/")
    assert response["Content-Disposition"] == 'attachment; filename="a__ b _c.zip"'
    response.close()


@pytest.mark.parametrize(
    ("folder", "log", "raw"),
    [
        ("Depot/", "lög.csv", None),
        ("Depot/", "lo\N{COMBINING DIAERESIS}g.csv", None),
        ("Depot\\", "lög.csv", None),
        ("Depot/", "l##g.csv", "ö".encode()),
        ("Depot/", "l#g.csv", "ö".encode("cp437")),
    ],
)
def test_an_export_that_was_zipped_again_on_any_system_opens(
    api, document, log_csv, folder, log, raw
):
    document["sessions"]["file"] = "lög.csv"
    content = zipped({f"{folder}scenario.json": json.dumps(document), folder + log: log_csv})
    if raw:  # zipfile itself writes no such name without marking it as UTF-8.
        content = content.replace(log.encode(), b"l" + raw + b"g.csv")
    assert send(api, content).json()["files"] == ["lög.csv"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda members: zipped(members)[:-30], "no readable zip"),
        (lambda members: zipped(members).replace(b"PK\x03\x04", b"PK??"), "no readable zip"),
        (lambda members: zipped({"log.csv": ""}), "holds no scenario.json"),
        (lambda members: zipped({"scenario.json": members["scenario.json"]}), "not in a.zip"),
        (lambda members: zipped(members | {"log.csv": bytes(60_000_000)}), "over the limit"),
    ],
)
def test_a_bad_zip_is_refused_and_leaves_nothing(api, document, log_csv, damage, message):
    response = send(api, damage({"scenario.json": json.dumps(document), "log.csv": log_csv}))
    assert (response.status_code, Blob.objects.count()) == (400, 0)
    assert message in response.json()["problems"][0]["message"]
