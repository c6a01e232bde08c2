"""Shocks, and the recovery from them."""
