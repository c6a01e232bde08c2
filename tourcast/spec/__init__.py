"""The spec: its sections, its YAML loader and its checks."""
