"""`rewrite.py RECIPE TARGET SOURCE...` has a tool write rows of Parquet files, with its defaults unless stated."""

import os
import sys

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

SMALL_FILES = 10_000
ROWS_PER_SMALL_FILE = 100
READING_ROWS = 8_000_000


def with_pyarrow(target, source):
    pq.write_table(pq.read_table(source), target)


def as_one_group(target, source):
    table = pq.read_table(source)
    pq.write_table(table, target, row_group_size=table.num_rows)


def as_small_files(target, source):
    table = pq.read_table(source)
    os.mkdir(target)
    for part in range(SMALL_FILES):
        rows = table.slice(part * ROWS_PER_SMALL_FILE, ROWS_PER_SMALL_FILE)
        pq.write_table(rows, f"{target}/part-{part:05}.parquet")


def with_polars(target, source):
    pl.read_parquet(source).write_parquet(target)


def with_duckdb(target, source):
    duckdb.read_parquet(source).write_parquet(target)


def with_duckdb_zstd(target, source):
    duckdb.read_parquet(source).write_parquet(target, compression="zstd")


def nested_with_duckdb(target, source):
    lines = duckdb.read_parquet(source)
    line = """{
        'part': l_partkey, 'quantity': l_quantity, 'price': l_extendedprice, 'comment': l_comment,
        'shipping': {'mode': l_shipmode, 'sent': l_shipdate, 'received': l_receiptdate}
    }"""
    orders = lines.aggregate(f"l_orderkey, list({line} ORDER BY l_linenumber) AS lines", "l_orderkey")
    orders.order("l_orderkey").write_parquet(target)


def readings_with_pyarrow(target):
    """Numbers alone, as sensors give them: some noisy, some coarse, some missing."""
    random = np.random.default_rng(1)
    count = READING_ROWS
    columns = {
        "at": pa.array(np.cumsum(random.integers(1, 2000, count)) + 1_700_000_000_000, pa.timestamp("ms")),
        "sensor": random.integers(0, 5000, count, np.int32),
        "temperature": np.round(random.normal(15, 8, count), 1),
        "pressure": random.normal(1013, 9, count),
        "humidity": pa.array(random.random(count, np.float32), mask=random.random(count) < 0.1),
        "counter": random.integers(0, 10**7, count),
        "is_calibrated": random.random(count) < 0.9,
    }
    pq.write_table(pa.table(columns), target)


RECIPES = {
    "pyarrow": with_pyarrow,
    "one-group": as_one_group,
    "small-files": as_small_files,
    "polars": with_polars,
    "duckdb": with_duckdb,
    "duckdb-zstd": with_duckdb_zstd,
    "nested": nested_with_duckdb,
    "readings": readings_with_pyarrow,
}

recipe, *paths = sys.argv[1:]
RECIPES[recipe](*paths)
