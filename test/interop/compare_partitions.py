"""Reads a plain and a Hive-partitioned folder as PyArrow datasets, and names the columns that differ."""

import json
import sys

import pyarrow.dataset

plain, partitioned = (
    pyarrow.dataset.dataset(folder, partitioning="hive").to_table().sort_by("id") for folder in sys.argv[1:]
)
differing = [name for name in plain.column_names if not plain[name].equals(partitioned[name])]
print(json.dumps({"rows": partitioned.num_rows, "differing": differing}))
