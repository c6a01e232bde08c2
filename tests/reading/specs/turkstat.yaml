data:
  path: turkstat_purpose_of_visit.xls
  across: [block, reason]
  where: {block: Toplam - Total}
  rename: {reason: {"*Health*": health}}
series: {period: [Yıl, Çeyrek], keys: [reason], value: visitors}
