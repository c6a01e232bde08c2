data:
  path: unwto_inbound_purpose.csv
  across: year
  columns: {country: Basic data and indicators, purpose: [_1, _2]}
  carry_down: country
series: {period: year, keys: [country, purpose], value: arrivals, unit: thousands}
