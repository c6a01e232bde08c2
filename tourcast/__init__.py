"""Tourism forecasts from a spreadsheet and a short YAML spec."""
