# The least that a spec needs. The file named here is generated; pass your own with --data.
version: 1
data: {path: data/arrivals_synthetic.csv, synthetic: true}
series: {period: period, keys: [series], value: value}
forecast: {horizon: 24}
