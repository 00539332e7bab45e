from planner import compiler
from simcore.compiling import NOTICE, announce


def test_nothing_is_started_where_all_is_compiled(monkeypatch):
    started = []
    monkeypatch.setattr(compiler, "is_compiled", lambda: True)
    monkeypatch.setattr(compiler.subprocess, "Popen", lambda *command, **_: started.append(command))
    compiler.compile_in_background()
    assert started == []


def test_the_output_tells_of_compiling_only_if_there_is_some(monkeypatch, capsys):
    monkeypatch.setattr(compiler, "precompile", lambda: None)
    compiler.compile_aloud()
    assert capsys.readouterr().out == ""
    monkeypatch.setattr(compiler, "precompile", announce)
    compiler.compile_aloud()
    begun, ended = capsys.readouterr().out.splitlines()
    assert (begun.startswith(NOTICE), ended) == (True, "The simulator is compiled.")
