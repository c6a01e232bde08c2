"""The report's size, the time to write it, and the time until it is usable, for synthetic monthly panels.

Usable means that Chromium has drawn the first chart, and has answered a search by drawing another series.
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from harness import synthetic_table
from playwright.sync_api import Browser, sync_playwright

import tourcast
from tourcast.report.files import writers_for

SPEC = {
    "series": {"period": "period", "keys": ["region", "place"], "value": "visitors", "totals": [[], ["region"]]},
    "forecast": {"horizon": 24},
}


def until_usable(browser: Browser, file: Path) -> tuple[float, float, int]:
    """Wall seconds, CPU seconds of the page's own thread, and how many series the picker offers."""
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    started = time.perf_counter()
    page.goto(file.as_uri())
    page.wait_for_function("document.querySelector('#summary .js-line') !== null")
    offered = page.evaluate("document.getElementById('series-picker').length")
    wanted = page.evaluate("[...document.getElementById('series-picker').options].at(-1).textContent")
    page.fill("#series-search", wanted)
    page.wait_for_function(
        "name => document.querySelector('#explorer figcaption').textContent.includes(name)", arg=wanted
    )
    took = time.perf_counter() - started
    metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
    page.close()
    return took, metrics["TaskDuration"], offered


if __name__ == "__main__":
    chromium = shutil.which("chromium") or sys.exit("This needs chromium on the PATH.")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=os.geteuid() != 0)
        for series in map(int, sys.argv[1:] or (10, 1000, 10_000)):
            results = tourcast.apply(SPEC, data=synthetic_table(series, 20))
            print(f"{series:,} series of 20 years, in {len(results.tables)} tables")
            for name, write in writers_for(results.spec.report).items():
                started, file = time.process_time(), Path(scratch, name)
                write(results, file)
                print(f"  {name:12} {file.stat().st_size / 1e6:5.1f} MB, {time.process_time() - started:.2f} CPU s")
            took, cpu, offered = until_usable(browser, Path(scratch, "report.html"))
            print(f"  usable after {took:.2f} s ({cpu:.2f} CPU s), with {offered:,} series to pick from", flush=True)
