"""`scan_with.py TOOL INPUT [--where SQL] [--to OUTPUT]` reads Parquet or CSV, and drops the rows or writes them."""

import argparse
import os
from collections import deque

from job import THREADS


def with_polars(source, where, output):
    import polars as pl

    rows = pl.scan_csv(source, try_parse_dates=True) if source.endswith(".csv") else pl.scan_parquet(source)
    if where:
        rows = rows.sql(f"SELECT * FROM self WHERE {where}")
    if output:
        rows.sink_parquet(output, compression="snappy")
    else:
        deque(rows.collect_batches(maintain_order=False), maxlen=0)


def with_duckdb(source, where, output):
    import duckdb

    connection = duckdb.connect(config={"threads": THREADS, "preserve_insertion_order": bool(output)})
    query = f"FROM {quoted(source)} WHERE {where or 'true'}"
    # EXPLAIN ANALYZE runs the query in full, and drops the rows.
    statement = f"COPY ({query}) TO {quoted(output)}" if output else f"EXPLAIN ANALYZE {query}"
    connection.execute(statement).fetchall()


def quoted(text):
    return "'" + text.replace("'", "''") + "'"


TOOLS = {"polars": with_polars, "duckdb": with_duckdb}

parser = argparse.ArgumentParser()
parser.add_argument("tool", choices=TOOLS)
parser.add_argument("input")
parser.add_argument("--where")
parser.add_argument("--to")
options = parser.parse_args()
files = os.path.join(options.input, "*.parquet") if os.path.isdir(options.input) else options.input
TOOLS[options.tool](files, options.where, options.to)
