data: {path: statsnz_arrivals.csv}
series: {period: month, keys: [citizenship, visa], value: arrivals}
