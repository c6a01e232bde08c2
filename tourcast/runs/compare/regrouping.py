"""Two runs in which `series.top` kept different labels, so that its remainder holds different things."""

from dataclasses import replace

import pandas as pd

from tourcast.core.messages import Message
from tourcast.core.panel import label_of
from tourcast.runs.compare.runs import CELL, Run


def grouped_alike(old: Run, new: Run) -> tuple[Run, Run, list[Message]]:
    """Both runs with only the labels that both kept, and what changed. The other labels join the remainder in the
    data. Their forecasts and the remainder's are left out, since no like forecast stands beside them."""
    changes = []
    before, after = (run.record["spec"]["series"]["top"] for run in (old, new))
    for key in (key for key in after if key in before):
        position, rest = new.record["keys"].index(key), after[key]["rest"]
        was, now = ({run.keys[series][position] for series in run.series} for run in (old, new))
        left, joined = sorted(was - now), sorted(now - was)
        if left + joined and rest in was & now:
            changes.append(Message("diff.data.regrouped", key=key, rest=rest))
            changes += [Message("diff.data.regrouped_into", labels=left, rest=rest)] * bool(left)
            changes += [Message("diff.data.regrouped_out_of", labels=joined, rest=rest)] * bool(joined)
            old, new = (_with_remainder(run, position, {*left, *joined, rest}, rest) for run in (old, new))
    return old, new, changes


def within_shared_remainders(old: Run, new: Run) -> set[str]:
    """Of two runs that are grouped alike: the series that were summed into a remainder which both have."""
    shared = set(old.summed_into.values()) & set(new.summed_into.values())
    return {series for run in (old, new) for series, rest in run.summed_into.items() if rest in shared}


def _with_remainder(run: Run, position: int, labels: set[str], rest: str) -> Run:
    members = {series: key for series, key in run.keys.items() if key[position] in labels}
    keys = {series: (*key[:position], rest, *key[position + 1 :]) for series, key in members.items()}
    group_of = {series: label_of(key) for series, key in keys.items()}

    def others(table: pd.DataFrame) -> pd.DataFrame:
        return table[~table["series"].isin(members)]

    history = others(run.history)
    if not run.is_rate:  # a run does not keep the weights that a rate is averaged by
        parts = run.history[run.history["series"].isin(members)]
        # Where the remainder is missing, a sum without it would pass for a revision.
        whole = parts[parts["series"].isin(group_of.values())].dropna(subset="value")[CELL]
        sums = parts.assign(series=parts["series"].map(group_of)).groupby(CELL, as_index=False)["value"].sum()
        history = pd.concat([history, pd.merge(sums, whole, on=CELL)], ignore_index=True)
    return replace(
        run,
        history=history,
        forecast=others(run.forecast),
        yearly=None if run.yearly is None else others(run.yearly),
        keys=run.keys | {label_of(key): key for key in keys.values()},
        summed_into={series: group_of.get(into, into) for series, into in run.summed_into.items()} | group_of,
    )
