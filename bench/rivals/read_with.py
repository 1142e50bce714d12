"""`read_with.py TOOL FORMAT PATH` decodes every value of a file and keeps none, in the tool's quickest way."""

import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from job import THREADS


def discard(batches):
    deque(batches, maxlen=0)


def in_threads(count_parts, read_parts):
    """A thread for each share of the parts beats PyArrow's own threads, which share out columns."""
    shares = [range(first, count_parts, THREADS) for first in range(THREADS)]
    with ThreadPoolExecutor(THREADS) as threads:
        discard(threads.map(lambda share: discard(read_parts(share)), shares))


def with_pyarrow(file_format, path):
    import pyarrow as pa

    pa.set_cpu_count(THREADS)
    if file_format == "parquet":
        import pyarrow.parquet as pq

        def read_groups(share):
            file = pq.ParquetFile(path, memory_map=True)
            return (file.read_row_group(group, use_threads=False) for group in share)

        in_threads(pq.read_metadata(path).num_row_groups, read_groups)
    elif file_format == "orc":
        from pyarrow import orc

        in_threads(orc.ORCFile(path).nstripes, lambda share: map(orc.ORCFile(path).read_stripe, share))
    else:
        from pyarrow import json

        discard(json.open_json(path))


def with_polars(file_format, path):
    import polars as pl

    if file_format == "avro":
        pl.read_avro(path)
    else:
        scan = pl.scan_parquet if file_format == "parquet" else pl.scan_ndjson
        discard(scan(path).collect_batches(maintain_order=False))


def with_duckdb(_, path):
    import duckdb

    connection = duckdb.connect(config={"threads": THREADS, "preserve_insertion_order": False})
    quoted_path = path.replace("'", "''")
    # It runs the query in full, and drops the rows.
    connection.execute(f"EXPLAIN ANALYZE FROM '{quoted_path}'").fetchall()


def with_chdb(_, path):
    import chdb

    quoted_path = path.replace("'", "''")
    chdb.query(f"SELECT * FROM file('{quoted_path}') SETTINGS max_threads = {THREADS}", "Null")


def with_fastavro(_, path):
    import fastavro

    with open(path, "rb") as file:
        discard(fastavro.reader(file))


TOOLS = {
    "pyarrow": with_pyarrow,
    "polars": with_polars,
    "duckdb": with_duckdb,
    "chdb": with_chdb,
    "fastavro": with_fastavro,
}

tool, *job = sys.argv[1:]
TOOLS[tool](*job)
