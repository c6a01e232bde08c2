# Figures 7 and 8 of the Saudi study: three models, on the spending of 2023 raised by 5% of itself for each year.
extends: saudi_cities.yaml
title: Domestic tourists in Saudi Arabia if spending rises on a straight line

series:
  drivers:
    spending_sar: {future: seasonal_naive}

forecast:
  models: [voting2, rf, hgb]

scenarios: null

what_ifs:
  spending_up: &rise
    model: voting2
    adjust: [{driver: spending_sar, from: 2024-01, extra_growth_per_year: 5%, compound: false}]
  spending_up_rf: {<<: *rise, model: rf}
  spending_up_hgb: {<<: *rise, model: hgb}
