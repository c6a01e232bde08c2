"""The effects that differ on days and weeks: closures and shocks."""
