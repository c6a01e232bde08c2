version: 1
title: Foreign visitors to Türkiye by reason
seed: 1

data:
  path: data/turkiye_reasons.csv
  source: TurkStat, Departing Visitors Survey (October 2022 revision)

series:
  period: year
  keys: [reason]
  value: visitors
  unit: visitors
  totals: true

shocks:
  coup_attempt: {from: 2016, to: 2017}
  covid: {from: 2020, to: 2021, recovery: {half_life: 1}}

models:
  paper:
    kind: fractional_polynomial
    exponents: [0.5, 0.8, 1, 2]
    bounds: {eta: auto}
    solver: {kind: ga, population: 100, generations: 100, beta: 1, alpha: 0.5, mutation_rate: 0.2, mutation_step: 0.5}
    ignore_shocks: true

forecast:
  horizon: 10
  models: [auto, paper]
  levels: [80, 95]

scenarios:
  backtest: {kind: backtest, models: [auto, paper, naive, drift], horizon: 2, folds: 4}

what_ifs:
  slow_recovery:
    shocks: {covid: {recovery: {half_life: 3, ceiling: 0.9}}}
  health_campaign:
    adjust: [{where: {reason: health}, from: 2024, extra_growth_per_year: 5%}]

targets:
  sixty_million: {period: 2028, at_least: 60000000}
