"""The `report` section."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import Field, field_validator, model_validator

from tourcast.core.problems import Place, Problem
from tourcast.core.settings import Many, Settings, Text, When
from tourcast.core.timeline import YEARLY, Timeline
from tourcast.spec.origin import beside
from tourcast.spec.overlay import Overlay

Section = Literal[
    "summary",
    "so_far",
    "forecast",
    "days",
    "years",
    "measures",
    "drivers",
    "targets",
    "what_ifs",
    "series",
    "history",
    "shocks",
    "scenarios",
    "models",
    "data",
    "audit",
]

Language = Literal["en", "tr", "ar"]
TRANSLATED = get_args(Language)[1:]

LOGO_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
_LOGO_MEGABYTES = 2


class ReportSettings(Settings):
    """What the report shows, and how."""

    sections: Many[Section] = Field(
        get_args(Section), min_length=1, description="The sections, in order. One with nothing to show is left out."
    )
    language: Language = Field("en", description="Of the page, `diff`, the workbook and the slides.")
    locale: Text = Field("en", description="How numbers are written: `de` gives 12,4 M. It follows `language`.")
    slides: bool = Field(False, description="Also write `briefing.pptx`.")
    index_to: When | None = Field(None, description="A year of the data, which is 100 in the table of series by year.")
    notes: Many[Text] = Field((), description="The analyst's notes, as plain text, shown after the summary.")
    logo: Text | None = Field(None, description="An image for the page's head, relative to the spec.")
    compare_with: Many[Overlay] = Field(
        (), description="Files of later actuals or of another forecast, to draw over the forecast."
    )
    templates: Text | None = Field(
        None, description="A folder of templates, relative to the spec, that override tourcast's by name."
    )

    @model_validator(mode="before")
    @classmethod
    def _numbers_follow_the_language(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("language") in TRANSLATED and given.get("locale") is None:
            return given | {"locale": given["language"]}
        return given

    @field_validator("compare_with", mode="before")
    @classmethod
    def _a_path_is_enough(cls, given: Any) -> Any:
        items = given if isinstance(given, list | tuple) else [given]
        return [{"path": item} if isinstance(item, str) else item for item in items]

    def check(self, folder: Path) -> Iterator[Problem]:
        """Faults, with paths relative to this section. `folder` holds the spec."""
        if self.locale != "en" and not _is_locale(self.locale):
            yield Problem.of("unknown_locale", ("locale",), locale=self.locale)
        if self.logo is not None:
            yield from (problem.under("logo") for problem in _check_logo(beside(folder, self.logo)))
        if self.templates is not None:
            yield from (problem.under("templates") for problem in _check_templates(beside(folder, self.templates)))

    def check_against(self, timeline: Timeline) -> Iterator[Problem]:
        year, whole = self.index_to, timeline.whole_years
        if year is None:
            return
        if not whole:
            yield Problem.of("index_without_years", ("index_to",))
        elif year.frequency != YEARLY:
            yield Problem.of("index_not_a_year", ("index_to",), period=year, example=whole.names[-1])
        elif not whole.start <= year.ordinal < whole.stop:
            yield Problem.of(
                "index_outside_data", ("index_to",), period=year, first=whole.names[0], last=whole.names[-1]
            )


def _is_locale(name: str) -> bool:
    from babel import Locale, UnknownLocaleError

    try:
        Locale.parse(name.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return False
    return True


def _check_logo(file: Path) -> Iterator[Problem]:
    if not file.is_file():
        yield Problem.of("no_logo_file", file=file)
    elif file.suffix.lower() not in LOGO_TYPES:
        yield Problem.of("logo_format", name=file.name, logo_types=", ".join(LOGO_TYPES))
    elif file.stat().st_size > _LOGO_MEGABYTES * 1e6:
        yield Problem.of("logo_too_large", name=file.name, logo_megabytes=_LOGO_MEGABYTES)


def _check_templates(folder: Path) -> Iterator[Problem]:
    from jinja2 import Environment, TemplateSyntaxError

    if not folder.is_dir():
        yield Problem.of("no_template_folder", folder=folder)
    for file in filter(Path.is_file, sorted([*folder.rglob("*.html"), *folder.glob("static/*.[cj]s*")])):
        try:
            source = file.read_text(encoding="utf-8-sig")
            if file.suffix == ".html":
                Environment().parse(source)
        except UnicodeDecodeError:
            yield Problem.of("template_encoding", place=Place(str(file)))
        except TemplateSyntaxError as error:
            place = Place(str(file), error.lineno, 1, "".join(source.split("\n")[error.lineno - 1 : error.lineno]))
            yield Problem.of("template_syntax", place=place, message=error.message)
