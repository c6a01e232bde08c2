data: {path: thailand_domestic_tourism_2019_2023.parquet, measures: variable}
series: {period: date, keys: [province], value: no_tourist_all, drivers: {revenue_all: {}}}
