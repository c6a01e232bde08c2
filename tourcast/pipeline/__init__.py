"""The one pipeline that serves the forecast, the backtests and the what-ifs."""
