from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from agents.learned import shipped
from agents.settings import Shape
from planner.jobs import ledger
from planner.jobs.execution import execute
from planner.jobs.work import Work
from planner.models import Job
from planner.training.models import Policy
from planner.training.policies import weights_in
from tests.processes import wait_for

ESCORT = {"kind": "escort", "name": "Yard", "ground_route_m": [[0, 0], [40, 0]]}


@pytest.fixture
def escort(upload):
    return upload(ESCORT, {}).json()["id"]


@pytest.fixture
def training(api, escort):
    order = {"algorithm": "sac-shield", "scenario": escort, "steps": 200, "from_shipped": True}
    return api.post("/api/v1/trainings/", order, format="json").json()


def send(api, content, **fields):
    file = SimpleUploadedFile("sent.safetensors", content)
    return api.post("/api/v1/policies/", {"file": file, **fields})


def run_with(api, scenario, *algorithms):
    order = {"scenario": scenario, "algorithms": algorithms}
    run = api.post("/api/v1/runs/", order, format="json").json()
    execute(run["id"], "worker")
    return api.get(f"/api/v1/runs/{run['id']}/").json()


def test_a_training_waits_in_its_own_queue_and_its_policy_joins_the_algorithms(
    api, training, escort
):
    assert training["queue"] == Job.Queue.TRAINING
    execute(training["id"], "worker")

    frames = api.get(f"/api/v1/trainings/{training['id']}/frames/").json()
    assert [frame["steps"] for frame in frames if frame["type"] == "training"] == [0, 200, 200]
    run = run_with(api, escort, "vme", "my-sac-shield")
    assert (run["state"], run["overview"]["algorithms"]) == ("done", ["vme", "my-sac-shield"])


def test_a_cancelled_training_makes_no_policy_and_resumes_where_it_was(api, training, monkeypatch):
    save, resume = Work.save_checkpoint, f"/api/v1/trainings/{training['id']}/resume/"
    assert api.post(resume).status_code == 400

    def cancel_after_the_steps(work, content):
        save(work, content)
        if weights_in(content, "").card.steps:
            ledger.cancel(work.job.pk)
            # The flag is read at intervals, within one of which so short a training could end.
            wait_for(Job.objects.filter(pk=work.job.pk, state=Job.State.CANCELLED).exists)

    with monkeypatch.context() as patch:
        patch.setattr(Work, "save_checkpoint", cancel_after_the_steps)
        execute(training["id"], "worker")
    assert Job.objects.get(pk=training["id"]).state == "cancelled"
    assert not Policy.objects.exists()

    resumed = api.post(resume).json()["id"]
    execute(resumed, "worker")
    frames = api.get(f"/api/v1/trainings/{resumed}/frames/").json()
    assert {frame["steps"] for frame in frames if frame["type"] == "training"} == {200}
    assert Policy.objects.get().steps == 200


def test_uploaded_weights_fly_as_they_did_and_never_hide_another_algorithm(api, escort):
    content = shipped("escort", "sac-shield").to_bytes()
    policies = [send(api, content, name="vme").json() for _ in range(2)]
    assert [policy["name"] for policy in policies] == ["vme 2", "vme 3"]
    assert api.get(f"/api/v1/policies/{policies[0]['id']}/weights/").content == content

    summary = run_with(api, escort, "sac-shield", "vme 2")["overview"]["summary"]
    first, second = (row["mean"] for row in summary if row["metric"] == "energy_j")
    assert first == second


def test_weights_of_the_wrong_shape_are_refused(api):
    weights = shipped("escort", "sac-shield")
    (weight, bias), *rest = weights.policy.layers
    narrow = replace(
        weights,
        card=weights.card.model_copy(update={"shape": Shape(5, 3)}),
        policy=replace(weights.policy, layers=[(weight[:5], bias), *rest]),
    )
    answer = send(api, narrow.to_bytes())
    assert answer.status_code == 400
    assert "wrong shape: 5 inputs" in answer.json()["problems"][0]["message"]
    assert not Policy.objects.exists()


@pytest.mark.parametrize(
    ("changes", "where"),
    [
        ({"algorithm": "vme"}, "algorithm"),
        ({"algorithm": "ea-td3"}, "algorithm"),
        ({"study": "corridor"}, "study"),
        ({"steps": 0}, "steps"),
        ({"name": "two\nlines"}, "name"),
    ],
)
def test_an_order_that_cannot_be_trained_is_refused_at_once(api, escort, changes, where):
    order = {"algorithm": "sac-shield", "scenario": escort, **changes}
    answer = api.post("/api/v1/trainings/", order, format="json")
    assert [problem["where"] for problem in answer.json()["problems"]] == [where]
