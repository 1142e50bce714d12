"""Prints as JSON the rows of tables with equality deletes, by "Scan Planning" in Iceberg's specification."""

import json
import sys
from pathlib import Path

import fastavro
import pyarrow.parquet
from exact_values import exact_values

DELETED = 2
DATA, EQUALITY_DELETES = 0, 2


def records_of(path):
    with open(path, "rb") as file:
        return list(fastavro.reader(file))


def files_of(snapshot):
    for manifest in records_of(snapshot["manifest-list"]):
        for entry in records_of(manifest["manifest_path"]):
            if entry["status"] == DELETED:
                continue
            own = entry["sequence_number"]
            sequence = manifest["sequence_number"] if own is None else own
            yield {**entry["data_file"], "sequence": sequence, "spec": manifest["partition_spec_id"]}


def values_of(file, ids):
    table = pyarrow.parquet.ParquetFile(file["file_path"]).read()
    columns = {int(field.metadata[b"PARQUET:field_id"]): table[field.name] for field in table.schema}
    return list(zip(*(exact_values(columns[each]) for each in ids)))


def applies(deletes, data):
    is_near = not deletes["partition"] or all(deletes[key] == data[key] for key in ("spec", "partition"))
    return deletes["content"] == EQUALITY_DELETES and deletes["sequence"] > data["sequence"] and is_near


def live_rows(data, files, ids):
    deleted = set()
    for deletes in (each for each in files if applies(each, data)):
        keys = values_of(deletes, deletes["equality_ids"])
        deleted |= {row for row, key in enumerate(values_of(data, deletes["equality_ids"])) if key in keys}
    return [values for row, values in enumerate(values_of(data, ids)) if row not in deleted]


def rows_by_snapshot(folder):
    metadata = json.loads(max(Path(folder).glob("metadata/*.metadata.json")).read_text())
    schemas = {schema["schema-id"]: schema["fields"] for schema in metadata["schemas"]}
    for snapshot in metadata["snapshots"]:
        # The corpus lacks the manifest list of one old snapshot.
        if not Path(snapshot["manifest-list"]).exists():
            continue
        ids = [field["id"] for field in schemas[snapshot["schema-id"]]]
        files = list(files_of(snapshot))
        rows = [row for data in files if data["content"] == DATA for row in live_rows(data, files, ids)]
        yield str(snapshot["snapshot-id"]), rows


json.dump([dict(rows_by_snapshot(folder)) for folder in sys.argv[1:]], sys.stdout)
