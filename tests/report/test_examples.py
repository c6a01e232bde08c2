import runpy
import sys

import pytest
from support import ROOT


@pytest.mark.parametrize(
    ("name", "said"), [("from_dataframe", "Chance of fifty million"), ("own_model", "recent_mean")]
)
def test_an_example_runs_and_writes_its_report(name, said, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name, str(tmp_path)])
    results = runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")["results"]
    assert said in capsys.readouterr().out and (tmp_path / "report.html").exists()
    assert "fallback" not in {notice.kind for notice in results.notices}
