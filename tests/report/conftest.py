import os
import re
import shutil
from contextlib import ExitStack
from functools import cache
from html import unescape

import pytest
from support import frame_of, spec_of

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


@pytest.fixture(scope="session")
def tab(browser):
    """The one tab with scripts, or the one without. A new tab takes seconds to start and to compile Plotly."""
    return cache(lambda scripts: browser.new_page(offline=True, java_script_enabled=scripts))


@pytest.fixture
def opened(tab):
    """Opens a file with the network off, in place of the last. The test fails on any console error or warning,
    dialog or request."""
    allowed, faults = ["data:", "blob:"], []
    listeners = {
        "console": lambda message: message.type in ("error", "warning") and faults.append(message.text),
        "pageerror": lambda error: faults.append(error.stack),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.url.startswith(tuple(allowed)) or faults.append(request.url),
    }
    with ExitStack() as tidying:

        @cache
        def watched(scripts):
            page = tab(scripts)
            for event, listener in listeners.items():
                page.on(event, listener)
                tidying.callback(page.remove_listener, event, listener)
            tidying.callback(page.goto, "about:blank")  # a report goes on drawing its charts
            return page

        def open_page(file, width=1200, scripts=True):
            page = watched(scripts)
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(media="null")
            allowed.append(file.as_uri())
            page.goto(file.as_uri())
            return page

        yield open_page
    assert not faults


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
