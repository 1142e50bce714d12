"""NumPy with Polars."""

import itertools

import polars as pl
from polars.io.plugins import register_io_source

import numpy_data
from job import GROUP_ROWS, arguments

UUID_GROUPS = [(0, 8), (8, 4), (12, 4), (16, 4), (20, 12)]


def events(random, start, count):
    table = numpy_data.events(random, start, count)
    # Polars has no UUID type.
    session = table.schema.get_field_index("session")
    return pl.DataFrame(table.set_column(session, "session", table["session"].chunk(0).storage))


def wide(random, start, count):
    return pl.DataFrame(numpy_data.wide_columns(random, start, count))


def lazy_frame(workload, rows):
    frames = numpy_data.groups({"events": events, "wide": wide}[workload], rows)
    first = next(frames)
    return register_io_source(lambda *_: itertools.chain([first], frames), schema=first.schema)


def with_uuid_text(frame):
    digits = pl.col("session").bin.encode("hex")
    return frame.with_columns(
        pl.concat_str([digits.str.slice(*group) for group in UUID_GROUPS], separator="-")
    )


def write_parquet(frame, path):
    frame.sink_parquet(path, compression="snappy", row_group_size=GROUP_ROWS)


def write_csv(frame, path):
    tags = pl.format("[{}]", pl.col("tags").cast(pl.List(pl.String)).list.join(","))
    with_uuid_text(frame).with_columns(tags=tags).sink_csv(path)


def write_jsonl(frame, path):
    with_uuid_text(frame).sink_ndjson(path)


def write_avro(frame, path):
    frame.collect().write_avro(path, compression="snappy", name="rows")


def write_arrow(frame, path):
    frame.sink_ipc(path, compression="uncompressed")


WRITERS = {"arrow": write_arrow, "avro": write_avro, "parquet": write_parquet, "csv": write_csv, "jsonl": write_jsonl}

if __name__ == "__main__":
    workload, rows, file_format, path = arguments()
    WRITERS[file_format](lazy_frame(workload, rows), path)
