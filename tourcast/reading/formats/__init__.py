"""Stage 1: a file of any format becomes grids of cells."""
