import os
import re
import shutil
from html import unescape

import pytest
from support import ROOT, frame_of, spec_of

import tourcast


@pytest.fixture(scope="session")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Chromium's sandbox cannot start as root.
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        yield playwright.chromium.launch(executable_path=chromium, chromium_sandbox=not as_root)


@pytest.fixture
def opened(browser):
    """Opens a file with the network off. The test fails on any console error or warning, dialog or request."""
    contexts, faults = [], []

    def open_page(file, width=1200, scripts=True):
        context = browser.new_context(
            viewport={"width": width, "height": 800}, offline=True, java_script_enabled=scripts
        )
        contexts.append(context)
        page = context.new_page()
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        allowed = (file.as_uri(), "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="session")
def turkiye(tmp_path_factory):
    return tourcast.apply(ROOT / "specs" / "turkiye_reasons.yaml", out=tmp_path_factory.mktemp("turkiye"), jobs=1)


@pytest.fixture(scope="session")
def quarterly(tmp_path_factory):
    return tourcast.apply(ROOT / "specs" / "turkiye_quarterly.yaml", out=tmp_path_factory.mktemp("quarterly"), jobs=1)


@pytest.fixture(scope="session")
def outlook(tmp_path_factory):
    """The example with measures, drivers and fiscal years, with an index and slides."""
    spec, folder = ROOT / "specs" / "outlook.yaml", tmp_path_factory.mktemp("outlook")
    (folder / "spec.yaml").write_text(f"extends: {spec}\nreport: {{slides: true, index_to: 2018/19}}", encoding="utf-8")
    return tourcast.apply(folder / "spec.yaml", out=folder / "out", jobs=1)


@pytest.fixture
def reported(tmp_path):
    """Runs a spec on an array or a DataFrame, into a folder."""

    def apply(data, per_year=12, first_year=2000, folder="out", **sections):
        frame = data if hasattr(data, "columns") else frame_of(data, per_year, first_year)
        return tourcast.apply(spec_of(**sections), data=frame, out=tmp_path / folder, jobs=1, cache=False)

    return apply


@pytest.fixture(scope="session")
def text_of():
    """What a page, or one of its sections, says without its scripts."""

    def text(folder, section=None, name="report.html"):
        html = (folder / name).read_text(encoding="utf-8").split("<main>")[1].split("</main>")[0]
        if section:
            html = html.split(f'<section id="{section}"')[1].split("</section>")[0].partition(">")[2]
        html = re.sub(r"<script.*?</script>|</?(b|bdi|a|q|i|code)( [^>]*)?>", "", html, flags=re.S)
        return " ".join(unescape(re.sub(r"<[^>]+>", " ", html)).split())

    return text
