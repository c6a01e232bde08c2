"""`tourcast init`: from a data file to a spec."""
