import json
import shlex

import pytest

import simcore
from agents.weights import Weights, read_weights
from planner.cli import main

QUICK = ["--steps", "80", "--set", "evaluation_episodes=1", "--set", "evaluations=2"]


@pytest.fixture
def train(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yard = {"kind": "escort", "ground_route_m": [[0, 0], [40, 0]]}
    (tmp_path / "yard.json").write_text(json.dumps(yard))
    command = ["train", "sac-shield", "--scenario", "yard.json", *QUICK]
    return lambda *more: main([*command, "--out", "mine.safetensors", *more])


def test_the_recorded_command_writes_the_same_bytes_and_a_run_takes_the_file(train, tmp_path):
    assert train() == 0
    mine = tmp_path / "mine.safetensors"
    assert main(shlex.split(read_weights(mine).card.command)[1:]) == 0
    assert (tmp_path / "escort-sac-shield.safetensors").read_bytes() == mine.read_bytes()

    result = simcore.simulate("yard.json", ["sac-shield", "mine.safetensors"])
    assert result.mean("mine.safetensors", "energy_j") != result.mean("sac-shield", "energy_j")


@pytest.mark.parametrize(("disturbance", "is_random"), [("ideal", False), ("mild", True)])
def test_episodes_that_are_all_alike_are_validated_once(tmp_path, disturbance, is_random):
    yard, out = tmp_path / "yard.json", tmp_path / "mine.safetensors"
    route = {"ground_route_m": [[0, 0], [20, 0]], "disturbance": disturbance}
    yard.write_text(json.dumps({"kind": "escort", **route}))
    assert main(["train", "sac-shield", f"--scenario={yard}", "--steps=8", f"--out={out}"]) == 0
    assert (read_weights(out).card.settings.evaluation_episodes > 1) == is_random


def test_a_stopped_training_spares_the_old_file_and_resumes(train, tmp_path, monkeypatch, capsys):
    mine, write = tmp_path / "mine.safetensors", Weights.write
    mine.write_bytes(b"earlier")

    def stop_halfway(weights, path):
        write(weights, path)
        if weights.card.steps:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Weights, "write", stop_halfway)
        assert train() == 130
    assert mine.read_bytes() == b"earlier"
    assert train("--resume", "--seed", "1") == 2
    capsys.readouterr()

    assert train("--resume") == 0
    assert capsys.readouterr().out.split()[:3] == ["80", "of", "80"]
    assert [point.steps for point in read_weights(mine).card.curve] == [0, 40, 80]
    assert not list(tmp_path.glob("*unfinished*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ddpg", "charging and corridor both have ddpg"),
        ("nearest", "cannot be trained"),
        ("ea-td3 --scenario yard.json", "'ea-td3' is no escort policy"),
        ("td3 --steps 0", "steps: should be greater"),
        ("td3 --seed -1", "seed: should be from 0"),
        ("td3 --set bach=3", "did you mean batch?"),
        ("td3 --set batch", "should be like batch=128"),
        ("td3 --from yard.json", "not a whole safetensors file"),
        ("td3 --resume", "to carry on from"),
        ("td3 --out yard.json", "ends in .safetensors"),
        ("td3 --out yard.json/x.safetensors", "cannot be written"),
    ],
)
def test_bad_input_exits_2_with_its_cause(train, capsys, arguments, message):
    assert main(["train", "--out", "x.safetensors", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
