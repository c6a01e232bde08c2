"""Help with writing a spec: `init`, and the reference of every setting."""
