version: 1
title: Foreign visitors to Türkiye by reason and quarter
seed: 1

data:
  path: data/turkiye_reasons_quarterly.csv  # there was no survey in 2020-Q2
  source: TurkStat, Departing Visitors Survey (October 2022 revision)

series:
  period: [year, quarter]
  keys: [reason]
  value: visitors
  unit: visitors
  totals: true

shocks:
  coup_attempt: {from: 2016-Q2, to: 2017-Q2}
  covid: {from: 2020-Q1, to: 2021-Q4}

features:
  holidays: [ramadan]

forecast:
  until: 2028

what_ifs:
  slow_recovery:
    shocks: {covid: {recovery: {half_life: 8, ceiling: 0.9}}}
  another_crisis:
    shocks:
      crisis: {from: 2025-Q2, to: 2025-Q4, effect: -30%, recovery: {half_life: 3}}

targets:
  sixty_million: {period: 2028, at_least: 60000000}
  health: {period: 2026, where: {reason: health}, at_least: 1500000}
