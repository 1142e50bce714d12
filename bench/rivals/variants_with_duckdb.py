"""`variants_with_duckdb.py JOB SOURCE TARGET` rewrites a Parquet file of variants, or prints it as JSON lines."""

import sys

import duckdb
from job import THREADS

COPIES = {
    "rewrite": "COPY (FROM read_parquet($source)) TO $target (FORMAT parquet)",
    "print": "COPY (SELECT event::JSON AS event FROM read_parquet($source)) TO $target (FORMAT json)",
}

name, source, target = sys.argv[1:]
connection = duckdb.connect(config={"threads": THREADS})
connection.execute(COPIES[name], {"source": source, "target": target})
