"""Stage 3: where the table lies in a grid, and what its columns are called."""
