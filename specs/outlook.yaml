# A whole official outlook, which docs/outlook.md builds step by step. All its files are generated.
version: 1
title: An example outlook to 2034/35

data: {path: data/outlook_synthetic.csv, synthetic: true}

series:
  period: period
  keys: [market]
  value: visitors
  totals: true
  year_starts: 7
  drivers:
    gdp: {data: {path: data/gdp_synthetic.csv}, period: year, as: growth, elasticity: {about: 1.3}}
    cpi: {data: {path: data/cpi_synthetic.csv}, period: year}

measures:
  nights: {per: visitors}
  spending: {per: nights, unit: dollars, prices: cpi, base: 2024/25}

forecast:
  until: 2034/35
  adjust:
    - {where: {market: Market B}, period: 2026/27, set: 980000, reason: An example of a market desk's figure.}
    - {period: 2026/27, set: 5300000, reason: An example of a panel's figure for the total.}

limits:
  beds: {measure: nights, per: year, at_most: 65000000, from: 2026/27}

what_ifs:
  downturn: {drivers: {gdp: {data: {path: data/gdp_downside_synthetic.csv}}}}

targets:
  six_million: {period: 2029/30, at_least: 6000000}
  real_spending: {measure: spending_real, period: 2029/30, at_least: 9000000000}
