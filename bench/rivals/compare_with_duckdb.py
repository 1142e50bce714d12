"""`shuffle SOURCE COPY` writes a Parquet file's rows in another order; `compare FIRST SECOND` fails if two differ."""

import sys

import duckdb
from job import THREADS

action, first, second = sys.argv[1:]
connection = duckdb.connect(config={"threads": THREADS})
connection.read_parquet(first).create_view("first")
if action == "shuffle":
    connection.sql("FROM first ORDER BY hash(id)").write_parquet(second)
else:
    connection.read_parquet(second).create_view("second")
    # With equal counts, one direction proves both.
    [(differences,)] = connection.sql(
        """SELECT (SELECT count(*) FROM (FROM first EXCEPT ALL FROM second))
            + abs((SELECT count(*) FROM first) - (SELECT count(*) FROM second))"""
    ).fetchall()
    sys.exit(differences != 0)
