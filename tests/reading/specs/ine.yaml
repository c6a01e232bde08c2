data:
  path: ine_rural_demand.csv
  columns: {province: Provincias con mayor número de pernoctaciones}
  where: {Viajeros y pernoctaciones: Viajero}
series: {period: Periodo, keys: [province, Residencia], value: Total}
