"""Time and memory of a whole `apply` with no cache: the main job, then more and more synthetic series.

With `--peer-python`, the tourcast of another environment, such as release 0.1.0, is timed beside this one.
"""

import argparse
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import psutil
from harness import ROOT, run, synthetic_table

SPEC = """\
data: {path: data.csv, synthetic: true}
series: {period: period, keys: [region, place], value: visitors, totals: [[], [region]]}
forecast: {horizon: 24}
"""


def measured(*command: object) -> tuple[float, float]:
    """Wall seconds, and the most gigabytes that the process and its workers held together."""
    worker, peak, started = threading.Thread(target=run, args=command), 0, time.perf_counter()
    worker.start()
    while worker.is_alive():
        try:
            peak = max(peak, sum(child.memory_info().rss for child in psutil.Process().children(recursive=True)))
        except psutil.NoSuchProcess:
            continue
        worker.join(0.02)
    return time.perf_counter() - started, peak / 1e9


def row(name: str, spec: Path, pythons: list[str], repeats: int) -> None:
    """Medians. A machine's speed drifts, so the releases take turns."""

    def once(python: str) -> tuple[float, float]:
        with tempfile.TemporaryDirectory() as out:
            # -P keeps a checkout in the working folder from standing in for the peer's own package.
            return measured(python, "-P", "-m", "tourcast", "apply", spec, "--out", out)

    found = np.median([list(map(once, pythons)) for _ in range(repeats)], axis=0)
    print(f"| {name} | " + " | ".join(f"{took:.1f} s | {memory:.2f} GB" for took, memory in found) + " |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", help="the Python of an environment that has another release of tourcast")
    pythons = [sys.executable, *filter(None, [parser.parse_args().peer_python])]
    row("the main job", ROOT / "specs" / "turkiye_reasons.yaml", pythons, 7)
    for series in 100, 1000, 10_000:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            synthetic_table(series, 20).drop(columns="spending").to_csv(folder / "data.csv", index=False)
            (folder / "spec.yaml").write_text(SPEC)
            row(f"{series:,} series", folder / "spec.yaml", pythons, 3)
