"""What changed in the data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tourcast.core.messages import Message
from tourcast.runs.compare.findings import Column, Finding, FindingTable, relative, span
from tourcast.runs.compare.runs import CELL, Run

_KINDS = ("new", "revised", "filled_in", "withdrawn")


def data_changes(pairs: Sequence[tuple[Run, Run]], regrouping: list[Message]) -> Finding:
    """`pairs` are the old and the new run of each measure, the value first."""
    finding, (old, new) = Finding("data", Message("diff.data.heading"), list(regrouping)), pairs[0]
    came, went = new.series.difference(old.series), old.series.difference(new.series)
    cells = pd.concat([_changed_cells(*pair, came.union(went)) for pair in pairs], ignore_index=True)
    for kind, found in sorted(cells.groupby("kind"), key=lambda group: _KINDS.index(str(group[0]))):
        counts = {"values": len(found), "series": found["series"].nunique()}
        finding.sentences.append(Message(f"diff.data.{kind}", periods=span(found["period"]), **counts))
    if not (cells["kind"] == "revised").any():
        finding.sentences.append(Message("diff.data.none_revised"))
    finding.sentences += [Message("diff.data.came", names=list(came))] * (len(came) > 0)
    finding.sentences += [Message("diff.data.went", names=list(went))] * (len(went) > 0)
    if old.record["data_hash"] != new.record["data_hash"] and len(finding.sentences) == 1 and cells.empty:
        finding.sentences.append(Message("diff.data.elsewhere"))

    if len(changed := cells[cells["kind"] != "new"]):
        changed = changed.assign(
            difference=changed["new"] - changed["old"], change=relative(changed["new"], changed["old"])
        )
        # Measures are in units of their own, so each is ranked by itself.
        ranks = changed["difference"].abs().groupby(changed["measure"]).rank(ascending=False, na_option="bottom")
        changed = changed.iloc[np.argsort(ranks.to_numpy(), kind="stable")]
        columns = [Column.of(name, "text") for name in ("series", *["measure"] * (len(pairs) > 1), "period")]
        columns += [Column.of("old", "number"), Column.of("new", "number")]
        columns += [Column.of("difference", "signed"), Column.of("change", "change")]
        finding.tables.append(FindingTable.from_frame("revisions", Message("diff.data.revisions"), changed, columns))
    return finding


def _changed_cells(old: Run, new: Run, unshared: pd.Index) -> pd.DataFrame:
    was, now = (
        run.history.rename(columns={"value": name})[[*CELL, name]] for run, name in ((old, "old"), (new, "new"))
    )
    cells = was.merge(now, on=CELL, how="outer")
    cells = cells[~cells["series"].isin(unshared)]
    before, after = cells["old"], cells["new"]
    later = cells["period"] > old.record["last_period"]
    alike = ~cells["series"].isin(new.regrouped)  # a gap in one member blanks a remainder in one run only
    found = [
        later & after.notna(),
        before.notna() & after.notna() & ~np.isclose(before, after, rtol=1e-12, atol=0),
        alike & before.isna() & after.notna(),
        alike & before.notna() & after.isna(),
    ]
    cells = cells.assign(measure=new.measure, kind=np.select(found, _KINDS, ""))
    return cells[cells["kind"] != ""]
