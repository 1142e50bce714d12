"""Runs a `MergeJob` of merges.ts, which it takes as JSON."""

import json
import sys
import tempfile

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, write_deltalake


def select(query, path):
    return pa.table(QueryBuilder().register("batch", DeltaTable(path)).execute(query).read_all())


def merge(table, batch):
    # deltalake's SQL reads only Delta tables.
    with tempfile.TemporaryDirectory() as staged:
        write_deltalake(staged, batch)
        source = select(table["source"].format(batch="batch"), staged)
    merger = DeltaTable(table["path"]).merge(source, "t.id = s.id", source_alias="s", target_alias="t")
    if "remove" in table:
        merger.when_matched_delete(table["remove"])
    merger.when_matched_update_all(table["update"]).when_not_matched_insert_all(table["insert"]).execute()


job = json.loads(sys.argv[1])
first, *later = (pq.read_table(path) for path in job["batches"])
for table in job["tables"]:
    write_deltalake(table["path"], first)
    for batch in later:
        merge(table, batch)
    write_deltalake(table["rows"], select("SELECT * FROM batch WHERE _op <> 'd'", table["path"]))
