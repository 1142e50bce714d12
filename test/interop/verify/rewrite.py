"""`python rewrite.py SOURCE FOLDER`: copies of a Parquet file as PyArrow writes them, some of them damaged."""

import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.orc
import pyarrow.parquet as pq

source, folder = sys.argv[1], Path(sys.argv[2])
table = pq.read_table(source)
table = table.take(list(reversed(range(table.num_rows))))


def damage(column, change):
    place = table.schema.get_field_index(column)
    pq.write_table(table.set_column(place, column, change(table[column])), folder / f"{column}.parquet")


def taken_for_local(values):
    return pc.assume_timezone(values, "America/New_York", ambiguous="latest", nonexistent="latest")


pq.write_table(table, folder / "copy.parquet", row_group_size=300, data_page_version="2.0")
pq.write_table(table, folder / "int96.parquet", use_deprecated_int96_timestamps=True)
pq.write_to_dataset(table, folder / "partitioned", partition_cols=["status"])
pyarrow.orc.write_table(table.drop_columns(["unsigned"]), folder / "copy.orc")
pyarrow.csv.write_csv(table.drop_columns(["tags"]), folder / "copy.csv")
with pa.ipc.new_file(folder / "copy.arrow", table.schema) as writer:
    writer.write_table(table)

damage("unsigned", lambda values: values.cast(pa.int64(), safe=False))
damage("truncated", lambda values: values.cast(pa.timestamp("ms"), safe=False))
damage("confused", lambda values: values.cast(pa.int64()).cast(pa.timestamp("ns")))
damage("zoned", taken_for_local)
