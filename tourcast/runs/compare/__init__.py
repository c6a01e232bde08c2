"""`tourcast diff`: what changed between two runs."""
