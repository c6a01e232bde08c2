data: {path: worldbank_arrivals.csv}
series: {period: year, keys: [Country Name], value: arrivals}
