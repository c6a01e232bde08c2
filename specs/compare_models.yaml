# Several models on TurkStat's quarterly table. It needs two extras: pip install ".[lightgbm,chronos]"
version: 1
title: Five models of foreign visitors to Türkiye
seed: 1

data:
  path: data/turkiye_reasons_quarterly.csv
  source: TurkStat, Departing Visitors Survey (October 2022 revision)

series:
  period: [year, quarter]
  keys: [reason]
  value: visitors
  unit: visitors
  totals: true

shocks:
  covid: {from: 2020-Q1, to: 2021-Q4}

models:
  paper: {kind: fractional_polynomial, solver: {kind: ga, alpha: 0.5}, ignore_shocks: true}

forecast:
  models: [auto, paper, prophet, lightgbm, chronos]

scenarios:
  # Origins are a horizon apart, so that no period is forecast twice and each origin is evidence of its own.
  before_2020:
    kind: backtest
    models: [auto, paper, prophet, lightgbm, chronos, seasonal_naive]
    horizon: 2
    step: 2
    folds: 10
    until: 2019
