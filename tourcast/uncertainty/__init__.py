"""From the errors of earlier forecasts to ranges and sample paths."""
