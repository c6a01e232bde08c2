"""A plan together with a variant of it for each combination of its sweep."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path

from tourcast.core.memo import sharing
from tourcast.core.problems import InputError, Problem
from tourcast.models.external.custom import wrap
from tourcast.planning import Plan, Variant, make_plan
from tourcast.reading.formats.stored import Frame
from tourcast.spec.layers import overridden, plain
from tourcast.spec.loading import Draft, layer_of, validated


def plan_with_sweep(draft: Draft, data: Path | Frame | None, own_models: Mapping[str, object]) -> Plan:
    """Raises `InputError`. Variants share their steps wherever the swept settings make no difference."""
    spec, own = draft.spec, {name: wrap(model) or model for name, model in own_models.items()}
    if not spec.sweep:
        return make_plan(draft, data, own)
    with sharing():
        plan, variants, faults = make_plan(draft, data, own), [], dict[str, Problem]()
        base = layer_of(spec)
        base = replace(base, content={key: each for key, each in base.content.items() if key != "sweep"})
        for choices in product(*(enumerate(values) for values in spec.sweep.values())):
            settings, layer = {key: value for key, (_, value) in zip(spec.sweep, choices, strict=True)}, base
            try:
                for key, (position, value) in zip(spec.sweep, choices, strict=True):
                    layer = overridden(layer, key, plain(value), spec.origin.place(("sweep", key, position)))
                without_what_ifs = overridden(layer, "what_ifs", None, None)
                variants.append(Variant(settings, make_plan(validated(without_what_ifs), data, own)))
            except InputError as error:
                for problem in error.problems:
                    faults.setdefault(str(problem), _in_variant(problem, settings))
    if faults:
        raise spec.origin.error(faults.values())
    return replace(plan, variants=tuple(variants))


def _in_variant(problem: Problem, settings: Mapping[str, object]) -> Problem:
    stated = ", ".join(f"{key}={value}" for key, value in settings.items())
    return Problem.of(
        "in_variant", problem.path, problem.place, fix=problem.remedy, settings=stated, fault=problem.fault
    )
