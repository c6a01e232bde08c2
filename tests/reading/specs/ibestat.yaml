data:
  path: ibestat_frontur.csv
  columns: {island: "TERRITORIO#es", purpose: "MOTIVO_PRINCIPAL_VIAJE_TURISTICO#es"}
  where: {MEDIDAS_CODE: TURISTAS}
series: {period: TIME_PERIOD_CODE, keys: [island, purpose], value: OBS_VALUE}
