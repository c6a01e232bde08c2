"""Every built-in kind of model. A new one joins the spec, the schema and the contract tests by a line here."""

from typing import Annotated, Any, get_args

from pydantic import Field, SerializeAsAny, ValidatorFunctionWrapHandler, WrapValidator

from tourcast.models.auto.airline import Airline
from tourcast.models.auto.combination import Auto
from tourcast.models.auto.ets import Ets
from tourcast.models.auto.pooled import Pooled
from tourcast.models.auto.theta import Theta
from tourcast.models.base import Model
from tourcast.models.benchmarks import Drift, Naive, SeasonalNaive
from tourcast.models.combine import Vote
from tourcast.models.external.arimax import Arimax
from tourcast.models.external.chronos import Chronos
from tourcast.models.external.installed import Installed, installed_kinds
from tourcast.models.external.prophet import Prophet
from tourcast.models.learners.learner import BuiltInLearner
from tourcast.models.learners.search import Search
from tourcast.models.learners.stack import Stack
from tourcast.models.polynomial.model import FractionalPolynomial

AnyModel = (
    Auto
    | Naive
    | SeasonalNaive
    | Drift
    | Ets
    | Theta
    | Airline
    | Pooled
    | FractionalPolynomial
    | Prophet
    | Arimax
    | Chronos
    | BuiltInLearner
    | Vote
    | Stack
    | Search
)

MODEL_KINDS: dict[str, type[Model]] = {
    kind: model for model in get_args(AnyModel) for kind in get_args(model.model_fields["kind"].annotation)
}


def _or_installed(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    kind = given.get("kind") if isinstance(given, dict) else None
    is_installed = isinstance(kind, str) and kind not in MODEL_KINDS and kind in installed_kinds()
    return Installed.model_validate(given) if is_installed else validate(given)


StatedModel = Annotated[AnyModel, Field(discriminator="kind"), WrapValidator(_or_installed), SerializeAsAny()]
"""A model as a spec states it: of a built-in kind, or of one that an installed package adds."""


def built_in(kind: str) -> Model | None:
    """The kind with its default settings; None if there is no such kind, or if it needs settings."""
    model = MODEL_KINDS.get(kind)
    if model is None or any(field.is_required() for name, field in model.model_fields.items() if name != "kind"):
        return None
    return model(kind=kind)
