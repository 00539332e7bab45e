import math

import pytest

from agents.papers import charging, corridor, escort
from agents.papers.__main__ import with_table
from agents.papers.tables import saving, share
from tests.processes import ROOT

SHORTER = {charging: {"hours": 8}, corridor: {"route": [{"at_m": [0, 0]}, {"at_m": [0, 9]}]}}


def test_a_saving_is_paired_where_both_have_a_value():
    assert saving([90, math.nan, 180], [100, 500, 200]) == "10.0 ± 0.0%"


def test_ten_successes_in_ten_leave_room_for_failure():
    assert share([1] * 10) == "100% (72-100)"


def test_a_table_replaces_its_own_block_alone():
    page = "<!-- a -->\nold\n<!-- end -->\n<!-- b -->\nkept\n<!-- end -->"
    assert with_table(page, "a", r"new \1") == page.replace("old", r"new \1")


@pytest.mark.parametrize("study", [charging, corridor, escort], ids=lambda study: study.__name__)
def test_every_experiment_runs_and_has_its_place_in_the_manual(study, monkeypatch):
    run = study.run

    def briefly(document, algorithms, replications):
        return run(document | SHORTER.get(study, {}), algorithms, 1)

    monkeypatch.setattr(study, "run", briefly)
    page = (ROOT / "docs" / "papers.md").read_text("utf-8")
    for name, table in study.tables():
        assert f"<!-- {study.__name__.rpartition('.')[2]}: {name} -->" in page
        assert len({line.count("|") for line in table.splitlines()}) == 1
