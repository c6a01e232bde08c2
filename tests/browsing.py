"""Reading a report that is open in Chromium."""

import numpy as np

CELLS = "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"


def printed(page):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    return page


def rows(page, table):
    return page.locator(f"{table} tbody tr").evaluate_all(CELLS)


def values(page, table):
    """The full figures behind a table's cells, by the name of each row."""
    found = page.locator(f"{table} tbody tr").evaluate_all(
        "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.dataset.value ?? cell.textContent))"
    )
    return {name: [float(cell or "nan") for cell in cells] for name, *cells in found}


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


@np.vectorize
def rounded(value):
    return float(f"{value:.3g}")


def saved(page, figure, button=".download"):
    with page.expect_download() as download:
        page.locator(figure).first.locator(button).click()
    return download.value


def downloaded(page, figure):
    return saved(page, figure).path()
