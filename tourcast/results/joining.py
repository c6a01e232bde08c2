"""An output table in the columns and types of the frame that it came from, so that the two can be merged."""

import datetime
from typing import TYPE_CHECKING, Any

import pandas as pd

from tourcast.core.timeline import DAILY, Period, Timeline, date_of, day_of
from tourcast.reading.cells.labels import tidy
from tourcast.reading.cells.period_text import Part, parse_period
from tourcast.reading.formats.stored import Frame, as_pandas, frame_grid

if TYPE_CHECKING:
    from tourcast.results.results import Results


def like_input(results: "Results", frame: Frame, table: pd.DataFrame) -> pd.DataFrame:
    """What the frame has no form for, such as `Total` or a fiscal year, stays as it is."""
    given, timeline = as_pandas(frame), results.panel.timeline
    given = given.reset_index([name for name in given.index.names if name and name not in given])
    columns = {
        name: _converted(table[name], _by_text(given[name]), given[name])
        for name in results.panel.key_names
        if name in given and name in table
    }
    stated = [name for name in results.spec.series.period if name in given]
    if "period" not in table or not stated:
        return table.assign(**columns)
    whole = timeline.extended(results.horizon)
    periods = {name: whole.period(ordinal) for name, ordinal in zip(whole.names, whole.ordinals, strict=True)}
    for name in stated:
        columns[name] = _converted(
            table["period"], _as_written(given[name], periods, timeline, len(stated)), given[name]
        )
    return table.assign(**columns)


def _converted(labels: "pd.Series[Any]", originals: dict[str, Any], like: "pd.Series[Any]") -> "pd.Series[Any]":
    found = labels.astype(object).map({label: originals.get(label, label) for label in labels.unique()})
    if labels.isin(originals).all() and not isinstance(like.dtype, pd.CategoricalDtype):
        return found.astype(like.dtype)
    return found


def _by_text(column: "pd.Series[Any]") -> dict[str, Any]:
    """Each distinct value, by the text that the reader makes of it."""
    distinct = column.dropna().drop_duplicates().reset_index(drop=True)
    grid = frame_grid("", distinct.to_frame())
    texts = grid.texts.to_pylist()
    return {tidy(texts[code]): value for code, value in zip(grid.codes[1:, 0], distinct, strict=True)}


def _as_written(
    column: "pd.Series[Any]", periods: dict[str, Period], timeline: Timeline, columns: int
) -> dict[str, Any]:
    """Each period as this column has it, or would have it."""
    by_text, first_days = _by_text(column), {name: date_of(period.first(DAILY)) for name, period in periods.items()}
    parts = [(part, value) for text, value in by_text.items() if (part := parse_period(text))]
    if not parts:
        return {}
    part, sample = parts[-1]
    if not part.year:  # the month or the quarter, beside a column of years
        positions = {part.position: value for part, value in parts}
        return {
            name: positions[position]
            for name, period in periods.items()
            if (position := period.ordinal % timeline.per_year + 1) in positions
        }
    if part.per_year == 1 and not isinstance(sample, pd.Period) and (columns > 1 or timeline.offset == 0):
        return {
            name: type(sample)(day.year) for name, day in first_days.items() if not str(sample).strip("0123456789.")
        }
    known = {_holding(part, timeline): value for part, value in parts if part.year}
    continued = {name: _continued(sample, part, period, timeline) for name, period in periods.items()}
    return {name: value for name, value in continued.items() if value is not None} | known


def _holding(part: Part, timeline: Timeline) -> str:
    return timeline.name(Period(day_of(_date(part)), DAILY).first(timeline))


def _date(part: Part) -> datetime.date:
    return datetime.date(part.year, (part.position - 1) * 12 // max(part.per_year, 1) + 1, part.day or 1)


def _continued(sample: Any, part: Part, period: Period, timeline: Timeline) -> Any:
    """A date keeps its distance from the start of its period, or stays on its last day."""
    if isinstance(sample, pd.Period):
        return pd.Period(date_of(period.first(DAILY)), sample.freqstr)
    if not part.day:
        return None
    day = day_of(_date(part))
    own = timeline.period(Period(day, DAILY).first(timeline))
    new = period.last(DAILY) if day == own.last(DAILY) else period.first(DAILY) + day - own.first(DAILY)
    if isinstance(sample, pd.Timestamp):
        return sample + pd.DateOffset(days=new - day)
    if isinstance(sample, datetime.date):
        return sample + datetime.timedelta(new - day)
    return str(date_of(new)) if sample == str(date_of(day)) else None
