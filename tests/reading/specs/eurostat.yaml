data:
  path: eurostat_nights.xlsx
  columns: {country: GEO (Labels)}
series: {period: year, keys: [country], value: nights}
