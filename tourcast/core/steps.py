"""The unit of work in a plan."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from tourcast.core.fingerprint import fingerprint

T = TypeVar("T")

Labour = Literal["python", "arrays", "series"]
"""Where a step's time goes. Work on large arrays lets other threads run, so it needs no process and no copy of the
data. Work on many series, one by one, is sent to the workers in blocks."""

Output = dict[str, Any]
"""What a step returns: JSON values, numeric arrays and dataclasses, nested freely. Readers get lists for
tuples and dicts for dataclasses."""


@dataclass(frozen=True, eq=False)
class Step:
    """A call of a pure, importable function. Steps with equal keys are run once."""

    label: str
    """For people only: it is no part of the key."""
    function: Callable[..., Output]
    arguments: Mapping[str, Any]
    needs: Mapping[str, "Step"] = field(default_factory=dict)
    """Steps whose outputs are passed as further arguments."""
    fits: int = 0
    """How many times a model is fitted, for `plan`."""
    seconds: float = 0.0
    """A rough cost on one core, which decides whether workers are worth starting."""
    group: str | None = None
    """Steps of one group run in one process, where they can share work through `core.memo`."""
    local: bool = False
    """It runs the user's own code, so it is neither cached nor sent to a worker."""
    labour: Labour = "python"

    def __repr__(self) -> str:
        return f"<Step {self.label}>"

    @cached_property
    def key(self) -> str:
        name = f"{self.function.__module__}.{self.function.__qualname__}"
        return fingerprint([name, self.arguments, {name: step.key for name, step in self.needs.items()}])


@dataclass(frozen=True, eq=False)
class Work(Generic[T]):
    """Steps, and the cheap function that makes a labelled result of their outputs, given in the same order."""

    steps: Sequence[Step]
    finish: Callable[[Sequence[Output]], T]
