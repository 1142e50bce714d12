"""DuckDB's COPY."""

import duckdb

from duckdb_data import query
from job import GROUP_ROWS, THREADS, arguments

OPTIONS = {
    # The limit lets the small ranges keep their dictionaries, and makes the rest give up early.
    "parquet": f"FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE {GROUP_ROWS}, "
    "DICTIONARY_SIZE_LIMIT 2048, WRITE_BLOOM_FILTER false",
    "csv": "FORMAT csv",
    "jsonl": "FORMAT json",
}

workload, rows, file_format, path = arguments()
connection = duckdb.connect(config={"threads": THREADS, "preserve_insertion_order": False})
quoted_path = path.replace("'", "''")
connection.execute(f"COPY ({query(workload, rows)}) TO '{quoted_path}' ({OPTIONS[file_format]})")
