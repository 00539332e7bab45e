"""HTTP and the WebSocket of a running server, from a request to the last frame of its job."""

from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.interfaces.cases import REPLICATIONS, TRAINING_STEPS, Case, Features
from benchmarks.interfaces.matrix import matrix
from benchmarks.meter import Rows
from benchmarks.serving import serving
from simcore.study import Json


class Job:
    """Work that a POST starts, followed frame by frame."""

    def __init__(self, app: Any, path: str, **request: Any) -> None:
        self.id = app.api("POST", path, **request).json()["id"]
        self._frames = app.frames(self.id)

    def until(self, frame_type: str = "end") -> "Job":
        frame = next(each for each in self._frames if each["type"] in (frame_type, "end"))
        if frame["type"] == "end":
            self._frames.close()
            if frame["state"] != "done" or frame_type != "end":
                raise RuntimeError(f"No {frame_type} frame of a job that went well: {frame}")
        return self


def finish(app: Any, path: str, **body: object) -> None:
    Job(app, path, json=body).until()


def _uploads(field: str, *paths: Path) -> list[tuple[str, tuple[str, bytes]]]:
    return [(field, (path.name, path.read_bytes())) for path in paths]


def store(app: Any, case: Case) -> str:
    files = _uploads("scenario", case.scenario) + _uploads("files", *case.files)
    return str(app.api("POST", "scenarios/", files=files).json()["id"])


def _features(app: Any, case: Case) -> Features:
    def job(path: str, **body: object) -> partial[None]:
        return partial(finish, app, path, **body)

    def import_file() -> None:
        read = Job(app, "imports/", files=_uploads("files", case.files[0])).until()
        finish(app, f"imports/{read.id}/use/", study=case.document["kind"])

    def preview(document: Json) -> None:
        app.api("POST", f"scenarios/{stored}/preview/", json={"document": document})

    yield "import", import_file
    stored = store(app, case)
    yield "first preview", partial(preview, case.document)
    yield "preview", partial(preview, case.document | {"name": "Edited"})
    for name in case.algorithms:
        yield name, job("runs/", scenario=stored, algorithms=[name], replications=1)

    runs: list[Job] = []
    start = partial(Job, app, "runs/", json={"scenario": stored})
    yield "Run to first frame", lambda: runs.append(start().until("scene"))
    yield "then to playback", partial(runs[0].until, "chunk")
    yield "then to figures and CSV", partial(runs[0].until, "files")
    yield "then to PDF", runs[0].until
    yield "download of all files", partial(app.api, "GET", f"runs/{runs[0].id}/files/results.zip")

    change = {"values": {case.setting: case.values[-1]}}
    variant = app.api("POST", f"scenarios/{stored}/variants/", json=change).json()["id"]
    few = {"replications": REPLICATIONS}
    usual = {"algorithms": [case.usual_algorithm], **few}
    yield "comparison", job("comparisons/", scenarios=[stored, variant], **usual)
    swept = [{"path": case.setting, "values": case.values}]
    yield "sweep", job("sweeps/", scenario=stored, settings=swept, **usual)
    if case.is_charging:
        yield "sizing", job("sizings/", scenario=stored, **few)
    yield "stress test", job("stress-tests/", scenario=stored)
    if case.trained:
        order = {"algorithm": case.trained, "from_shipped": True, "steps": TRAINING_STEPS}
        yield "training", job("trainings/", scenario=stored, **order)


def api(only: set[str]) -> Rows:
    """Each feature through the API."""
    with serving() as app:
        yield from matrix(partial(_features, app), only)
