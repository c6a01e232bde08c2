# tourcast 0.1.0 wrote `folder` from this spec: on its own data, then with --data synthetic_2018.csv.
version: 1
title: Synthetic visitors
data: {path: synthetic_2017.csv, synthetic: true}
series: {period: period, keys: [series], value: value, totals: true}
forecast: {horizon: 8, models: [auto, fractional_polynomial]}
targets:
  goal: {period: 2019, at_least: 50000}
report: {templates: plain}  # a page without its charts keeps the folder small
