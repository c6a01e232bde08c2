"""Stage 4: each row or cell that is kept becomes a record with keys, a period and numbers."""
