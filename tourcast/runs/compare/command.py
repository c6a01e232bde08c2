"""Compare two runs, and write the page."""

import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from tourcast.core.messages import Message
from tourcast.core.problems import InputError, Place, Problem
from tourcast.report.locale.words import Words
from tourcast.report.plain import plain
from tourcast.report.templating import write_page
from tourcast.runs.compare.answer import answer, by_series
from tourcast.runs.compare.causes import Cause, find_causes
from tourcast.runs.compare.chart import chart
from tourcast.runs.compare.choosing import two_runs
from tourcast.runs.compare.findings import Finding
from tourcast.runs.compare.moves import moves
from tourcast.runs.compare.outcome import outcome
from tourcast.runs.compare.regrouping import grouped_alike, within_shared_remainders
from tourcast.runs.compare.revisions import data_changes
from tourcast.runs.compare.runs import check_comparable, lead_of, paired, read_run
from tourcast.runs.compare.settings import spec_changes, spec_finding
from tourcast.runs.compare.weights import weight_changes
from tourcast.runs.history import StoredRun, runs_in
from tourcast.runs.publish import check_can_be_folder

PAGE = "diff.html"
_OURS = b'<meta name="generator" content="tourcast diff">'


@dataclass(frozen=True)
class Comparison:
    old: StoredRun
    new: StoredRun
    findings: list[Finding]
    """The answer first."""
    moves: pd.DataFrame
    """Of the lead series, for every measure."""
    chart: dict[str, Any] | None
    page: Path

    @property
    def words(self) -> Words:
        return Words.of(self.new.record["spec"]["report"])

    @property
    def runs(self) -> list[Message]:
        return [_described("diff.runs.old", self.old), _described("diff.runs.new", self.new)]

    @property
    def is_synthetic(self) -> bool:
        return bool(self.old.record["synthetic"] or self.new.record["synthetic"])

    def lines(self) -> Iterator[str]:
        words = self.words
        if self.is_synthetic:
            yield f"{words(Message('diff.synthetic'))}\n"
        for finding in [*self.findings, Finding("runs", Message("diff.runs.heading"), self.runs)]:
            yield from finding.lines(words)
        yield words(Message("diff.page", page=str(self.page)))

    def fields(self) -> Mapping[str, Any]:
        return {
            "old": self.old.summary,
            "new": self.new.summary,
            "moves": plain(self.moves),
            "findings": [finding.fields(self.words) for finding in self.findings],
            "page": self.page,
        }


def diff_runs(folder: Path, new_folder: Path | None, page: Path | None, against: str | None = None) -> Comparison:
    """Raises `InputError` if there are not two runs to compare."""
    old, new = two_runs(folder, new_folder, against)
    check_comparable(old, new)
    page = page or (new_folder or folder) / PAGE
    _check_page(page)
    others = [run for each in (folder, new_folder) if each for run in runs_in(each)]
    comparison = _compared(old, new, others, page)
    _write(comparison)
    return comparison


def _compared(old: StoredRun, new: StoredRun, others: list[StoredRun], page: Path) -> Comparison:
    lone, changes = new.record["spec"]["series"]["value"], spec_changes(old.record, new.record)
    pairs = paired(read_run(old, lone), read_run(new, lone))
    causes = find_causes(old, new, changes, others, lone)
    alike = [grouped_alike(*pair) for pair in pairs]
    before, after, regrouping = alike[0]
    regrouped, between = within_shared_remainders(before, after), causes.between or {}
    moved = {now.measure: moves(was, now, causes.cause, between.get(now.measure), regrouped) for was, now in pairs}
    caveats = [Message("diff.answer.read_otherwise")] * bool(changes.of_reading and causes.cause != Cause.SPEC)
    findings = [
        answer(before, after, moved, caveats),
        *by_series(before, after, moved[lone]),
        outcome(before, after),
        data_changes([each[:2] for each in alike], regrouping),
        *weight_changes(before, after),
        spec_finding(old.record, new.record, changes),
    ]
    every = pd.concat([table.assign(measure=measure) for measure, table in moved.items()])
    of_lead = every[every["series"] == lead_of(before, after)]
    return Comparison(old, new, findings, of_lead, chart(before, after), page)


def _described(kind: str, run: StoredRun) -> Message:
    facts = {"model": run.record["headline"], "period": run.record["last_period"], "made": run.made}
    return Message(f"{kind}.{'labelled' if run.label else 'plain'}", label=run.label, **facts)


def _write(comparison: Comparison) -> None:
    record, page = comparison.new.record, comparison.page
    context = {
        "title": Message("diff.title", title=record["spec"]["title"] or record["name"]),
        "logo": None,
        "source": record["spec"]["data"]["source"],
        "synthetic": comparison.is_synthetic,
        "runs": comparison.runs,
        "chart": comparison.chart,
        "findings": comparison.findings,
    }
    page.parent.mkdir(parents=True, exist_ok=True)
    # Beside the page: a file keeps the permissions of the folder that it was made in, and a temporary one is private.
    draft = page.with_name(f".draft-{uuid.uuid4().hex}.html")
    try:
        write_page("diff.html", context, draft, words=comparison.words)
        draft.replace(page)
    finally:
        draft.unlink(missing_ok=True)


def _check_page(page: Path) -> None:
    check_can_be_folder(page.parent, "--page")
    if page.is_file():
        with page.open("rb") as stream:
            if _OURS in stream.read(1000):
                return
    if page.exists():
        raise InputError(Problem.of("foreign_page", place=Place(str(page))))
