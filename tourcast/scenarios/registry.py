"""Every kind of scenario. A new one needs a line here and a template in `templates/scenarios/`."""

from tourcast.scenarios.backtest import Backtest
from tourcast.scenarios.classify import Classify
from tourcast.scenarios.explain import Explain
from tourcast.scenarios.holdout import Holdout
from tourcast.scenarios.random_split import RandomSplit
from tourcast.scenarios.time_series_cv import TimeSeriesCV

AnyScenario = Backtest | Holdout | TimeSeriesCV | RandomSplit | Classify | Explain
