"""The docs' commands, programs, spec fragments and links all work."""

import re
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from support import ROOT, command

from tourcast.spec.loading import draft_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(page):
    """Those of tourcast and of its examples. The others make environments, or are benchmarks."""
    lines = (line.removeprefix("$ ") for block in blocks(page, "sh", "console") for line in block.splitlines())
    starts = {"tourcast ": command(), "python examples/": [sys.executable]}
    return [
        program + shlex.split(line, comments=True)[1:]
        for line in lines
        for start, program in starts.items()
        if line.startswith(start)
    ]


@pytest.fixture
def workspace(tmp_path):
    """A folder with the specs, and the files that the docs suppose a reader to have."""
    for folder in "specs", "examples":
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("tourism_competition_*.csv"))
    arrivals = pd.read_csv(ROOT / "specs" / "data" / "arrivals_synthetic.csv")
    arrivals.to_excel(tmp_path / "arrivals.xlsx", index=False)
    arrivals.query("period < '2019'").to_csv(tmp_path / "visitors_2024.csv", index=False)
    arrivals.to_csv(tmp_path / "visitors_2025.csv", index=False)
    shutil.copy(ROOT / "specs" / "minimal.yaml", tmp_path / "visitors.yaml")
    return tmp_path


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, workspace, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    for arguments in commands(page):
        done = subprocess.run(arguments, cwd=workspace, capture_output=True)
        assert done.returncode == 0, done.stderr


def test_the_python_example_runs():
    (program,) = blocks(ROOT / "docs" / "commands.md", "python")
    assert b"sixty_million" in subprocess.check_output([sys.executable, "-c", program], cwd=ROOT)


def test_the_spec_fragments_use_only_real_settings(tmp_path):
    for block in (block for page in PAGES for block in blocks(page, "yaml")):
        (tmp_path / "spec.yaml").write_text(
            block if re.search("^series:", block, re.M) else block + "series:\n  keys: []", encoding="utf-8"
        )
        assert draft_of(tmp_path / "spec.yaml").problems == ()


def test_links_and_named_files_exist():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for target in re.findall(r"\]\((?!http)([^)#]+)", text):
            assert (page.parent / target).exists(), (page.name, target)
        for name in re.findall(r"\b(?:benchmarks|examples|specs|tests|tourcast)/[\w/]+\.(?:py|yaml)", text):
            assert (ROOT / name).exists(), (page.name, name)
