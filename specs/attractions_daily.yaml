# Daily data, which docs/daily.md explains. Its file is generated.
version: 1
title: Daily visitors to three attractions

data: {path: data/attractions_daily_synthetic.csv, synthetic: true}

series:
  period: date
  keys: [site]
  value: visitors
  unit: visitors
  totals: true

measures:
  spending: {per: visitors, unit: GBP}

features:
  holidays: [GB]

shocks:
  flood: {from: 2024-05-10, to: 2024-05-30}

forecast:
  until: 2026-03

targets:
  this_year: {period: 2025, at_least: 1115000}
