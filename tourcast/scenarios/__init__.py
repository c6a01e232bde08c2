"""Experiments that evaluate models. `registry` lists them."""
