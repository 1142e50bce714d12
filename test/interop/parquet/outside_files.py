"""`write FOLDER` makes files with other writers and prints their columns; `read FILE...` prints what PyArrow finds."""

import json
import sys

import duckdb
import polars
import pyarrow.parquet as pq

from exact_values import exact_values
from outside_table import sample_table

SMALL_PAGES = {"data_page_size": 2000, "write_batch_size": 97}
NUMBERS = [
    "id",
    "int8",
    "int32",
    "int64",
    "uint64",
    "date",
    "matrix.list.element.list.element",
]


def encoded(**columns_by_encoding):
    encodings = {name: encoding for encoding, names in columns_by_encoding.items() for name in names}
    return {"use_dictionary": False, "column_encoding": encodings}


PYARROW_OPTIONS = {
    "default": {},
    "fallback": {
        **SMALL_PAGES,
        "dictionary_pagesize_limit": 1000,
        "compression": "zstd",
    },
    "version2": {
        **SMALL_PAGES,
        "data_page_version": "2.0",
        "write_page_checksum": True,
        "compression": "lz4",
    },
    "row-groups": {"row_group_size": 7000, "compression": "gzip"},
    "integer-decimals": {
        "store_decimal_as_integer": True,
        "use_compliant_nested_type": False,
    },
    "deltas": encoded(
        DELTA_BINARY_PACKED=NUMBERS,
        DELTA_BYTE_ARRAY=["text", "fixed", "large"],
        DELTA_LENGTH_BYTE_ARRAY=["fewThenMany"],
    ),
    "byte-streams": encoded(BYTE_STREAM_SPLIT=[*NUMBERS, "double", "fixed", "large"], RLE=["flag"]),
}


def write(folder):
    table = sample_table(17_000)
    for name, options in PYARROW_OPTIONS.items():
        pq.write_table(table, f"{folder}/pyarrow-{name}.parquet", **options)
    # These two would change the unit.
    portable = table.drop_columns("time")
    polars.from_arrow(portable).write_parquet(f"{folder}/polars.parquet", data_page_size=3000)
    for version in ["V1", "V2"]:
        target = f"'{folder}/duckdb-{version}.parquet' (PARQUET_VERSION {version})"
        duckdb.from_arrow(portable).query("sample", f"COPY sample TO {target}")
    return {name: exact_values(table[name]) for name in table.column_names}


def read(*paths):
    return [[exact_values(column) for column in pq.ParquetFile(path).read().columns] for path in paths]


print(json.dumps({"write": write, "read": read}[sys.argv[1]](*sys.argv[2:])))
