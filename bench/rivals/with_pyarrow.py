"""NumPy with PyArrow. Its writer encodes a file on one thread, so the other core makes the data."""

import itertools

import pyarrow as pa
import pyarrow.parquet as pq

from job import arguments
from numpy_data import TABLES, groups

# Elsewhere a dictionary costs time and saves no space.
DICTIONARY_COLUMNS = ["qty", "day", "status", "tags.list.element", "int0"]


def write_parquet(tables, schema, path):
    with pq.ParquetWriter(
        path,
        schema,
        compression="snappy",
        use_dictionary=DICTIONARY_COLUMNS,
        store_decimal_as_integer=True,
        store_schema=False,
        write_batch_size=16384,
        data_page_version="2.0",  # A little faster than 1.0.
    ) as writer:
        for table in tables:
            writer.write_table(table)


def write_arrow(tables, schema, path):
    with pa.ipc.new_file(path, schema) as writer:
        for table in tables:
            writer.write_table(table)


def for_orc(column):
    """The ORC writer takes no dictionaries, UUIDs or 64-bit decimals."""
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type)
    if pa.types.is_decimal64(column.type):
        return column.cast(pa.decimal128(column.type.precision, column.type.scale))
    return column.chunk(0).storage if column.type == pa.uuid() else column


def write_orc(tables, _schema, path):
    from pyarrow import orc

    with orc.ORCWriter(path, compression="snappy", batch_size=10000) as writer:
        for table in tables:
            writer.write(pa.Table.from_arrays(list(map(for_orc, table.columns)), table.column_names))


WRITERS = {"arrow": write_arrow, "orc": write_orc, "parquet": write_parquet}


def write(tables, file_format, path):
    first = next(tables)
    WRITERS[file_format](itertools.chain([first], tables), first.schema, path)


if __name__ == "__main__":
    workload, rows, file_format, path = arguments()
    write(groups(TABLES[workload], rows), file_format, path)
