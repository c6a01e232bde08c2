"""`report.compare_with`: other figures, drawn over the forecast."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from tourcast.core.figures import MEASURE
from tourcast.core.panel import TOTAL, Panel
from tourcast.core.problems import InputError, Problem
from tourcast.core.settings import Settings, Text, Where
from tourcast.reading.formats.files import open_grids
from tourcast.reading.read import read_panel
from tourcast.reading.settings import DataSettings, SeriesSettings
from tourcast.spec.origin import beside


class Overlay(Settings):
    """Later actuals, or another forecast."""

    path: Text = Field(
        description="A file laid out like the data, or with the columns `period`, the keys and `value`. Without the "
        "keys it is about the total."
    )
    label: Text = Field("", description="Its name in the report. By default, the file's.")
    value: Text | None = Field(None, description="The column with the figures, if it has another name.")
    where: Where = Field(
        {},
        description="Keep only the rows with these labels. Of a table that tourcast wrote, the value and the first "
        "model are read by default.",
    )

    @property
    def name(self) -> str:
        return self.label or beside(Path(), self.path).stem.replace("_", " ")

    def read(self, folder: Path, data: DataSettings, series: SeriesSettings) -> Panel:
        """In the first layout that fits. Raises `InputError` if none does."""
        like_data = series.model_copy(
            update={"value": self.value or series.value, "drivers": {}, "from_": None, "to": None, "top": {}}
            | {"totals": False}
        )
        file = beside(folder, self.path)
        own_rows = DataSettings(where=_headline_rows(file, series) | self.where)
        simple = [
            (own_rows, SeriesSettings(period=period, keys=keys, value=value, year_starts=series.year_starts))
            for keys in dict.fromkeys([series.keys, ()])
            for period in dict.fromkeys([series.period, ("period",), ("year",)])
            for value in dict.fromkeys([self.value] if self.value else [series.value, "value", "forecast"])
        ]
        errors = []
        for layout in [(data.model_copy(update={"where": data.where | own_rows.where}), like_data), *simple]:
            try:
                return read_panel(file, *layout).panel
            except InputError as error:
                errors.append(error)
        if any(
            problem.fault.kind.startswith("problems.calendar_years") for each in errors for problem in each.problems
        ):
            raise InputError(Problem.of("overlay_calendar_years", name=file.name))
        # A fault with a place is in a cell, so the columns of that layout were found.
        raise min(errors, key=lambda error: not all(problem.place for problem in error.problems))

    def check(self, folder: Path, data: DataSettings, series: SeriesSettings, panel: Panel) -> Iterator[Problem]:
        if not (file := beside(folder, self.path)).is_file():
            yield Problem.of("no_overlay_file", file=file)
            return
        try:
            other = self.read(folder, data, series)
        except InputError as error:
            yield from (
                p
                if p.place or p.fault.kind.startswith("problems.overlay")
                else Problem.of("overlay_unreadable", name=file.name, message=p.fault)
                for p in error.problems
            )
            return
        has_grand_total = series.totals is True or () in (series.totals or ())
        names_a_total = series.totals and any(TOTAL in key for key in other.keys)
        if other.per_year not in (1, panel.per_year):
            yield Problem.of("overlay_frequency", name=file.name, frequency=other.timeline.frequency.name)
        elif not other.key_names and panel.n_series > 1 and not has_grand_total:
            yield Problem.of("overlay_without_total", name=file.name, key_names=", ".join(panel.key_names))
        elif other.key_names and set(panel.keys).isdisjoint(other.keys) and not names_a_total:
            yield Problem.of("overlay_without_series", name=file.name, first_label=panel.labels[0])


def _headline_rows(file: Path, series: SeriesSettings) -> Where:
    """A run's forecast.csv holds every measure under every model, and its headline comes first."""
    if file.suffix.lower() != ".csv":
        return {}
    grid = open_grids(file, DataSettings())[0][0]
    first = dict(zip(grid.row(0), grid.row(min(1, grid.height - 1)), strict=True))
    if "forecast" not in first:
        return {}
    wanted = {MEASURE: series.value, "model": first.get("model", "")}
    return {name: (label,) for name, label in wanted.items() if name in first and name not in series.keys}
