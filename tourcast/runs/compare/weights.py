"""How the fitted weights of a polynomial moved."""

import pandas as pd

from tourcast.core.messages import Message
from tourcast.runs.compare.findings import Column, Finding, FindingTable
from tourcast.runs.compare.runs import Run


def weight_changes(old: Run, new: Run) -> list[Finding]:
    findings = []
    for model, after in new.record["weights"].items():
        if not (before := old.record["weights"].get(model)):
            continue
        findings.append(finding := Finding("weights", Message("diff.weights.heading", model=model)))
        if before["powers"] != after["powers"]:
            finding.sentences.append(Message("diff.weights.other_powers"))
            continue
        common = [name for name in new.series if name in before["series"] and name in after["series"]]
        moved = [name for name in common if before["series"][name] != after["series"][name]]
        finding.sentences.append(Message("diff.weights.moved", moved=len(moved), of=len(common)))
        if moved:
            fits = ((Message("diff.columns.old"), before), (Message("diff.columns.new"), after))
            rows = [[name, run, *fit["series"][name]] for name in moved for run, fit in fits]
            columns = [Column.of("series", "text"), Column.of("run", "text"), Column.of("constant", "scientific")]
            columns += [Column(f"y^{power:g}", f"y^{power:g}", "scientific") for power in after["powers"][1:]]
            frame = pd.DataFrame(rows, columns=[column.name for column in columns])
            finding.tables.append(FindingTable.from_frame("weights", Message("diff.weights.both"), frame, columns))
    return findings
