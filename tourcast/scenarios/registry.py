"""Every kind of scenario. A new one needs a line here and a template in `templates/scenarios/`."""

from tourcast.scenarios.backtest import Backtest
from tourcast.scenarios.holdout import Holdout

AnyScenario = Backtest | Holdout
