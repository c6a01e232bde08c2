data:
  path: abs_340105.xlsx
  sheet: Data1
  across: country
  columns: {month: column A}
  rename: {country: {"Number of movements ; * ; Short-term Visitors arriving ;": "*"}}
series: {period: month, keys: [country], value: arrivals}
