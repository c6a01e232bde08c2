"""Runs steps: cache, workers and progress."""
