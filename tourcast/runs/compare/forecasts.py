"""How the old forecast did, and how the forecast and the fitted weights moved."""

from typing import Any

import numpy as np
import pandas as pd

from tourcast.core.panel import TOTAL
from tourcast.report.numbers import Numbers
from tourcast.runs.compare.findings import Finding, FindingTable, relative, span
from tourcast.runs.compare.runs import CELL, Run
from tourcast.scenarios.metrics import bound_columns, scores

_SERIES, _PERIOD = ("Series", "text"), ("Period", "text")


def lead_of(old: Run, new: Run) -> str | None:
    """The total if both runs have one, or else the largest series that both have."""
    if old.has_total and new.has_total:
        return TOTAL
    return next(iter(new.series[new.series.isin(old.series)]), None)


def outcome(old: Run, new: Run, numbers: Numbers) -> Finding:
    finding = Finding("The old forecast against the new actuals")
    scored = old.forecast.merge(new.history.dropna().rename(columns={"value": "actual"}), on=CELL)
    scored = scored[scored["series"].isin(old.series)]
    if scored.empty:
        finding.sentences.append("No period of the old forecast has an actual yet.")
        return finding
    level, headline = old.record["spec"]["forecast"]["levels"][0], old.record["headline"]
    (lower, upper), share = bound_columns(level), numbers.percent(level / 100)

    def scored_as(rows: pd.DataFrame) -> dict[str, float]:
        found = scores({name: rows[name].to_numpy(float) for name in ("actual", "forecast", lower, upper)}, (level,))
        values = {name: value for name, (value, _) in found.items()}
        return {"mae": values["mae"], "mape": values.get("mape", np.nan) / 100, "held": values[f"coverage_{level:g}"]}

    models = {str(model): scored_as(rows) for model, rows in scored.groupby("model", sort=False)}
    own, found = scored[scored["model"] == headline], models[headline]
    error = numbers.percent(found["mape"]) if np.isfinite(found["mape"]) else numbers.short(found["mae"])
    finding.sentences.append(
        f"In {span(own['period'])}, {headline} missed a series by {error} on average. Its {share} ranges held "
        f"{numbers.percent(found['held'])} of the {numbers.number(len(own))} outcome{'s' * (len(own) > 1)}."
    )

    def table(caption: str, rows: pd.DataFrame, first: dict[str, tuple[str, str]]) -> FindingTable:
        inside = rows["actual"].between(rows[lower], rows[upper])
        rows = rows.assign(error=relative(rows["forecast"], rows["actual"]), inside=np.where(inside, "yes", "no"))
        columns = {"period": _PERIOD, "forecast": ("Forecast", "number"), "actual": ("Actual", "number")}
        columns |= {"error": ("Off by", "change"), "inside": (f"In the {share} range", "text")}
        return FindingTable.from_frame(caption, rows, first | columns)

    if lead := lead_of(old, new):
        rows = old.headline()[old.headline()["series"] == lead]
        rows = rows.assign(actual=new.actuals(lead, old.series).reindex(rows["period"]).to_numpy())
        if rows["actual"].notna().any():
            finding.tables.append(table(lead, rows.dropna(subset="actual"), {}))
    by_model = pd.DataFrame.from_dict(models, orient="index").reset_index()
    columns = {"mae": ("MAE", "score"), "mape": ("MAPE", "percent"), "held": (f"{share} range held", "percent")}
    finding.tables.append(FindingTable.from_frame("By model", by_model, {"index": ("Model", "text")} | columns))
    if len(old.series) > 1:
        worst = own.iloc[np.argsort(-(own["forecast"] - own["actual"]).abs().to_numpy(), kind="stable")]
        finding.tables.append(table("Misses, the largest first", worst, {"series": _SERIES}))
    return finding


def movement(old: Run, new: Run, numbers: Numbers) -> Finding:
    """By year where the two forecasts complete a year in common, and otherwise by period."""
    finding = Finding("How the forecast moved")
    for yearly in (True, False):
        both = old.headline(yearly).merge(new.headline(yearly), on=CELL, suffixes=("_old", "_new"))
        both = both.dropna(subset=["forecast_old", "forecast_new"])
        if len(both):
            break
    else:
        finding.sentences.append("The two forecasts have no series and period in common.")
        return finding
    before, after = both["forecast_old"], both["forecast_new"]
    if (before == after).all():
        finding.sentences.append("Where both forecast the same period, nothing moved.")
        return finding
    both = both.assign(difference=after - before, change=relative(after, before))
    columns = {"forecast_old": ("Old", "number"), "forecast_new": ("New", "number")}
    columns |= {"difference": ("Difference", "signed"), "change": ("In %", "change")}
    lead = lead_of(old, new)
    if len(rows := both[both["series"] == lead]):
        last = rows.iloc[-1]
        finding.sentences.append(
            f"{lead} in {last['period']} went from {numbers.short(last['forecast_old'])} to "
            f"{numbers.short(last['forecast_new'])} ({numbers.formats()['change'](last['change'])})."
        )
        finding.tables.append(FindingTable.from_frame(str(lead), rows, {"period": _PERIOD} | columns))
    if lead == TOTAL and set(old.series) != set(new.series):
        finding.sentences.append("The two totals do not hold the same series.")
    end = both["period"].max()
    if len(rows := both[(both["period"] == end) & both["series"].isin(new.series)]) > 1:
        rows = rows.sort_values("difference", key=abs, ascending=False, kind="stable")
        finding.tables.append(
            FindingTable.from_frame(f"In {end}, the largest moves first", rows, {"series": _SERIES} | columns)
        )
    return finding


def weight_changes(old: Run, new: Run) -> list[Finding]:
    findings = []
    for model, after in new.record["weights"].items():
        if not (before := old.record["weights"].get(model)):
            continue
        findings.append(finding := Finding(f"The fitted weights of {model}"))
        if before["powers"] != after["powers"]:
            finding.sentences.append("Its powers changed, so the weights cannot be compared.")
            continue
        common = [name for name in new.series if name in before["series"] and name in after["series"]]
        moved = [name for name in common if before["series"][name] != after["series"][name]]
        finding.sentences.append(f"They moved for {len(moved):,} of {len(common):,} series.")
        if moved:
            terms = ["constant", *(f"y^{power:g}" for power in after["powers"][1:])]
            rows = [
                [name, run, *fit["series"][name]] for name in moved for run, fit in (("old", before), ("new", after))
            ]
            columns = [_SERIES, ("Run", "text"), *((term, "scientific") for term in terms)]
            finding.tables.append(FindingTable.from_frame("Old and new", pd.DataFrame(rows), dict(enumerate(columns))))
    return findings


def chart(old: Run, new: Run) -> dict[str, Any] | None:
    """The lead series: both runs' actuals and forecasts, and the old forecast's range."""
    if not (lead := lead_of(old, new)):
        return None
    level = old.record["spec"]["forecast"]["levels"][0]
    was, now = (run.headline()[run.headline()["series"] == lead].set_index("period") for run in (old, new))
    lines = {
        "Old data": (old.actuals(lead, old.series), "grey", "dot"),
        "New data": (new.actuals(lead, new.series), "ink", "solid"),
        "Old forecast": (was["forecast"], 1, "dash"),
        "New forecast": (now["forecast"], 0, "solid"),
    }
    layers = [
        {"name": name, "x": line.index, "y": line.to_numpy(), "colour": colour, "dash": dash}
        for name, (line, colour, dash) in lines.items()
        if len(line)
    ]
    lower, upper = (was[column].to_numpy() for column in bound_columns(level))
    band = {"name": f"Old {level:g}% range", "mark": "band", "x": was.index, "lower": lower, "upper": upper}
    return {"name": lead, "layers": [*layers, band | {"colour": 1}]}
