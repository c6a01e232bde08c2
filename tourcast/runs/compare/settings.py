"""What changed in the spec, and whether that can move a forecast."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from tourcast.core.messages import Message
from tourcast.runs.compare.findings import Column, Finding, FindingTable
from tourcast.spec.model import Spec

# A new file is the point of an update, and the page's looks are no part of a forecast.
_NOT_SHOWN = re.compile(r"report\..*|(.*\.)?data\.(path|synthetic)")
_WORDS_ONLY = re.compile(r"title|(.*\.)?data\.source|(series|measures\..*)\.unit|forecast\.adjust\..*\.reason")
_READING = re.compile(
    r"data\..*|series\.(period|value|frequency|from|to|(groups|top)\..*)|measures\..*\.multiply|"
    r"series\.drivers\..*\.(data\..*|period|keys|value|as)"
)
_BESIDE_THE_HEADLINE = re.compile(r"(scenarios|what_ifs|targets|sweep)\..*|forecast\.(horizon|until|levels)")


@dataclass(frozen=True)
class SpecChanges:
    changed: dict[str, tuple[str | None, str | None]]
    """Each setting's old and new value, by its dotted path."""

    @property
    def acting(self) -> list[str]:
        return [name for name in self.changed if not _WORDS_ONLY.fullmatch(name)]

    @property
    def of_reading(self) -> list[str]:
        """Those that change what is read from the files."""
        return [name for name in self.acting if _READING.fullmatch(name)]

    @property
    def of_forecasting(self) -> list[str]:
        """Those that change what the headline makes of the same data."""
        return [
            name for name in self.acting if not _READING.fullmatch(name) and not _BESIDE_THE_HEADLINE.fullmatch(name)
        ]


def spec_changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> SpecChanges:
    """Between two runs' records."""
    before, after = (dict(_settings(_with_todays_defaults(record["spec"]), "")) for record in (old, new))
    names = [name for name in before | after if before.get(name) != after.get(name) and not _NOT_SHOWN.fullmatch(name)]
    return SpecChanges({name: (before.get(name), after.get(name)) for name in names})


def spec_finding(old: Mapping[str, Any], new: Mapping[str, Any], changes: SpecChanges) -> Finding:
    finding = Finding("spec", Message("diff.spec.heading"))
    if rows := [[name, *values] for name, values in changes.changed.items()]:
        columns = [Column.of(name, "text") for name in ("setting", "old", "new")]
        finding.tables.append(FindingTable("settings", Message("diff.spec.changed"), columns, rows, len(rows)))
    else:
        finding.sentences.append(Message("diff.spec.same"))
    before, after = old["versions"], new["versions"]
    if moved := [
        Message("diff.spec.version", name=name, old=before[name], new=now)
        for name, now in after.items()
        if before.get(name, now) != now
    ]:
        finding.sentences.append(Message("diff.spec.versions", versions=moved))
    return finding


def _with_todays_defaults(spec: dict[str, Any]) -> dict[str, Any]:
    """A setting that was added since the old run is no change. A model from a package that has gone cannot be read."""
    with suppress(ValidationError):
        return Spec.model_validate(spec).model_dump(mode="json", by_alias=True)
    return spec


def _settings(section: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(section, list) and any(isinstance(item, dict) for item in section):
        section = dict(enumerate(section))
    if isinstance(section, dict):
        for key, value in section.items():
            yield from _settings(value, f"{path}.{key}" if path else key)
    elif section not in (None, "", []):
        yield path, ", ".join(map(_written, section)) if isinstance(section, list) else _written(section)


def _written(value: Any) -> str:
    """As a spec has it."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
