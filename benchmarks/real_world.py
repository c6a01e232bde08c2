"""`auto` on what people really bring, beside plain rules, AutoETS and Chronos-2. Needs ../shared/data."""

import argparse
import hashlib
import json
import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
import plain_rules
from harness import PEERS, ROOT, SHARED, run
from real_cuts import PROTOCOLS, Cut, mase_scale

KEPT = ROOT / "benchmarks" / ".envs" / "forecasts"
"""The peers take about an hour, so their forecasts are kept."""

RULES = {
    "downloads": {"plain rule": plain_rules.fading_change, "last year": plain_rules.last_year},
    "before 2020": {"last year": plain_rules.last_year},
    "after 2022": {"plain rule": plain_rules.fading_change, "last year": plain_rules.last_year},
    "ten years": {"plain rule": plain_rules.shrunk_growth, "4% a year": plain_rules.four_percent},
}
RULES["ten years, yearly"] = RULES["ten years"]


def by_peer(python: str, peer: str, cuts: list[Cut], keep: bool = True) -> list[np.ndarray]:
    text = json.dumps(
        [
            {
                "values": c.past.to_numpy().tolist(),
                "periods": list(c.past),
                "per_year": c.per_year,
                "horizon": c.horizon,
            }
            for c in cuts
        ]
    )
    file = KEPT / f"{peer}-{hashlib.sha256((python + text).encode()).hexdigest()[:16]}.json"
    if not (keep and file.exists()):
        KEPT.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".cuts").write_text(text)
        run(python, PEERS / "forecast_cuts.py", peer, file.with_suffix(".cuts"), file)
    return [np.array(each) for each in json.loads(file.read_text())]


def by_rule(rule: Callable[[Cut], np.ndarray], cuts: list[Cut]) -> list[np.ndarray]:
    return [rule(cut) * np.array([np.nan, 1, np.nan])[:, None, None] for cut in cuts]


def scored(protocol: str, cut: Cut, made: np.ndarray) -> dict[str, float]:
    actual = cut.outcome.to_numpy()
    if protocol.startswith("ten years"):
        # Ten years out, the months of a year miss together, so the sums of a peer's bounds stand for the year's.
        actual, made = (each[..., -cut.per_year :].sum(axis=-1) for each in (actual, made))
    lower, point, upper = made
    held = {"80% holds": np.nan if np.isnan(lower).any() else ((lower <= actual) & (actual <= upper)).mean()}
    if protocol == "downloads":
        off = max(point.sum(), 1e-9) / actual.sum()
        error = np.abs(point - actual).sum() / actual.sum()
        return {"error": error, "off by a quarter": abs(off - 1) > 0.25, "worst factor": max(off, 1 / off), **held}
    if protocol.startswith("ten years"):
        logs = np.log(np.maximum(point / actual, 0.01))
        return {"log error": np.abs(logs).mean(), "median bias": np.expm1(np.median(logs)), **held}
    return {"MASE": (np.abs(point - actual).mean(axis=1) / mase_scale(cut)).mean(), **held}


def summary(protocol: str, cuts: list[Cut], made: list[np.ndarray]) -> pd.DataFrame:
    """Measure by panel. Errors are joined over panels, and a download's over cuts too, by the geometric mean."""

    def geometric(values: pd.Series) -> float:
        return float(np.exp(np.log(values).mean()))

    rows = pd.DataFrame(map(scored, [protocol] * len(cuts), cuts, made), [cut.panel for cut in cuts]).astype(float)
    rules = dict.fromkeys(rows, "mean") | {"error": geometric, "worst factor": "max"}
    panels = rows.groupby(level=0, sort=False).agg({name: rules[name] for name in rows})
    rules |= {"MASE": geometric, "log error": geometric}
    panels.loc["all"] = [panels[name].agg(rules[name]) for name in rows]
    return panels.T.dropna(how="all")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", help="the Python of an environment with statsforecast and chronos-forecasting")
    parser.add_argument("--release-python", help="the Python of an environment with another release of tourcast")
    options = parser.parse_args()
    if not (SHARED / "data").is_dir():
        sys.exit("Skipped: ../shared/data is absent.")
    others = [
        ("other release", options.release_python, "tourcast"),
        ("AutoETS", options.peer_python, "auto_ets"),
        ("Chronos-2", options.peer_python, "chronos"),
    ]
    tables = {}
    for protocol, make_cuts in PROTOCOLS.items():
        cuts = list(make_cuts())
        made = {"auto": by_peer(sys.executable, "tourcast", cuts, keep=False)}
        made |= {name: by_rule(rule, cuts) for name, rule in RULES[protocol].items()}
        made |= {name: by_peer(python, peer, cuts) for name, python, peer in others if python}
        table = pd.concat({name: summary(protocol, cuts, each) for name, each in made.items()}).swaplevel()
        tables[protocol] = table.loc[table.index.unique(0)]
    table = pd.concat(tables)
    print(table[["all", *table.columns.drop("all")]].to_string(float_format="{:.3f}".format, na_rep=""))
