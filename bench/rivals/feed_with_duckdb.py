"""`SPEC FOLDER` writes a change feed of the events with the spec's shares, and the table that it comes to."""

import json
import sys

import duckdb

from duckdb_data import event_values, events, query
from job import GROUP_ROWS, THREADS

PARQUET = (
    f"FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE {GROUP_ROWS}, "
    "DICTIONARY_SIZE_LIMIT 2048, WRITE_BLOOM_FILTER false"
)
SCALE = 1 << 20

spec_path, folder = sys.argv[1:]
with open(spec_path) as file:
    spec = json.load(file)
rows, changes = spec["numRows"], spec["changes"]
inserts, updates, deletes = (round(changes[kind] * rows) for kind in ("inserts", "updates", "deletes"))
connection = duckdb.connect(config={"threads": THREADS, "preserve_insertion_order": False})


def write(select, name):
    path = f"{folder}/{name}.parquet".replace("'", "''")
    connection.execute(f"COPY ({select}) TO '{path}' ({PARQUET})")


def chosen(share, *keys):
    """A hash picks rows without the sort or the reservoir of a sample."""
    return f"hash(hash({', '.join(map(str, keys))})) % {SCALE} < {round(share * SCALE)}"


def as_events(operation, step, batch, select):
    sequence = f"({3 * batch + step}::BIGINT << 32) + id"
    instant = f"TIMESTAMPTZ '2025-01-01 00:00:00Z' + to_microseconds({sequence})"
    return f"SELECT '{operation}' AS _op, {sequence} AS _seq, {instant} AS _ts, * FROM ({select})"


# The source's table is kept, since a delete holds the row as it was.
connection.execute(f"CREATE TABLE source AS {query('events', rows)}")
write(as_events("r", 0, 0, "FROM source"), "batch-00000")
for batch in range(1, changes["batches"] + 1):
    first = rows + (batch - 1) * inserts
    held = rows + (batch - 1) * (inserts - deletes)
    is_updated = chosen(updates / held, "id", 2 * batch)
    is_deleted = chosen(deletes / held, "id", 2 * batch + 1)
    made = [
        as_events("c", 0, batch, events(first, first + inserts)),
        as_events("u", 1, batch, f"SELECT id, {event_values()} FROM source WHERE {is_updated}"),
        as_events("d", 2, batch, f"FROM source WHERE {is_deleted} AND NOT {is_updated}"),
    ]
    now, before = f"made_{batch}", f"made_{batch - 1}"
    connection.execute(f"CREATE TABLE {now} AS {' UNION ALL '.join(made)}")
    made_rows = f"SELECT * EXCLUDE (_op, _seq, _ts) FROM {now}"
    deleted_after_update = as_events("d", 2, batch, f"{made_rows} WHERE _op = 'u' AND {is_deleted}")
    connection.execute(f"INSERT INTO {now} {deleted_after_update}")
    connection.execute(f"DELETE FROM source WHERE {is_updated} OR {is_deleted}")
    connection.execute(f"INSERT INTO source {made_rows} WHERE _op = 'c' OR (_op = 'u' AND NOT {is_deleted})")

    is_late = chosen(changes["late"], "_seq")
    parts = [
        f"FROM {now} WHERE NOT {is_late}" if batch < changes["batches"] else f"FROM {now}",
        f"FROM {now} WHERE NOT {is_late} AND {chosen(changes['duplicates'], '-_seq')}",
        *([f"FROM {before} WHERE {is_late}"] if batch > 1 else []),
    ]
    write(" UNION ALL ".join(parts), f"batch-{batch:05}")
    connection.execute(f"DROP TABLE IF EXISTS {before}")
write("FROM source", "table")
