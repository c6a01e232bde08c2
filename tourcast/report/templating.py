"""Templates, run in Jinja's sandbox, into one HTML file that needs no network."""

import importlib.util
import re
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import ChoiceLoader, FileSystemBytecodeCache, FileSystemLoader, PrefixLoader, StrictUndefined, pass_context
from jinja2.bccache import Bucket
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from tourcast.core.messages import Message
from tourcast.core.problems import InputError, Place, Problem
from tourcast.report.locale.words import Words
from tourcast.report.numbers import MISSING, Numbers
from tourcast.report.plain import as_json, plain

_PACKAGE = Path(__file__).parents[1]
# Inside the package when installed from a wheel, and beside it in a checkout.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"

_STYLES = ("page.css", "figures.css", "print.css", "custom.css")
_SCRIPTS = (
    "numbers.js",
    "marks.js",
    "axes.js",
    "series.js",
    "download.js",
    "picture.js",
    "figures.js",
    "tables.js",
    "picker.js",
)
# Jinja's cache knows neither its own version nor the settings below, which this file's time stands for.
_COMPILED = f"template-%s-{jinja2.__version__}-{Path(__file__).stat().st_mtime_ns}.cache"
_SCRIPTS_GO_HERE = "<!-- scripts -->"
SCRIPT_WORDS = re.compile(r'\b_\("([^"]+)"')
"""The texts that a script translates."""


def write_page(
    template: str,
    context: Mapping[str, Any],
    file: Path,
    *,
    words: Words,
    phrases: Mapping[str, Callable[..., Message]] | None = None,
    overrides: Path | None = None,
    chart_data: bytes = b"null",
) -> None:
    """`phrases` become filters. `overrides` is a folder of templates that come before ours. `chart_data` is JSON for
    `series.js`."""
    environment = _environment(words.numbers, overrides)
    environment.filters["term"] = pass_context(lambda _, english: words.term(english))
    environment.filters |= {name: _worded(phrase, words) for name, phrase in (phrases or {}).items()}
    environment.globals |= plain(context, words.marked_up) | {
        "styles": Markup(_static(_STYLES, overrides)),
        "language": words.language,
        "direction": "rtl" if words.is_right_to_left else "ltr",
        "_": lambda *wordings, **parameters: words.say(*wordings, **parameters),
    }
    try:
        before, _, after = environment.get_template(template).render().lstrip().partition(_SCRIPTS_GO_HERE)
    except Exception as error:
        if problem := overrides and _users_fault(error, overrides):
            raise InputError(problem) from None
        raise
    scripts = _static(_SCRIPTS, overrides)
    wordings = as_json({english: words.term(english) for english in SCRIPT_WORDS.findall(scripts)})
    given = f"LOCALE = {as_json(words.numbers.tag)}, SUFFIXES = {as_json(words.numbers.suffixes)}, WORDS = {wordings}"
    ours = f'"use strict";\n{{\nconst {given};\n{scripts}}}'
    with file.open("wb") as stream:
        stream.write(before.encode())
        if after:
            # Megabytes that pass through as bytes, after the text so that the text shows first.
            stream.writelines([b'<script type="application/json" id="chart-data">', chart_data, b"</script>\n"])
            stream.writelines([b"<script>", _plotly(), b"</script>\n<script>", ours.encode(), b"</script>"])
            stream.write(after.encode())


def _worded(phrase: Callable[..., Message], words: Words) -> Callable[..., str]:
    return pass_context(lambda _, value, *more: MISSING if value is None else words(phrase(value, *more)))


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling takes longer than rendering, so keep the result as Python does: in `__pycache__`, if it can."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)


def _environment(numbers: Numbers, overrides: Path | None) -> SandboxedEnvironment:
    ours = FileSystemLoader(TEMPLATES)
    theirs = [FileSystemLoader(overrides, encoding="utf-8-sig")] if overrides else []
    environment = SandboxedEnvironment(
        loader=ChoiceLoader([*theirs, ours, PrefixLoader({"tourcast": ours})]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        bytecode_cache=None if overrides else _CompiledTemplates(str(Path(__file__).parent / "__pycache__"), _COMPILED),
    )
    formats = numbers.formats()
    environment.filters |= formats | {
        "show": lambda value, name: formats[name](value),
        "json": as_json,
        "zip": lambda *lists: _transposed(lists),
        "transposed": _transposed,
        "divided": lambda values, by: [value / by for value in values],
        "words": lambda name: str(name).replace("_", " "),
    }
    return environment


def _transposed(lists: Iterable[Iterable[Any]]) -> list[list[Any]]:
    return [list(row) for row in zip(*lists, strict=False)]


def _static(names: tuple[str, ...], overrides: Path | None) -> str:
    folders = [folder / "static" for folder in (overrides, TEMPLATES) if folder]
    found = (next((folder / name for folder in folders if (folder / name).is_file()), None) for name in names)
    return "\n".join(file.read_text(encoding="utf-8-sig") for file in found if file)


def _plotly() -> bytes:
    """Found without importing the package, which is slow."""
    package = importlib.util.find_spec("plotly")
    assert package and package.origin
    return (Path(package.origin).parent / "package_data" / "plotly.min.js").read_bytes()


def _users_fault(error: Exception, overrides: Path) -> Problem | None:
    """Jinja puts the lines of templates into the traceback. None if the user has no template there to blame."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).resolve().is_relative_to(overrides.resolve()):
            place = Place(frame.filename, frame.lineno or 1, 1, frame.line or "")
            return Problem.of("template_failed", place=place, type=type(error).__name__, error=error)
    if any(overrides.rglob("*.html")):  # such as a file of macros that lacks one of ours
        return Problem.of("some_template_failed", ("report", "templates"), type=type(error).__name__, error=error)
    return None
