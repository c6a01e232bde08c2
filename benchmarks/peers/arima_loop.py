"""A plain loop over series with statsforecast's ARIMA: DATA OUT HORIZON. It prints its CPU seconds."""

import sys
import time

import numpy as np
from statsforecast.models import ARIMA

if __name__ == "__main__":
    data, out, horizon = sys.argv[1:]
    values, model = np.load(data), ARIMA((1, 1, 1), 12, (0, 1, 1))
    model.forecast(values[0], int(horizon))
    started = time.process_time()
    np.save(out, [model.forecast(own, int(horizon))["mean"] for own in values])
    print(time.process_time() - started)
