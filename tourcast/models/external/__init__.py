"""Forecasters from other libraries, and the user's own."""
