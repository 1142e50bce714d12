"""Writes one table as CSV and JSON lines with several programs. Prints the files' names and the exact values."""

import csv
import datetime
import decimal
import json
import os
import random
import sys

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.csv

from exact_values import exact_values

ROWS = 3000
random.seed(1)


def column(make, arrow_type):
    return pa.array([None if random.random() < 0.1 else make() for _ in range(ROWS)], arrow_type)


def moment():
    return datetime.datetime(1900, 1, 1) + datetime.timedelta(microseconds=random.getrandbits(52))


table = pa.table(
    {
        "id": [random.getrandbits(64) - 2**63 for _ in range(ROWS)],
        "big": column(lambda: decimal.Decimal(random.getrandbits(80)), pa.decimal128(38, 0)),
        "ratio": column(lambda: random.uniform(-1, 1) * 10.0 ** random.randint(-30, 30), pa.float64()),
        "flag": column(lambda: random.random() < 0.5, pa.bool_()),
        "day": column(lambda: moment().date(), pa.date32()),
        "moment": column(moment, pa.timestamp("us")),
        "text": column(lambda: "".join(random.choices('ab ,;"\\\n\té😀', k=random.randint(1, 40))), pa.string()),
    }
)

os.chdir(sys.argv[1])
pyarrow.csv.write_csv(table, "pyarrow.csv")
pl.from_arrow(table).write_csv("polars.csv", separator=";", include_bom=True)
duckdb.from_arrow(table).create_view("rows")
duckdb.sql("COPY rows TO 'duckdb.csv.zst' (DELIMITER '\t')")
duckdb.sql("COPY rows TO 'duckdb.csv.gz'")
with open("python.csv", "w", newline="") as file:
    csv.writer(file).writerows([table.column_names, *(row.values() for row in table.to_pylist())])
with open("python.jsonl", "w") as file:
    for row in table.to_pylist():
        numbers = {"big": row["big"] and int(row["big"])}
        print(json.dumps(row | numbers, default=str), file=file)

print(json.dumps({"files": sorted(os.listdir()), "columns": [exact_values(values) for values in table.columns]}))
