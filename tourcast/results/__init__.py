"""What a run found, as arrays and as tables."""
