"""Compare two runs, write the page, and give the terminal's lines."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from tourcast.core.problems import InputError, Place, Problem
from tourcast.report.locale.words import Words
from tourcast.report.numbers import Numbers
from tourcast.report.templating import write_page
from tourcast.runs.compare import forecasts, inputs
from tourcast.runs.compare.regrouping import grouped_alike
from tourcast.runs.compare.runs import Run, two_runs
from tourcast.runs.publish import check_can_be_folder

PAGE = "diff.html"
_OURS = b'<meta name="generator" content="tourcast diff">'


def diff_runs(folder: Path, new_folder: Path | None, page: Path | None) -> Iterable[str]:
    """Given one folder, its last two runs are compared. Raises `InputError` if there are not two to compare."""
    old, new, regrouping = grouped_alike(*two_runs(folder, new_folder))
    page = page or (new_folder or folder) / PAGE
    _check_page(page)
    spec = new.record["spec"]
    numbers = Numbers(spec["report"]["locale"])
    findings = [
        inputs.data_changes(old, new, numbers, regrouping),
        forecasts.outcome(old, new, numbers),
        forecasts.movement(old, new, numbers),
        *forecasts.weight_changes(old, new),
        inputs.spec_changes(old, new),
    ]
    runs = [_described("Old", old), _described("New", new)]
    context = {
        "title": f"What changed: {spec['title'] or new.record['name']}",
        "logo": None,
        "synthetic": old.record["synthetic"] or new.record["synthetic"],
        "unit": spec["series"]["unit"],
        "runs": runs,
        "chart": forecasts.chart(old, new),
        "findings": findings,
    }
    page.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=page.parent, prefix=".draft-") as drafts:
        write_page("diff.html", context, Path(drafts) / PAGE, words=Words.of(spec["report"]))
        (Path(drafts) / PAGE).replace(page)
    return [*runs, *(line for finding in findings for line in finding.lines(numbers)), f"\nPage: {page}"]


def _described(label: str, run: Run) -> str:
    record = run.record
    data = "SYNTHETIC data" if record["synthetic"] else "data"
    made = record["created"][:16].replace("T", " ")
    return f"{label}: {record['headline']} on {data} to {record['last_period']}, run {made} UTC."


def _check_page(page: Path) -> None:
    check_can_be_folder(page.parent, "--page")
    if page.is_file():
        with page.open("rb") as stream:
            if _OURS in stream.read(1000):
                return
    if page.exists():
        raise InputError(Problem.of("foreign_page", place=Place(str(page))))
