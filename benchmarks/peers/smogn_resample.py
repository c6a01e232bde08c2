"""Resample a table with the smogn package. JSON in: x, y and which columns are categories. JSON out: the target
afterwards, and the CPU seconds."""

import json
import sys
import time

import pandas as pd
import smogn

x, y, categorical = json.load(sys.stdin)
table = pd.DataFrame(x).add_prefix("x")
table = table.astype({name: str for name, is_category in zip(table, categorical, strict=True) if is_category})
started = time.process_time()
made = smogn.smoter(table.assign(y=y), "y", k=5, pert=0.02, samp_method="balance", rel_thres=0.5)
print(json.dumps([made["y"].tolist(), time.process_time() - started]))
