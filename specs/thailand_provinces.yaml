version: 1
title: Tourists in Thailand by province
seed: 1

data:
  # A generated stand-in. The real file is the public Thailand Domestic Tourism Statistics dataset, January 2019
  # to February 2023. Pass its CSV with --data, as it is: a `variable` column names what each row's `value` is.
  path: data/thailand_provinces_synthetic.csv
  synthetic: true
  source: Thailand Domestic Tourism Statistics
  measures: variable

series:
  period: date
  keys: [province_eng]
  value: no_tourist_all
  unit: tourists
  totals: true
  drivers:
    net_profit_all: {future: auto}

features:
  use: [year, month, province_eng, net_profit_all]
  scale: max
  missing: mean

models:
  voting1: {kind: vote, of: [linear, rf, knn]}
  voting2: {kind: vote, of: [rf, linear, gb]}
  stacking1: {kind: stack, of: [linear, rf], meta: knn}
  stacking2: {kind: stack, of: [rf, linear], meta: gb}

forecast:
  horizon: 12

scenarios:
  E: {kind: time_series_cv, folds: 10, drivers: actual, models: [dt, rf, et, bagging, ada, gb, hgb, voting1, voting2, stacking1, stacking2]}
  E_ex_ante: {kind: time_series_cv, folds: 10, models: [auto, voting2, seasonal_naive]}
