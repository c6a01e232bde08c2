"""The report and `diff` on daily and weekly data."""

import re

import pandas as pd
import pytest
from day_support import days, rows
from support import CHEAP, ROOT, cli

import tourcast


def table_rows(page, name):
    body = page.split(f'id="{name}"')[1].split("</table>")[0].split("<tbody>")[1]
    return [
        re.findall(r"<bdi>(.*?)</bdi>", row)[:1] + re.findall(r'data-value="(.*?)"', row)
        for row in body.split("</tr>")[:-1]
    ]


def test_the_shipped_spec_reports_weekdays_holidays_months_and_the_busiest_days(tmp_path):
    spec = ROOT / "specs" / "attractions_daily.yaml"
    results = tourcast.apply(spec, out=tmp_path, jobs=1, overrides={"scenarios": CHEAP, "series.from": "2023-09"})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    total = results.forecast.query("site == 'Total' and measure == 'visitors'")
    assert [row[0] for row in table_rows(page, "busiest-table")] == list(total.nlargest(10, "forecast")["period"])
    assert [row[0] for row in table_rows(page, "months-table")] == list(results.forecast_monthly["period"].unique())
    effects = {row[0]: float(row[3]) for row in table_rows(page, "holidays-table")}
    assert 0.2 < effects["Good Friday"] < 0.9
    assert "Each weekday against the average day" in page and "Gaussian process" in page


def test_a_forecast_that_completes_no_year_is_told_by_its_last_whole_month(tmp_path):
    table, _ = days("2024-01-01", "2025-04-23")
    spec = {"series": {"keys": ["series"], "totals": True}, "forecast": {"horizon": 50}, "scenarios": CHEAP}
    spec["what_ifs"] = {"boom": {"adjust": [{"from": "2025-05-10", "step": "10%"}]}}
    results = tourcast.apply(spec, data=rows(table), out=tmp_path, jobs=1)
    lead = table_rows((tmp_path / "report.html").read_text(encoding="utf-8"), "lead-table")
    assert [row[0] for row in lead] == [f"2025-0{month}" for month in range(1, 6)]
    may = results.forecast_monthly.query("series == 'Total'")["forecast"].iloc[-1]
    assert [float(lead[2][1]), float(lead[-1][1])] == pytest.approx([table.loc["2025-03"].sum().sum(), may], rel=1e-4)
    assert float(lead[-1][2]) == pytest.approx(may / table.loc["2024-05"].sum().sum() - 1, abs=1e-4)


@pytest.mark.parametrize(
    ("frequency", "span"), [("daily", "2025-06-02 to 2025-06-15"), ("weekly", "2025-W23 to 2025-W24")]
)
def test_diff_scores_the_new_days(tmp_path, frequency, span):
    table, _ = days("2025-01-06", "2025-06-15")
    for last in ("2025-06-01", "2025-06-15"):
        spec = {"series": {"keys": ["series"], "frequency": frequency}, "forecast": {"until": "2025-07-31"}}
        tourcast.apply(spec | {"scenarios": CHEAP}, data=rows(table.loc[: pd.Timestamp(last)]), out=tmp_path, jobs=1)
    done = cli("diff", tmp_path)
    assert done.returncode == 0, done.stderr
    assert span in done.stdout
