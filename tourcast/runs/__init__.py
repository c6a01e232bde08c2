"""Run folders: publishing a run, listing those that are kept, and comparing two."""
