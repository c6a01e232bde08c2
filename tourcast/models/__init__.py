"""One file for each model. `registry` lists them."""
