"""From the forecasts of series to totals, years and targets."""
