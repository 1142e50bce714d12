"""NumPy with PyIceberg, partitioned by `qty`. It cannot stream into partitions, so all rows go in one append."""

import os

import pyarrow as pa
from pyiceberg.catalog.memory import InMemoryCatalog

from job import THREADS, arguments
from numpy_data import TABLES, groups


def for_iceberg(column):
    """PyIceberg takes no 64-bit decimals."""
    if pa.types.is_decimal64(column.type):
        return column.cast(pa.decimal128(column.type.precision, column.type.scale))
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column


workload, rows, _, path = arguments()
os.environ["PYICEBERG_MAX_WORKERS"] = str(THREADS)
made = pa.concat_tables(groups(TABLES[workload], rows))
data = pa.Table.from_arrays(list(map(for_iceberg, made.columns)), made.column_names)

catalog = InMemoryCatalog("bench", warehouse=path)
catalog.create_namespace("bench")
properties = {"write.parquet.compression-codec": "snappy"}
with catalog.create_table_transaction(("bench", workload), data.schema, properties=properties) as transaction:
    with transaction.update_spec() as spec:
        spec.add_identity("qty")
    transaction.append(data)
