"""The Türkiye study: a fractional-order polynomial and its two solvers."""
