"""`summarize_with_duckdb.py FILE...` runs SUMMARIZE on each Parquet file."""

import sys

import duckdb
from job import THREADS

connection = duckdb.connect(config={"threads": THREADS})
for path in sys.argv[1:]:
    connection.execute("SUMMARIZE FROM read_parquet(?)", [path]).fetchall()
