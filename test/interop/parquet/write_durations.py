"""`write_durations.py FOLDER` writes durations, which Parquet has no type for, with PyArrow and Polars."""

import sys

import polars
import pyarrow as pa
import pyarrow.parquet as pq

folder = sys.argv[1]
units = {unit: pa.array([-1500], pa.duration(unit)) for unit in ["s", "ms", "us", "ns"]}
nested = pa.struct({"count": pa.int64(), "waits": pa.map_(pa.int64(), pa.list_(pa.duration("ms")))})
table = pa.table({**units, "nested": pa.array([{"count": 1, "waits": [(2, [3])]}], nested)})
pq.write_table(table, f"{folder}/pyarrow.parquet")
polars.from_arrow(table.select(["us"])).write_parquet(f"{folder}/polars.parquet")

# Metadata that has outlived a change of the columns, and some that is no schema at all.
changed = pa.table({"other": [1], "s": [1.5], "ms": [7]})
for name, schema in {
    "stale": pq.read_metadata(f"{folder}/pyarrow.parquet").metadata[b"ARROW:schema"],
    "bad": "AAAA",
}.items():
    with pq.ParquetWriter(f"{folder}/{name}.parquet", changed.schema, store_schema=False) as writer:
        writer.write_table(changed)
        writer.add_key_value_metadata({"ARROW:schema": schema})
