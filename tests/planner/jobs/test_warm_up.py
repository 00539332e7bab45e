from planner.jobs import warm_up
from planner.library import load_examples


def test_a_worker_warms_up_only_once_that_needs_no_compiling(db, monkeypatch):
    monkeypatch.setattr(warm_up, "is_compiled", lambda: True)
    assert not warm_up.can_warm_up()
    load_examples()
    assert warm_up.can_warm_up()
    monkeypatch.setattr(warm_up, "is_compiled", lambda: False)
    assert not warm_up.can_warm_up()
