"""`tourcast init`: look at a data file and write a spec that runs as it is."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tourcast.core.problems import InputError, Place, Problem
from tourcast.effects.shocks.detection import MOST_REPORTED, as_spec_lines, find_episodes
from tourcast.init.guessing import guess_settings
from tourcast.init.spec_file import SCHEMA_FILE, spec_file_text
from tourcast.init.stated import stated_settings
from tourcast.init.summary import summary
from tourcast.reading.faults import file_fault
from tourcast.spec.model import MOST_YEARS_AHEAD, ForecastSettings, Spec


@dataclass(frozen=True)
class Initialised:
    spec_file: Path
    summary: str
    """What was understood, in plain text."""


def init_spec(
    data_file: Path, spec_file: Path | None = None, horizon: int | None = None, stated: Sequence[str] = ()
) -> Initialised:
    """By default the spec is written to the current folder, under the data file's name. `stated` are settings of
    `data` that the file leaves open, each as NAME=VALUE."""
    spec_file = spec_file or Path(f"{_bare_name(data_file)}.yaml")
    if spec_file.is_symlink() or spec_file.exists():
        raise file_fault(str(spec_file), "spec_exists")
    guess = guess_settings(data_file, stated_settings(stated))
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
        text = spec_file_text(guess, _bare_name(data_file), _relative(data_file, spec_file.parent), shocks, horizon)
        with spec_file.open("x", encoding="utf-8") as file:
            file.write(text)
        _write_schema(spec_file.parent / SCHEMA_FILE)
    except OSError as error:
        raise InputError(Problem.of("unwritable", place=Place(str(spec_file)), strerror=error.strerror)) from None
    return Initialised(spec_file, summary(guess, spec_file, collapses))


def _bare_name(file: Path) -> str:
    return re.sub(r"(?i)\.(csv|tsv|txt|xlsx?|ods|parquet)$", "", file.stem) or file.stem  # of data.csv.gz too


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
