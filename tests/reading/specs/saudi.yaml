data: {path: saudi_domestic_tourism.xlsx, sheet: D4}
series:
  period: [year, month]
  keys: [region]
  value: Tourists Number (Overnight Visitors)
  drivers: {Tourists Spending (SAR): {}}
  from: 2021
