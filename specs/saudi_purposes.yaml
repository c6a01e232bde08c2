# The real table is "tourists by purpose of visit" from DataSaudi (datasaudi.sa), in thousands, with the columns
# series, period and value. It is not ours to ship: pass it with --data. The file named here is generated.
version: 1
title: Tourists in Saudi Arabia by purpose
seed: 1

data:
  path: data/saudi_purposes_synthetic.csv
  source: DataSaudi
  synthetic: true

series:
  period: period
  keys: [series]
  value: value
  unit: thousand tourists
  totals: true

shocks:
  covid: {from: 2020-03, to: 2021-12}

features:
  holidays: [ramadan, eid_al_fitr, hajj]

forecast:
  until: 2030

scenarios:
  with_calendar: &backtest {kind: backtest, models: [auto, seasonal_naive], horizon: 12, folds: 7, step: 12}
  no_calendar: {<<: *backtest, without: [ramadan, eid_al_fitr, hajj]}

targets:
  vision_2030: {period: 2030, at_least: 150000}
