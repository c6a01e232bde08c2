"""How the old forecast did against the actuals that have come since."""

import numpy as np
import pandas as pd

from tourcast.core.messages import Message
from tourcast.runs.compare.findings import Column, Finding, FindingTable, compared, span, titled
from tourcast.runs.compare.runs import CELL, Run, lead_of
from tourcast.scenarios.metrics import bound_columns, scores


def outcome(old: Run, new: Run) -> Finding:
    finding = Finding("outcome", Message("diff.outcome.heading"))
    scored = old.forecast.merge(new.history.dropna().rename(columns={"value": "actual"})[[*CELL, "actual"]], on=CELL)
    scored = scored[scored["series"].isin(old.series)]
    if scored.empty:
        finding.sentences.append(Message("diff.outcome.no_actual"))
        return finding
    level, headline = old.record["spec"]["forecast"]["levels"][0], old.record["headline"]
    models = {str(model): _scores(rows, level) for model, rows in scored.groupby("model", sort=False)}
    own, found = scored[scored["model"] == headline], models[headline]
    kind, error = ("relative", found["mape"]) if np.isfinite(found["mape"]) else ("absolute", found["mae"])
    finding.sentences += [
        Message(f"diff.outcome.{kind}_error", periods=span(own["period"]), model=headline, error=error),
        Message("diff.outcome.held", level=level / 100, held=round(found["held"] * len(own)), of=len(own)),
    ]
    if lead := lead_of(old, new):
        rows = old.headline()[old.headline()["series"] == lead]
        rows = rows.assign(actual=new.actuals(lead, old.series).reindex(rows["period"]).to_numpy())
        if rows["actual"].notna().any():
            finding.tables.append(_table("actuals", titled(lead, new), rows.dropna(subset="actual"), level, ["period"]))
    by_model = pd.DataFrame.from_dict(models, orient="index").reset_index(names="model")
    columns = [Column.of("model", "text"), Column.of("mae", "score"), Column.of("mape", "percent")]
    columns.append(Column.of("held", "percent", level=level / 100))
    finding.tables.append(FindingTable.from_frame("models", Message("diff.outcome.by_model"), by_model, columns))
    if len(old.series) > 1:
        worst = own.iloc[np.argsort(-(own["forecast"] - own["actual"]).abs().to_numpy(), kind="stable")]
        finding.tables.append(_table("misses", Message("diff.outcome.misses"), worst, level, CELL))
    return finding


def _scores(rows: pd.DataFrame, level: float) -> dict[str, float]:
    found = scores(
        {name: rows[name].to_numpy(float) for name in ("actual", "forecast", *bound_columns(level))}, (level,)
    )
    values = {name: value for name, (value, _) in found.items()}
    return {"mae": values["mae"], "mape": values.get("mape", np.nan) / 100, "held": values[f"coverage_{level:g}"]}


def _table(name: str, caption: Message | str, rows: pd.DataFrame, level: float, first: list[str]) -> FindingTable:
    lower, upper = bound_columns(level)
    inside = rows["actual"].between(rows[lower], rows[upper])
    sides = [compared("diff.outcome.side", *pair) for pair in zip(rows["actual"], rows["forecast"], strict=True)]
    places = [Message("diff.outcome.inside" if each else "diff.outcome.outside") for each in inside]
    rows = rows.assign(against=np.array(sides), inside=np.array(places))
    columns = [
        *(Column.of(each, "text") for each in first),
        Column.of("forecast", "number"),
        Column.of("actual", "number"),
    ]
    columns += [Column.of("against", "text"), Column.of("inside", "text", level=level / 100)]
    return FindingTable.from_frame(name, caption, rows, columns)
