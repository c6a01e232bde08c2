"""The docs' commands, programs, spec fragments and links all work."""

import re
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from support import ROOT, cli

from tourcast.spec.loading import draft_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(page):
    """Those of tourcast and of its examples. The others make environments, or are benchmarks."""
    lines = (line.removeprefix("$ ") for block in blocks(page, "sh", "console") for line in block.splitlines())
    return [shlex.split(line, comments=True) for line in lines if line.startswith(("tourcast ", "python examples/"))]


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
    shown = []
    monkeypatch.setattr("webbrowser.open", shown.append)
    for program, *arguments in commands(page):
        if program == "tourcast":
            done = cli(*arguments, cwd=workspace)
        else:
            done = subprocess.run([sys.executable, *arguments], cwd=workspace, capture_output=True)
        assert done.returncode == 0, done.stderr
    reports = {file.as_uri() for file in workspace.glob("out/*/report.html")}
    assert bool(reports) == any("apply" in each for each in commands(page))
    assert len(reports.intersection(shown)) == sum("--open" in each for each in commands(page))


def test_the_readmes_commands_for_windows_are_those_for_other_systems():
    usual, windows = (blocks(PAGES[0], language)[0] for language in ("sh", "bat"))
    assert windows == usual.replace("python3", "py").replace("/bin/", "/Scripts/").replace("/", "\\")


def test_the_python_example_runs(monkeypatch, capsys):
    (program,) = blocks(ROOT / "docs" / "commands.md", "python")
    monkeypatch.chdir(ROOT)
    exec(program, {"__name__": "__main__"})
    assert "sixty_million" in capsys.readouterr().out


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


def test_links_to_sections_find_their_headings():
    for page in PAGES:
        for target, section in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8")):
            headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text(encoding="utf-8"), re.M)
            assert section in [re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings], page.name
