"""What is taken out of the past before a model sees it, and put back into its forecast."""
