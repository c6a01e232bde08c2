version: 1
title: Domestic tourists in Saudi Arabia by province
seed: 1

data:
  # A generated stand-in. The real figures are the Saudi Ministry of Tourism's monthly domestic tourists and
  # spending by province, 2021 to 2023. Pass them with --data, in the stand-in's four columns.
  path: data/saudi_provinces_synthetic.csv
  synthetic: true
  source: Saudi Ministry of Tourism

series:
  period: period
  keys: [province]
  value: tourists
  totals: true
  drivers:
    spending_sar: {future: prophet}

features:
  use: [year, month, province, spending_sar]
  scale: max
  missing: mean

models:
  voting1: {kind: vote, of: [linear, rf, knn]}
  voting2: {kind: vote, of: [rf, linear, gb]}
  stacking1: {kind: stack, of: [linear, rf], meta: knn}
  stacking2: {kind: stack, of: [rf, linear], meta: gb}
  tuned_gb: {kind: gb, tune: {max_depth: [2, 3, 4], learning_rate: [0.05, 0.1]}}
  searched: {kind: search, pool: [dt, rf, gb, hgb, et, ada], vote_size: 3, stack_size: 2}

forecast:
  until: 2034-12
  models: [auto, voting2, gb, rf, hgb]

scenarios:
  A: {kind: random_split, test_fraction: 0.2, models: &study [dt, rf, et, bagging, ada, gb, hgb, voting1, voting2, stacking1, stacking2]}
  A_no_year: {kind: random_split, test_fraction: 0.2, models: *study, without: [year]}
  A_no_cost: {kind: random_split, test_fraction: 0.2, models: *study, without: [spending_sar]}
  B: {kind: holdout, test_from: 2023-01, drivers: actual, models: *study}
  B_no_cost: {kind: holdout, test_from: 2023-01, models: *study, without: [spending_sar]}
  B_ex_ante: {kind: holdout, test_from: 2023-01, models: [auto, voting2, searched, tuned_gb, prophet, arimax, seasonal_naive]}
  C: {kind: time_series_cv, folds: 10, drivers: actual, models: *study}
  D: {kind: random_split, test_fraction: 0.2, models: *study, augment: {kind: smogn, k: [3, 5, 7]}}
  D_no_cost: {kind: random_split, test_fraction: 0.2, models: *study, augment: {kind: smogn, k: [3, 5, 7]}, without: [spending_sar]}
  F: {kind: classify, clusters: 8, test_fraction: 0.2, models: *study}
  G: {kind: explain, model: voting2}

what_ifs:
  spending_up:
    model: voting2
    adjust: [{driver: spending_sar, from: 2024-01, extra_growth_per_year: 5%}]
