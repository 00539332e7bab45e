import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from planner.cli import main
from simcore.result import Result
from tests.processes import AIRGROUND


@pytest.fixture(autouse=True)
def _depot(tmp_path, monkeypatch, document, log_csv):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "depot.json").write_text(json.dumps(document))
    (tmp_path / "study" / "log.csv").write_bytes(log_csv)
    monkeypatch.chdir(tmp_path)


def airground(*arguments, **environment):
    command, environment = [*AIRGROUND, *arguments], os.environ | environment
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_a_reader_that_stops_early_gets_no_traceback():
    command = subprocess.Popen(
        [*AIRGROUND, "examples"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    command.stdout.close()
    assert (command.stderr.read(), command.wait()) == (b"", 141)
    command.stderr.close()


def test_run_writes_the_results_and_prints_the_figures(tmp_path, capsys):
    assert main(["run", "study/depot.json", "--algorithm=nearest", "--pdf", "--out=out"]) == 0
    assert pd.read_csv("out/replications.csv").wait_mean_min.item() == pytest.approx(60 / 3)
    assert (tmp_path / "out" / "report.pdf").read_bytes().startswith(b"%PDF")
    printed = capsys.readouterr().out
    assert " 20.0" in printed
    assert "no violations" in printed


def test_run_shows_the_audits_violations(monkeypatch, capsys):
    monkeypatch.setattr(Result, "violations", ["a port was booked twice"])
    with pytest.raises(SystemExit, match=r"^1$"):
        main(["run", "study/depot.json", "--out=out"])
    printed = capsys.readouterr()
    assert "a port was booked twice" in printed.err
    assert "no violations" not in printed.out


def test_run_finds_an_algorithm_in_the_working_folder(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from simcore.studies import algorithms_of\n"
        "class Mine(algorithms_of('charging')['nearest']): pass\n"
    )
    done = airground("run", "study/depot.json", "--algorithm=mine:Mine", "--out=out")
    assert done.returncode == 0, done.stderr
    assert set(pd.read_csv("out/summary.csv").algorithm) == {"mine:Mine"}


@pytest.mark.parametrize(
    "arguments", [["examples"], ["run", "study/depot.json", "--pdf", "--out=out"]], ids=str
)
def test_simulating_needs_neither_django_nor_a_data_folder(arguments, tmp_path):
    home = tmp_path / "home"
    done = airground(*arguments, PYTHONPROFILEIMPORTTIME="1", AIRGROUND_HOME=str(home))
    assert done.returncode == 0
    assert "simcore.scenarios" in done.stderr
    assert " django" not in done.stderr
    assert not home.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "nowhere.json", "--out=out"], "nowhere.json"),
        (["run", "study/log.csv", "--out=out"], "not valid JSON"),
        (["run", "study/depot.json", "--algorithm=best", "--out=out"], "nearest"),
        (["run", "study/depot.json", "--algorithm=absent:Class", "--out=out"], "absent"),
        (["run", "study/depot.json", "--replications=0", "--out=out"], "replications"),
        (["run", "study/depot.json", "--out=study/log.csv"], "study/log.csv"),
        (["inspect", "nowhere.csv"], "nowhere.csv"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(arguments, cause, capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert main(arguments) == 2
    assert cause in capsys.readouterr().err


def test_a_result_that_cannot_be_written_is_named(tmp_path, capsys):
    (tmp_path / "out" / "summary.csv").mkdir(parents=True)
    assert main(["run", "study/depot.json", "--out=out"]) == 2
    assert "summary.csv: cannot be written" in capsys.readouterr().err


def test_examples_are_listed_one_a_line(capsys):
    main(["examples"])
    assert "helsinki-charging" in capsys.readouterr().out.splitlines()


def test_inspect_prints_json(capsys):
    main(["inspect", "study/log.csv"])
    found = json.loads(capsys.readouterr().out)
    assert (found["count"], found["energy_kwh"]) == (3, 150)


def test_djangos_commands_work_and_a_misspelled_one_gets_the_list():
    assert "planner" in airground("showmigrations").stdout
    done = airground("serv")
    assert done.returncode == 2
    assert "serve" in done.stderr


def test_a_wrong_setting_is_named_without_a_traceback():
    done = airground("token", AIRGROUND_REDIS_URL="localhost")
    assert done.returncode == 2
    assert done.stderr.startswith("error: AIRGROUND_REDIS_URL")
