"""Writes, beside each Parquet file of a JSON list, the columns that each reader finds in it, or its error."""

import json
import sys

import duckdb
import polars as pl
import pyarrow.parquet as pq

from exact_values import exact_values


def with_pyarrow(path):
    table = pq.ParquetFile(path, page_checksum_verification=True).read()
    table.validate(full=True)
    return table


def with_duckdb(path):
    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as connection:
        return connection.execute("FROM read_parquet(?)", [path]).to_arrow_table()


def with_polars(path):
    return pl.read_parquet(path).to_arrow()


def found_by(reader, path):
    try:
        return [exact_values(column) for column in reader(path).columns]
    except (Exception, pl.exceptions.PanicException) as error:
        return str(error)


READERS = {"PyArrow": with_pyarrow, "DuckDB": with_duckdb, "Polars": with_polars}
for path in json.load(sys.stdin):
    with open(f"{path}.python.json", "w") as target:
        json.dump({name: found_by(reader, path) for name, reader in READERS.items()}, target)
