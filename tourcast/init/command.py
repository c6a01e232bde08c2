"""`tourcast init`: look at a data file and write a spec that runs as it is."""

import json
import os
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Place, Problem
from tourcast.effects.shocks.detection import MOST_REPORTED, as_spec_lines, find_episodes
from tourcast.effects.shocks.episodes import Episode
from tourcast.init.guessing import Guess, guess_settings
from tourcast.init.spec_text import inline, printable, section_lines
from tourcast.reading.cells.labels import quoted
from tourcast.reading.faults import file_fault, listed
from tourcast.spec.model import MOST_YEARS_AHEAD, ForecastSettings, Spec

SCHEMA_FILE = "tourcast.schema.json"

_DRIVERS_OFFERED = 3


@dataclass(frozen=True)
class Initialised:
    spec_file: Path
    summary: str
    """What was understood, in plain text."""


def init_spec(data_file: Path, spec_file: Path | None = None, horizon: int | None = None) -> Initialised:
    """By default the spec is written to the current folder, under the data file's name."""
    spec_file = spec_file or Path(f"{data_file.stem}.yaml")
    if spec_file.is_symlink() or spec_file.exists():
        raise file_fault(str(spec_file), "spec_exists")
    guess = guess_settings(data_file)
    panel = guess.reading.panel
    horizon = horizon or ForecastSettings().periods_after(panel)
    if horizon > (most := MOST_YEARS_AHEAD * panel.per_year):
        raise InputError(
            Problem.of(
                "init_horizon", ("forecast", "horizon"), horizon=horizon, most_years_ahead=MOST_YEARS_AHEAD, most=most
            )
        )
    shocks = as_spec_lines(collapses, panel) if (collapses := find_episodes(panel)[-MOST_REPORTED:]) else ""
    try:
        spec_file.parent.mkdir(parents=True, exist_ok=True)
        text = _spec_text(guess, data_file, _relative(data_file, spec_file.parent), shocks, horizon)
        with spec_file.open("x", encoding="utf-8") as file:
            file.write(text)
        _write_schema(spec_file.parent / SCHEMA_FILE)
    except OSError as error:
        raise InputError(Problem.of("unwritable", place=Place(str(spec_file)), strerror=error.strerror)) from None
    return Initialised(spec_file, _summary(guess, spec_file, collapses))


def _relative(data_file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(data_file.parent.resolve() / data_file.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return data_file.resolve().as_posix()


def _write_schema(file: Path) -> None:
    """Brings an earlier schema up to date, and leaves any other file of that name alone."""
    schema = Spec.model_json_schema()
    if not file.is_symlink() and (not file.exists() or schema["description"].encode() in file.read_bytes()):
        file.write_text(json.dumps(schema, indent=1) + "\n", encoding="utf-8")


def _spec_text(guess: Guess, data_file: Path, path: str, shocks: str, horizon: int) -> str:
    draft, panel = guess.draft, guess.reading.panel
    title = re.sub(r"[_\s]+", " ", data_file.stem).strip()
    lines = [
        f"# yaml-language-server: $schema={SCHEMA_FILE}",
        "version: 1",
        f"title: {quoted(title[:1].upper() + title[1:])}",
        "",
        *section_lines("data", {"path": path, **draft.data}, draft.doubts),
        "  # source: who published the data, for the report",
        "",
        *section_lines("series", draft.series | {"frequency": panel.timeline.frequency.name}),
    ]
    if panel.key_names and not panel.measure.is_rate:
        lines.append("  # totals: true  # also forecast the sums, if these series can be added up")
    if draft.other_measures:
        drivers = {name: {"future": "auto"} for name in draft.other_measures[:_DRIVERS_OFFERED]}
        lines.append(f"  # drivers: {inline(drivers)}")
    if shocks:
        lines += ["", "# `auto` allows for these collapses by itself. To apply them to other models too, declare them:"]
        lines += [f"# {line}" for line in shocks.splitlines()]
    lines += ["", "forecast:", f"  horizon: {horizon}  # {panel.timeline.frequency.noun}s", ""]
    return "\n".join(lines)


def _summary(guess: Guess, spec_file: Path, collapses: list[Episode]) -> str:
    draft, panel = guess.draft, guess.reading.panel
    sheets = listed(draft.data.get("sheet", []))
    facts = {
        "sheet": sheets + _aside("other tables", guess.other_sheets),
        "layout": draft.layout,
        "period": f"{listed(draft.series['period'])}: {_span(panel)}",
        "keys": (listed(panel.key_names) or "none") + _aside("not needed", draft.unused),
        "value": repr(panel.measure.name) + _aside("other figures", draft.other_measures),
        "series": f"{panel.n_series:,}" + (f": {listed(panel.labels)}" if panel.key_names else ""),
        "collapse": ", ".join(f"{panel.periods[each.first]} to {panel.periods[each.stop - 1]}" for each in collapses)
        or "none found",
    }
    lines = [f"  {name:<9} {fact}" for name, fact in facts.items() if fact]
    lines += [f"Note: {replace(notice, snippet='')}" for notice in guess.reading.notices]
    lines += [f"Check data.{name}, set to {inline(draft.data[name])}: {doubt}" for name, doubt in draft.doubts.items()]
    lines = [f"Wrote {spec_file}", *lines, f"Next: tourcast plan {shlex.quote(str(spec_file))}"]
    return "\n".join(map(printable, lines))


def _aside(title: str, names: list[str]) -> str:
    return f" ({title}: {listed(names)})" if names else ""


def _span(panel: Panel) -> str:
    return f"{panel.timeline.frequency.name}, {panel.period(panel.start)} to {panel.period(panel.stop - 1)}"
