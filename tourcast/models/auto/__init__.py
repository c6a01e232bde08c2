"""The members of `auto`. Each works on all series at once, and gives its forecasts from every origin in one pass."""
