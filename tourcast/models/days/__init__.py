"""`auto` for days and weeks: a Gaussian process on the logarithm, with one covariance for all series."""
