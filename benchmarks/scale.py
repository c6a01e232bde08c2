"""Time and memory of a whole `apply` with default settings, as the number of synthetic series grows."""

import tempfile
import threading
import time
from pathlib import Path

import psutil
from harness import TOURCAST, run, synthetic_table

SPEC = """\
data: {{path: data.csv, synthetic: true}}
series: {{period: period, keys: [region, place], value: visitors, totals: {totals}}}
forecast: {{horizon: 24}}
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


if __name__ == "__main__":
    for series in 100, 1000, 10_000:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            synthetic_table(series, 20).drop(columns="spending").to_csv(folder / "data.csv", index=False)
            for name, totals in ("no totals", "false"), ("totals", "[[], [region]]"):
                (folder / "spec.yaml").write_text(SPEC.format(totals=totals))
                took, memory = measured(TOURCAST, "apply", folder / "spec.yaml", "--out", folder / name)
                print(f"{series:>6,} series of 20 years, {name:9} {took:6.2f} s {memory:5.2f} GB", flush=True)
