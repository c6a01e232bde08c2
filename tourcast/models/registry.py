"""Every built-in kind of model. A new one joins the spec, the schema and the contract tests by a line here."""

from typing import get_args

from tourcast.models.arimax import Arimax
from tourcast.models.auto import Auto
from tourcast.models.base import Model
from tourcast.models.batched.airline import Airline
from tourcast.models.batched.ets import Ets
from tourcast.models.batched.pooled import Pooled
from tourcast.models.batched.theta import Theta
from tourcast.models.learning.learner import BuiltInLearner
from tourcast.models.learning.search import Search
from tourcast.models.learning.stack import Stack
from tourcast.models.learning.vote import Vote
from tourcast.models.naive import Drift, Naive, SeasonalNaive
from tourcast.models.polynomial.model import FractionalPolynomial
from tourcast.models.prophet import Prophet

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
    | BuiltInLearner
    | Vote
    | Stack
    | Search
)

MODEL_KINDS: dict[str, type[Model]] = {
    kind: model for model in get_args(AnyModel) for kind in get_args(model.model_fields["kind"].annotation)
}


def built_in(kind: str) -> Model | None:
    """The kind with its default settings; None if there is no such kind, or if it needs settings."""
    model = MODEL_KINDS.get(kind)
    if model is None or any(field.is_required() for name, field in model.model_fields.items() if name != "kind"):
        return None
    return model(kind=kind)
