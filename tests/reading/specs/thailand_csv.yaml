data:
  path: thailand_domestic_tourism_2019_2023.csv
  columns: {province: province_eng}
  measures: variable
series: {period: date, keys: [province], value: no_tourist_all, drivers: {net_profit_all: {}}}
