"""Stage 5: records become series, at one frequency and with nothing counted twice."""
