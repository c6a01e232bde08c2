"""Stage 2: what the text of one cell says, as a label, a number or a period."""
