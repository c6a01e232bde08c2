"""Every English text that a reader of the page, the workbook or the slides can meet."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

from jinja2 import Environment, nodes

from tourcast.core.messages import CATALOGUES
from tourcast.models.external.custom import CustomForecaster, CustomLearner
from tourcast.models.registry import MODEL_KINDS
from tourcast.report.templating import SCRIPT_WORDS, TEMPLATES
from tourcast.scenarios.backtest import DefaultBacktest
from tourcast.scenarios.registry import AnyScenario

_TERMINAL_ONLY = re.compile(r"\b(problems|init|terminal)\b")
"""Catalogues with one of these in their name stay English, like the spec's keys and the commands."""


@dataclass(frozen=True)
class Wording:
    source: str
    english: str
    plural: str | None = None


def wordings() -> Iterator[Wording]:
    for file in sorted(CATALOGUES.glob("*.toml")):
        if not _TERMINAL_ONLY.search(file.name):
            yield from _entries(file.name, tomllib.loads(file.read_text(encoding="utf-8")))
    for file in sorted(TEMPLATES.rglob("*.html")):
        for call in Environment().parse(file.read_text(encoding="utf-8")).find_all(nodes.Call):
            if isinstance(call.node, nodes.Name) and call.node.name == "_":
                yield Wording(file.relative_to(TEMPLATES).as_posix(), *(text.as_const() for text in call.args))
    for file in sorted(TEMPLATES.glob("static/*.js")):
        yield from (Wording(file.name, text) for text in SCRIPT_WORDS.findall(file.read_text(encoding="utf-8")))
    described = [model.model_construct(kind=kind) for kind, model in MODEL_KINDS.items()]
    unlisted: list[Any] = [CustomForecaster, CustomLearner, DefaultBacktest]
    described += [each.model_construct() for each in (*get_args(AnyScenario), *unlisted)]
    yield from (Wording("descriptions", each.describe()) for each in described)


def _entries(source: str, entry: Any) -> Iterator[Wording]:
    if isinstance(entry, str):
        yield Wording(source, entry)
    elif set(entry) == {"one", "other"}:
        yield Wording(source, entry["one"], entry["other"])
    else:
        for inner in entry.values():
            yield from _entries(source, inner)
