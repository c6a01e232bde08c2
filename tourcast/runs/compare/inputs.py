"""What changed in the data and in the spec."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tourcast.core.messages import Message
from tourcast.report.numbers import Numbers
from tourcast.runs.compare.findings import Finding, FindingTable, listed, relative, span
from tourcast.runs.compare.runs import CELL, Run


def data_changes(old: Run, new: Run, numbers: Numbers, regrouping: list[Message]) -> Finding:
    finding = Finding("The data", list(map(str, regrouping)))
    came, went = new.series.difference(old.series), old.series.difference(new.series)
    cells = old.history.merge(new.history, on=CELL, how="outer", suffixes=("_old", "_new"))
    cells = cells[~cells["series"].isin(came.union(went))]
    before, after = cells["value_old"], cells["value_new"]
    later = cells["period"] > old.record["last_period"]
    revised = before.notna() & after.notna() & ~np.isclose(before, after, rtol=1e-12, atol=0)
    alike = ~cells["series"].isin(new.regrouped)  # a gap in one member blanks a remainder in one run only
    kinds = {
        "New": later & after.notna(),
        "Revised": revised,
        "Filled in": alike & ~later & before.isna() & after.notna(),
        "Withdrawn": alike & before.notna() & after.isna(),
    }
    for kind, found in kinds.items():
        if count := int(found.sum()):
            series, periods = cells["series"][found].nunique(), span(cells["period"][found])
            values = f"{numbers.number(count)} value{'s' * (count > 1)}"
            finding.sentences.append(f"{kind}: {values} of {numbers.number(series)} series, in {periods}.")
    if not revised.any():
        finding.sentences.append("No value was revised.")
    finding.sentences += [f"Series that came: {listed(came)}."] * (len(came) > 0)
    finding.sentences += [f"Series that went: {listed(went)}."] * (len(went) > 0)
    if old.record["data_hash"] != new.record["data_hash"] and len(finding.sentences) == 1 and not revised.any():
        finding.sentences.append("The change is elsewhere in the data, such as in a driver or a weight.")

    changed = cells[revised | kinds["Filled in"] | kinds["Withdrawn"]]
    if len(changed):
        changed = changed.assign(
            difference=changed["value_new"] - changed["value_old"],
            change=relative(changed["value_new"], changed["value_old"]),
        ).sort_values("difference", key=abs, ascending=False, kind="stable")
        columns = {
            "series": ("Series", "text"),
            "period": ("Period", "text"),
            "value_old": ("Old", "number"),
            "value_new": ("New", "number"),
            "difference": ("Difference", "signed"),
            "change": ("In %", "change"),
        }
        finding.tables.append(FindingTable.from_frame("Revisions, the largest first", changed, columns))
    return finding


def spec_changes(old: Run, new: Run) -> Finding:
    before, after = (dict(_settings(run.record["spec"], "")) for run in (old, new))
    # A new file is the point of an update, and neither its path nor the page's looks moves a forecast.
    names = [name for name in before | after if name != "data.path" and not name.startswith("report.")]
    rows = [
        [name, before.get(name, "–"), after.get(name, "–")] for name in names if before.get(name) != after.get(name)
    ]
    finding = Finding(
        "The spec", ["These changes may move the forecast too." if rows else "The settings are the same."]
    )
    if rows:
        columns = [("Setting", "text"), ("Old", "text"), ("New", "text")]
        finding.tables.append(FindingTable("Settings that changed", columns, rows, len(rows)))
    versions, earlier = new.record["versions"], old.record["versions"]
    if moved := [f"{name} {earlier.get(name)} to {now}" for name, now in versions.items() if earlier.get(name) != now]:
        finding.sentences.append(f"Versions changed: {listed(moved)}.")
    return finding


def _settings(section: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(section, list) and any(isinstance(item, dict) for item in section):
        section = dict(enumerate(section, 1))
    if isinstance(section, dict):
        for key, value in section.items():
            yield from _settings(value, f"{path}.{key}" if path else key)
    elif section not in (None, "", []):
        yield path, ", ".join(map(str, section)) if isinstance(section, list) else str(section)
